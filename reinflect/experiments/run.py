"""A run: the one place where `submit`, `ablate` and `evaluate` train systems and write their folder."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from permute import Permutation
from reinflect.corpus.example import Example, Query
from reinflect.corpus.io.table import Table
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.saved import Grammar
from reinflect.corpus.spelling import Spelling
from reinflect.corpus.training import TrainingSet
from reinflect.experiments.baseline import baseline
from reinflect.experiments.folder import FILE_NAME, RunFolder
from reinflect.files import PathLike, is_among, safe_name
from reinflect.llm import reply_log
from reinflect.llm.session import Pending, Session
from reinflect.scoring.answers import BASELINE, Answers, answered, changes_seen
from reinflect.scoring.metrics import signatures
from reinflect.systems.cache import code_hash
from reinflect.systems.registry import UntrainedSystem, find
from reinflect.systems.settings import Settings
from reinflect.systems.trained import TrainedSystem
lazy from reinflect.reports.page import page
lazy from reinflect.scoring.comparison import Comparison, compare

REPORT = "report.html"
_TABLE_NAME = re.compile(r".+-(dev|test|folds)(\.permutation--?\d+)?(\.repeat-\d+)?\.tsv")


class Run:
    """Gathers results, and writes nothing until all are in."""

    def __init__(
        self,
        name: str,
        systems: Mapping[str, UntrainedSystem],
        options: Mapping[str, Any],
        settings: Settings,
        inputs: Sequence[Path | Table],
        out: PathLike | None,
        overwrite: bool,
    ) -> None:
        self._settings, self._systems = settings, systems
        options = {**options, "systems": list(systems), "code_sha256": code_hash()}
        if sources := {name: each.source_sha256 for name, each in systems.items() if each.source_sha256}:
            options["sources_sha256"] = sources
        self._folder = RunFolder(name, options, settings, inputs, out, overwrite)
        self.folder = self._folder.path
        self._session = Session(settings)
        self._tables: dict[Path, Pending[Table]] = {}
        self._labels: dict[Path, Callable[[Table], Answers]] = {}
        self.tables: dict[Path, Table] = {}
        """By their paths within the folder, once the run is complete."""

    @contextmanager
    def reserved(self, *others: Path) -> Iterator[None]:
        """Do the work inside this. It first makes sure that the run's files and `others` can be written."""
        with self._folder.reserved():
            tables = (
                path.relative_to(self.folder)
                for system in (*self._systems, BASELINE)
                for path in sorted((self.folder / safe_name(system)).glob("*.tsv"))
                if _TABLE_NAME.fullmatch(path.name)
            )
            self._folder.claim([FILE_NAME, REPORT, *others, *tables])
            if not is_among(self.folder / reply_log.FILE_NAME, filter(None, [self._settings.replay])):
                self._folder.claim([reply_log.FILE_NAME])
            yield

    def train(
        self, examples: Sequence[Example], grammar: Grammar, system: str, repeat: int = 0
    ) -> TrainedSystem:
        """Each repeat has a seed and replies of its own."""
        settings = replace(self._settings, seed=self._settings.seed + repeat, repeat=repeat)
        return TrainedSystem(
            self._systems.get(system) or find(system), TrainingSet(examples, grammar), settings
        )

    def request(
        self, system: TrainedSystem, queries: Sequence[Query], name: str
    ) -> Pending[list[Prediction]]:
        return system.request(queries, self._session, name)

    def answer(
        self,
        system: TrainedSystem,
        table: Table,
        permutation: Permutation | None = None,
        spelling: Spelling | None = None,
    ) -> Pending[Table]:
        """For a table with targets. With a permutation, ask in its alphabet and map the predictions back.

        `spelling` is that of the training rows before they were permuted.
        """
        queries, spelling = table.queries(), None if system.is_custom else spelling
        if permutation:
            queries = [Query(permutation(query.typed_source), query.change) for query in queries]
        predictions, seen = self.request(system, queries, table.name), changes_seen(system.training, queries)
        return lambda: answered(
            table, [_mapped_back(found, permutation, spelling) for found in predictions()], seen
        )

    def add_table(self, system: str, stem: str, table: Pending[Table]) -> Path:
        path = Path(safe_name(system), f"{stem}.tsv")
        self._folder.claim([path])
        self._tables[path] = table
        return path

    def add(
        self,
        language: str,
        system: str,
        table: Pending[Table],
        permutation: int | None = None,
        repeat: int = 0,
        split: str = "dev",
    ) -> Path:
        """Keep answers for the folder and for the report."""
        stem = f"{language}-{split}"
        stem += "" if permutation is None else f".permutation-{permutation}"
        stem += f".repeat-{repeat}" if repeat else ""
        path = self.add_table(system, stem, table)
        self._labels[path] = partial(Answers, language, system, permutation=permutation, repeat=repeat)
        return path

    def add_baseline(self, language: str, examples: Sequence[Example], table: Table) -> None:
        self.add(language, BASELINE, lambda: baseline(language, examples, table).table)

    def complete(self) -> None:
        """Call the models, and fill in `tables`."""
        self._session.complete()
        self.tables = {path: table() for path, table in self._tables.items()}

    @property
    def report(self) -> Path | None:
        """None if no answer can be scored."""
        return self.folder / REPORT if self._labels else None

    def write(self, others: Mapping[Path, bytes] | None = None, **results: Any) -> list[Comparison]:
        """Write the tables, the reply log, the report, `others`, and the manifest with `results` in it."""
        answers = {path: labelled(self.tables[path]) for path, labelled in self._labels.items()}
        files: dict[Path, str | bytes] = {path: table.content(path) for path, table in self.tables.items()}
        for path, content in self._session.replies.files(self.folder / reply_log.FILE_NAME).items():
            files[Path(path.name)] = content
        comparisons = []
        if answers:
            comparisons = compare(list(answers.values()), seed=self._settings.seed)
            files[Path(REPORT)] = page(comparisons, [self._folder.manifest])
        self._folder.write({**files, **(others or {})}, answers, signatures=signatures(), **results)
        return comparisons


def _mapped_back(
    prediction: Prediction, permutation: Permutation | None, spelling: Spelling | None
) -> Prediction:
    """A word with loose accents keeps them loose. Mending it would make permuting seem to help."""
    if permutation is None:
        return prediction
    words = (
        unicodedata.normalize("NFC" if unicodedata.is_normalized("NFC", w) else "NFD", permutation.inverse(w))
        for w in prediction.text.split(" ")
    )
    text = " ".join(words)
    return replace(prediction, text=spelling.write(text) if spelling else text)
