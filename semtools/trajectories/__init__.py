"""Texts as paths through a space, and the features of those paths."""
