"""What a system answers."""

from dataclasses import dataclass

from reinflect.corpus.example import Example

FALLBACK = "Fallback"
"""The column that marks a prediction's `fallback`."""


@dataclass(frozen=True)
class Evidence:
    """What was altered for one feature change, and the training rows that support it."""

    feature: str
    alterations: tuple[tuple[str, str], ...]
    """Pairs of the text before and after."""
    examples: tuple[Example, ...]


@dataclass(frozen=True)
class Prediction:
    """A system's answer to one query."""

    text: str
    confidence: float | None = None
    """The estimated chance that `text` is exactly right, where the system has one."""
    alternatives: tuple[tuple[str, float], ...] = ()
    """The next-best answers with their confidences, best first."""
    evidence: tuple[Evidence, ...] = ()
    unparsed: bool = False
    """A model's reply held no answer, so `text` is the source."""
    fallback: bool = False
    """A hosted model gave no answer, so this is the learner's."""
    stems: tuple[str, ...] = ()
    """The stems that the learner found in the source."""
    features: tuple[tuple[str, float], ...] = ()
    """The feature values that the learner believes the source to have, with their probabilities."""
    doubts: tuple[str, ...] = ()
    """Why the query seems to make no sense. Each reason has lowered the confidence."""
    grammar: tuple[str, ...] = ()
    """The entries, affixes and rules of the user's grammar that are behind `text`, each with its line."""
