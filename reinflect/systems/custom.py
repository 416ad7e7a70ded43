"""Someone else's system: `train(examples)` returns a function from a source and a change to an answer."""

import re
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType
from typing import Protocol

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.io.cells import read_bytes
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError, ReinflectError, RunError
from reinflect.progress import track
from reinflect.systems.settings import LearnerSettings

Trainer = Callable[[list[Example]], Callable[[str, Change], str | Prediction]]


class HasTrain(Protocol):
    @property
    def train(self) -> Trainer: ...


class Custom:
    """Its answers are kept as it wrote them, so it is shown text in the training data's own encoding."""

    def __init__(self, name: str, train: Trainer, training: TrainingSet, settings: LearnerSettings) -> None:
        self._name, self._write = name, training.spelling.write
        examples = [
            Example(self._write(row.source), row.change, self._write(row.target), row.id)
            for row in training.examples
        ]
        with running(f"{name} failed in training"):
            self._predict = train(examples)
        if not callable(self._predict):
            raise InputError(f"{name}: train(examples) must return a function of a source and a change")

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        return list(map(self._prediction, track(queries, "Predicting")))

    def _prediction(self, query: Query) -> Prediction:
        failure = f"{self._name} failed on “{query.source}” with {query.change}"
        with running(failure):
            answer = self._predict(self._write(query.source), query.change)
        prediction = answer if isinstance(answer, Prediction) else Prediction(answer)
        if not isinstance(prediction.text, str):
            raise RunError(f"{failure}: it returned {prediction.text!r}, not a string or a Prediction")
        if not 0 <= (prediction.confidence or 0) <= 1:
            raise RunError(f"{failure}: its confidence is {prediction.confidence}, not from 0 to 1")
        return prediction


def run_file(path: Path) -> ModuleType:
    """It can import the files beside it, as under `python FILE.py`."""
    source, file = read_bytes(path), str(path.resolve())
    loader = SourceFileLoader(re.sub(r"\W", "_", file), file)
    module = module_from_spec(ModuleSpec(loader.name, loader))
    module.__file__ = file
    sys.modules[module.__name__] = module  # Dataclasses and pickle look for it there.
    sys.path.append(str(path.resolve().parent))
    with running(f"{path} could not be loaded", InputError):
        exec(compile(source, file, "exec"), vars(module))
    return module


@contextmanager
def running(failure: str, kind: type[ReinflectError] = RunError) -> Iterator[None]:
    """What their code prints stays out of our results, and what it raises is reported with its line."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        theirs = traceback.extract_tb(error.__traceback__)[2:]  # The first two are this `with` and its body.
        trace = "".join([*traceback.format_list(theirs), *traceback.format_exception_only(error)])
        raise kind(f"{failure}:\n{trace.rstrip()}") from error
