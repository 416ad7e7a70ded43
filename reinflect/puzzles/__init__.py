"""Rosetta Stone puzzles, and the prompting methods of Ramji and Ramji."""
