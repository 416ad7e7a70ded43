"""Dependency parsing with a hosted model and symbolic knowledge, after Ginn and Palmer."""
