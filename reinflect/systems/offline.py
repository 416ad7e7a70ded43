"""The default system: the offline learner, which does not train or answer the same thing twice."""

import hashlib
import io
import json
from collections.abc import Sequence
from typing import Any
from zipfile import BadZipFile

lazy import numpy as np

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.prediction import Evidence, Prediction
from reinflect.corpus.saved import Grammar
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.grammar.tables import LEXICON, tables_of
from reinflect.systems import cache
from reinflect.systems.settings import LearnerSettings
lazy from reinflect.learner.informed import InformedLearner
lazy from reinflect.learner.lone_words import LoneWordLearner
lazy from reinflect.learner.model import Learner

LOADED_WEIGHTS: dict[str, bytes] = {}
"""Those of the saved systems that this process has opened, by their keys. They may be someone else's work, so
they stay out of the cache."""


class Offline:
    """The learner and its libraries are loaded only when the cache lacks something.

    Its networks train in the background until they are needed.
    """

    def __init__(self, examples: Sequence[Example], seed: int, grammar: Grammar | None = None) -> None:
        self._examples, self._seed, self._grammar = examples, seed, grammar or {}
        self._learner: Learner | None = None
        # Only lexicons reach the networks, so a new affix or rule is tried without training again.
        self.weights_key = key = _fingerprint(
            examples, seed, cache.code_hash(), tables_of(self._grammar, LEXICON)
        )
        self.key = _fingerprint(key, self._grammar)
        self._stored = LOADED_WEIGHTS.get(key) or cache.recall("weights", key) or None
        if self._stored is None:
            self._learner = self._build(None)

    def _build(self, weights: Any) -> Learner:
        if self._grammar:
            return InformedLearner(self._examples, self._seed, weights, self._grammar)
        return LoneWordLearner(self._examples, self._seed, weights)

    def weights(self) -> bytes:
        """It waits for the training."""
        if self._stored is None:
            assert self._learner
            np.savez(buffer := io.BytesIO(), **self._learner.weights)  # type: ignore[arg-type]
            self._stored = buffer.getvalue()
            cache.keep("weights", self.weights_key, self._stored)
        return self._stored

    @property
    def learner(self) -> Learner:
        stored = self.weights()
        if self._learner is None:
            try:
                weights = dict(np.load(io.BytesIO(stored), allow_pickle=False))
            except ValueError, BadZipFile:
                raise InputError(
                    "the saved system's weights are not plain arrays; give it to --train"
                ) from None
            self._learner = self._build(weights)
        return self._learner

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        key = _fingerprint(self.key, hashlib.sha256(self.weights()).hexdigest(), queries)
        if stored := cache.recall("predictions", key):
            return [_prediction(**record) for record in json.loads(stored)]
        predictions = self.learner.predict_all(queries)
        cache.keep("predictions", key, _as_json(predictions))
        return predictions


def learner(examples: Sequence[Example], seed: int, grammar: Grammar | None = None) -> Learner:
    """Train one, or rebuild it from the weights that were kept."""
    return Offline(examples, seed, grammar).learner


def build(name: str, training: TrainingSet, settings: LearnerSettings) -> Offline:
    return Offline(training.examples, settings.seed, training.grammar)


def _fingerprint(*deciding: object) -> str:
    return hashlib.sha256(_as_json(deciding)).hexdigest()


def _as_json(value: object) -> bytes:
    return json.dumps(value, default=lambda it: it.written if isinstance(it, Change) else vars(it)).encode()


def _prediction(evidence: Any, **fields: Any) -> Prediction:
    evidence = tuple(_evidence(**record) for record in evidence)
    return Prediction(evidence=evidence, **{name: _tuples(value) for name, value in fields.items()})


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value


def _evidence(alterations: Any, examples: Any, **fields: Any) -> Evidence:
    examples = tuple(Example(**record) for record in examples)
    return Evidence(alterations=_tuples(alterations), examples=examples, **fields)
