"""Features, classifiers, validation and models."""
