"""Features, trajectories, classifiers, validation, clusters and gold-set scores."""
