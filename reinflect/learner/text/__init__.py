"""Sentences as words, letters and stems, and what two of them share."""
