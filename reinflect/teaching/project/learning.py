"""What the learner does for a project. It runs in a worker, so all that goes in or out can be pickled."""

import gc
from collections.abc import Sequence
from functools import cached_property

from reinflect.checks.oddities import Numbered, Oddity
from reinflect.checks.suspects import suspects
from reinflect.corpus.example import Example, Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.systems.offline import learner
from reinflect.teaching.project.logged import warnings_of
lazy from reinflect.learner.model import Learner


class Predictor:
    """It is trained at the first call."""

    def __init__(self, training: TrainingSet, seed: int) -> None:
        self._training, self._seed = training, seed

    @cached_property
    def _learner(self) -> Learner:
        trained = learner(self._training.examples, self._seed, self._training.grammar)
        gc.freeze()  # A collection that searched the learner would take most of a second.
        return trained

    def __call__(
        self, queries: Sequence[Query], answers: Sequence[Example]
    ) -> tuple[list[Prediction], list[str]]:
        """`answers` are those given since the training. The learner's warnings come with the predictions."""
        training = self._training
        adapted = [
            Example(query.source, query.change, training.spelling.apply(row.typed_target))
            for row in answers
            for query in [training.adapt(row.query)]
        ]
        with warnings_of("reinflect.learner") as warnings:
            predictions = self._learner.with_answers(adapted).predict_all(list(map(training.adapt, queries)))
        return list(map(training.written, predictions)), warnings


def find_slips(rows: Numbered, seed: int) -> list[Oddity]:
    return list(suspects(rows, seed))
