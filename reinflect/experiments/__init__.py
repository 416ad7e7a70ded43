"""Runs and their folders: submissions, ablations, cross-validation and permuted data."""
