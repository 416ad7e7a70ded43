"""The default system: the offline learner."""

from reinflect.corpus.training import TrainingSet
from reinflect.learner.model import Learner
from reinflect.systems.protocol import Settings


def build(name: str, training: TrainingSet, settings: Settings) -> Learner:
    return Learner(training.examples, settings.seed)
