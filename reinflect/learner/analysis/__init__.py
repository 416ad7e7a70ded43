"""Infer each sentence's own features, which no row states."""
