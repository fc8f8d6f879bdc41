"""From counts and vectors to similarities: weights, measures, neighbours."""
