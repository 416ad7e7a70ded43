"""Score any candidate, whoever proposed it, and say how likely the best is to be right."""
