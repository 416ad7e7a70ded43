"""Hosted and local language models, behind one small protocol."""
