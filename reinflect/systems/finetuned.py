"""A model that `reinflect finetune` trained, reading the sequences of Sung, Kamigaito and Watanabe."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from reinflect.corpus.example import Example, Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.training import TrainingSet
from reinflect.errors import InputError
from reinflect.files import write_atomically
from reinflect.systems.settings import LearnerSettings
lazy from reinflect.llm.local.seq2seq import Seq2Seq
lazy from selection import Selector

PREFIX = "finetuned/"
FORMAT = 1
METADATA, WEIGHTS = "system.json", "model"


def sequence(solved: Iterable[tuple[str, str]], question: str) -> str:
    """`gatos = cats; perro = dog; perros`"""
    return "; ".join([*map(" = ".join, solved), question])


def question(query: Query) -> str:
    """`Yo canto. | TENSE:PST, TYPE:NEG`, in whatever order the tags were written."""
    return f"{query.source} | {', '.join(sorted(query.change))}"


def answer_room(texts: Iterable[str]) -> int:
    """How many tokens an answer may have, if it is like these texts. Each byte can be a token."""
    return 16 + 2 * max(len(text.encode()) for text in texts)


def fingerprint(query: Query) -> str:
    return hashlib.sha256(question(query).encode()).hexdigest()[:16]


class Exemplars:
    """The first `shots` of the rows that a hosted model would be shown, the best next to the question."""

    def __init__(self, examples: Sequence[Example], shots: int | None) -> None:
        self._examples = examples
        self._shots = shots
        self._selector = Selector([row.source for row in examples], [row.change.written for row in examples])

    def of(self, query: Query) -> list[Example]:
        rows = self._selector.select(query.source, sorted(query.change))[: self._shots]
        return [self._examples[row] for row in reversed(rows)]


@dataclass(frozen=True)
class Metadata:
    """What a system's folder holds beside the weights. It is written last, so it marks a finished run."""

    run: str
    shots: int | None
    learnt: list[str]
    """The fingerprint of each training row's query."""
    losses: list[float]

    def write(self, folder: Path) -> None:
        write_atomically(folder / METADATA, json.dumps({"format": FORMAT, **asdict(self)}) + "\n")

    @classmethod
    def read(cls, folder: Path) -> Metadata:
        try:
            stored = json.loads((folder / METADATA).read_bytes())
            if stored.pop("format") <= FORMAT:
                return cls(**stored)
        except OSError, ValueError, KeyError, TypeError, AttributeError:
            raise InputError(
                f"{folder}: no fine-tuned system is here; `reinflect finetune --train` makes or finishes one"
            ) from None
        raise InputError(f"{folder}: a later release of reinflect wrote this; upgrade to read it")


class FineTuned:
    def __init__(self, folder: Path, training: TrainingSet) -> None:
        metadata = Metadata.read(folder)
        self._folder = folder
        self._model = Seq2Seq(str(folder.absolute() / WEIGHTS))
        self._exemplars = Exemplars(training.examples, metadata.shots)
        self._spelling = training.spelling
        self._given_away = set(metadata.learnt) - {fingerprint(row.query) for row in training.examples}

    def predict_all(self, queries: Sequence[Query]) -> list[Prediction]:
        if seen := next((query for query in queries if fingerprint(query) in self._given_away), None):
            raise InputError(
                f"{self._folder} was fine-tuned on the target of “{question(seen)}”, "
                "which this run holds out; fine-tune on the training rows alone, and score on other rows"
            )
        inputs, rooms = [], []
        for query in queries:
            shown = self._exemplars.of(query)
            inputs.append(sequence(((question(row.query), row.target) for row in shown), question(query)))
            rooms.append(answer_room([query.source, *(row.target for row in shown)]))
        answers = map(self._spelling.apply, self._model.answer(inputs, rooms))
        return [
            Prediction(answer or query.source, unparsed=not answer)
            for answer, query in zip(answers, queries, strict=True)
        ]


def build(name: str, training: TrainingSet, settings: LearnerSettings) -> FineTuned:
    return FineTuned(Path(name.removeprefix(PREFIX)).expanduser(), training)
