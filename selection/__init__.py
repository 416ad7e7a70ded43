"""Choose the training rows to show a model, as in Haley (2024). Works on strings and sets alone."""

from selection.backoff import Selector
from selection.similarity import ChrfPlusIndex, SimilarityIndex

__all__ = ["ChrfPlusIndex", "Selector", "SimilarityIndex"]
