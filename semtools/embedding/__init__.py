"""From counts and similarities to vectors: the solver, PPMI, MDS, LSI, documents."""
