"""Maps, dendrograms, heat maps and paths."""
