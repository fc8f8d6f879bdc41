"""A function for each command: it opens the inputs, inherits settings and composes the rest."""
