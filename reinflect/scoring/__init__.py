"""Metrics, their intervals, and comparisons between systems."""
