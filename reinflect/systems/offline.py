"""The default system: the offline learner."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from reinflect.corpus.example import Example
from reinflect.corpus.training import TrainingSet
from reinflect.systems.settings import LearnerSettings

if TYPE_CHECKING:
    from reinflect.learner.model import Learner


def learner(examples: Sequence[Example], seed: int) -> "Learner":
    """Train one. Its libraries are loaded only now."""
    from reinflect.learner.model import Learner

    return Learner(examples, seed)


def build(name: str, training: TrainingSet, settings: LearnerSettings) -> "Learner":
    return learner(training.examples, settings.seed)
