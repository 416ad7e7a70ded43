"""The default system: the offline learner, which does not train or answer the same thing twice."""

import hashlib
import io
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.prediction import Evidence, Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.systems import cache
from reinflect.systems.settings import LearnerSettings

if TYPE_CHECKING:
    from reinflect.learner.model import Learner

LOADED_WEIGHTS: dict[str, bytes] = {}
"""Those of the saved systems that this process has opened, by their keys. They may be someone else's work, so
they stay out of the cache."""


class Offline:
    """The learner and its libraries are loaded only when the cache lacks something."""

    def __init__(self, examples: Sequence[Example], seed: int) -> None:
        self._examples, self._seed = examples, seed
        self._learner: Learner | None = None
        self.key = _fingerprint(examples, seed, cache.code_hash())
        self.weights = LOADED_WEIGHTS.get(self.key) or cache.recall("weights", self.key) or self._train()

    def _train(self) -> bytes:
        import numpy as np

        from reinflect.learner.model import Learner

        self._learner = Learner(self._examples, self._seed)
        np.savez(buffer := io.BytesIO(), **self._learner.weights)  # type: ignore[arg-type]
        cache.keep("weights", self.key, buffer.getvalue())
        return buffer.getvalue()

    @property
    def learner(self) -> "Learner":
        if self._learner is None:
            import numpy as np

            from reinflect.learner.model import Learner

            try:
                weights = dict(np.load(io.BytesIO(self.weights), allow_pickle=False))
            except (ValueError, BadZipFile):
                raise InputError(
                    "the saved system's weights are not plain arrays; give it to --train"
                ) from None
            self._learner = Learner(self._examples, self._seed, weights)
        return self._learner

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        key = _fingerprint(self.key, hashlib.sha256(self.weights).hexdigest(), queries)
        if stored := cache.recall("predictions", key):
            return [_prediction(**record) for record in json.loads(stored)]
        predictions = self.learner.predict_all(queries)
        cache.keep("predictions", key, _as_json(predictions))
        return predictions


def learner(examples: Sequence[Example], seed: int) -> "Learner":
    """Train one, or rebuild it from the weights that were kept."""
    return Offline(examples, seed).learner


def build(name: str, training: TrainingSet, settings: LearnerSettings) -> Offline:
    return Offline(training.examples, settings.seed)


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
