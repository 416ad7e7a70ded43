"""Keep a project in memory, and write each change to its file at once.

An example is a question that came with its answer. No answer is ever deleted or written over: it is undone,
or a later one names it as replaced.
"""

import json
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from reinflect.corpus.example import Change, Example, Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.saved import Grammar
from reinflect.corpus.spelling import as_typed, comparison_form, normalize
from reinflect.corpus.tags import LANGUAGES, TagNames
from reinflect.teaching.exercise import identity
from reinflect.teaching.project.schema import connect

built_in_names = cache(TagNames.read)


@dataclass(frozen=True)
class Answer:
    id: int
    question: int
    targets: tuple[str, ...]
    """All are right. There are none if the change does not apply."""
    speaker: str
    time: str
    file: int | None
    replaces: tuple[int, ...]
    undone: bool = False

    @property
    def forms(self) -> frozenset[str]:
        """Two answers agree if these are equal."""
        return frozenset(comparison_form(normalize(target)) for target in self.targets)


@dataclass(eq=False)
class Question:
    id: int
    query: Query
    asked: bool
    """It is put to a speaker whenever it has no answer."""
    file: int | None
    suggestion: Prediction | None = None
    answers: Sequence[Answer] = ()
    """Those that stand."""

    @property
    def is_open(self) -> bool:
        return self.asked and not self.answers

    @property
    def is_disputed(self) -> bool:
        return len(self.answers) > 1 and len({answer.forms for answer in self.answers}) > 1

    @property
    def targets(self) -> list[str]:
        return list(dict.fromkeys(target for answer in self.answers for target in answer.targets))

    def example(self, target: str) -> Example:
        source, change, typed = self.query.source, self.query.change, self.query.typed_source
        return Example(source, change, normalize(target), typed_source=typed, typed_target=target)


class Project:
    """Hold `lock` to read it, and be inside `transaction` to change it."""

    def __init__(self, path: Path) -> None:
        self.path, self.lock, self._database = path, threading.RLock(), connect(path)
        self._load()

    def _load(self) -> None:
        select = self._database.execute
        self.questions = {
            id: Question(id, _query(source, change), bool(asked), file)
            for id, source, change, asked, file in select("SELECT * FROM questions")
        }
        self._by_identity = {identity(question.query): question for question in self.questions.values()}
        self.answers = {
            id: Answer(id, question, _tuple(targets), speaker, time, file, _tuple(replaces), bool(undone))
            for id, question, targets, speaker, time, file, replaces, undone in select(
                "SELECT * FROM answers"
            )
        }
        for id, ranking in select("SELECT * FROM suggestions"):
            (text, confidence), *others = json.loads(ranking)
            self.questions[id].suggestion = Prediction(text, confidence, tuple(map(tuple, others)))
        self.files = {id: (name, _tuple(lines)) for id, name, lines in select("SELECT * FROM files")}
        self.translations: dict[str, str] = dict(select("SELECT * FROM translations"))
        self.own_names: dict[str, dict[str, str]] = {
            language: dict(select("SELECT tag, name FROM tag_names WHERE language = ?", [language]))
            for language in LANGUAGES
        }
        tables = {
            name: json.loads(content) for name, content in select("SELECT * FROM grammar ORDER BY rowid")
        }
        self.grammar: Grammar = {name: cells for name, (cells, _) in tables.items()}
        self.grammar_understood: dict[str, list[str]] = {name: lines for name, (_, lines) in tables.items()}
        self.last_trained: int = select("SELECT * FROM training").fetchone()[0]
        self.settle()

    def settle(self) -> None:
        """An answer stands unless it is undone, or one that is not undone replaces it.

        A transaction does this at its end.
        """
        kept = [answer for answer in self.answers.values() if not answer.undone]
        replaced = {id for answer in kept for id in answer.replaces}
        self.standing = {answer.id: answer for answer in kept if answer.id not in replaced}
        by_question = defaultdict(list)
        for answer in self.standing.values():
            by_question[answer.question].append(answer)
        self.rows: list[Question] = []
        self.sentences: dict[str, list[Question]] = {}
        for question in self.questions.values():
            question.answers = by_question.get(question.id, ())
            if question.asked or question.answers:
                self.rows.append(question)
                self.sentences.setdefault(question.query.source, []).append(question)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """When it ends, all is on the disk; or, after an error, nothing has changed."""
        with self.lock:
            before = self._database.total_changes
            try:
                with self._database:
                    yield
            except BaseException:
                if self._database.total_changes > before:
                    self._load()
                raise
            self.settle()

    def close(self) -> None:
        with self.lock:
            self._database.close()

    def open_questions(self) -> list[Question]:
        return [question for question in self.rows if question.is_open]

    def examples(self, answers: Iterable[Answer]) -> list[Example]:
        return [self.questions[one.question].example(target) for one in answers for target in one.targets]

    def names(self, language: str) -> TagNames:
        built_in = built_in_names(language)
        own = {tag: name for tag, name in self.own_names[language].items() if name}
        return replace(built_in, names={**built_in.names, **own})

    def question(self, query: Query) -> Question:
        """The project's question for this source and change, made if need be."""
        if (key := identity(query)) not in self._by_identity:
            source, change = as_typed(query.source, query.typed_source).strip(), str(query.change)
            id = self._write("INSERT INTO questions VALUES (NULL, ?, ?, 0, NULL)", source, change)
            self.questions[id] = self._by_identity[key] = Question(id, _query(source, change), False, None)
        return self._by_identity[key]

    def set_asked(self, question: Question, asked: bool, file: int | None = None) -> None:
        if question.asked != asked:
            self._write("UPDATE questions SET asked = ?, file = ? WHERE id = ?", asked, file, question.id)
            question.asked, question.file = asked, file

    def add_answer(
        self,
        question: Question,
        targets: Sequence[str],
        speaker: str,
        replaces: Sequence[int] = (),
        file: int | None = None,
    ) -> None:
        # It also replaces what those replaced, so that undoing one of them brings nothing back.
        replaces = tuple(sorted({old for id in replaces for old in (id, *self.answers[id].replaces)}))
        time = datetime.now(UTC).isoformat(timespec="seconds")
        cells = question.id, _json(targets), speaker, time, file, _json(replaces)
        id = self._write("INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, 0)", *cells)
        self.answers[id] = Answer(id, question.id, tuple(targets), speaker, time, file, replaces)

    def set_undone(self, id: int, undone: bool) -> None:
        self.answers[id] = replace(self.answers[id], undone=undone)
        self._write("UPDATE answers SET undone = ? WHERE id = ?", undone, id)

    def add_file(self, name: str, understood: Sequence[str]) -> int:
        id = self._write("INSERT INTO files VALUES (NULL, ?, ?)", name, _json(understood))
        self.files[id] = name, tuple(understood)
        return id

    def remove_file(self, id: int) -> None:
        """Undo its answers, and stop asking its questions."""
        self._write("UPDATE answers SET undone = 1 WHERE file = ?", id)
        self._write("UPDATE questions SET asked = 0 WHERE file = ?", id)
        self._write("DELETE FROM files WHERE id = ?", id)
        self._load()

    def store_grammar(self, grammar: Grammar, understood: dict[str, list[str]]) -> None:
        self._write("DELETE FROM grammar")
        for name, cells in grammar.items():
            self._write("INSERT INTO grammar VALUES (?, ?)", name, _json([cells, understood[name]]))
        self.grammar, self.grammar_understood = grammar, understood

    def translate(self, source: str, translation: str) -> None:
        if translation:
            self._write("REPLACE INTO translations VALUES (?, ?)", source, translation)
            self.translations[source] = translation

    def name_tag(self, language: str, tag: str, name: str) -> None:
        self._write("REPLACE INTO tag_names VALUES (?, ?, ?)", language, tag, name)
        self.own_names[language][tag] = name

    def store_suggestions(self, suggestions: Mapping[int, Prediction]) -> None:
        """It needs no `transaction`, and nor does `mark_trained`."""
        with self.lock, self._database:
            for id, new in suggestions.items():
                ranking = [(new.text, new.confidence), *new.alternatives]
                self._write("REPLACE INTO suggestions VALUES (?, ?)", id, _json(ranking))
                self.questions[id].suggestion = replace(new, evidence=())

    def mark_trained(self) -> None:
        """The learner is to be trained on the answers so far."""
        with self.lock, self._database:
            self.last_trained = max(self.answers, default=0)
            self._write("UPDATE training SET last_answer = ?", self.last_trained)

    def _write(self, statement: str, *cells: object) -> int:
        return self._database.execute(statement, cells).lastrowid or 0


def _query(source: str, change: str) -> Query:
    return Query(normalize(source), Change.parse(change), typed_source=source)


def _json(items: Sequence[object]) -> str:
    return json.dumps(items, ensure_ascii=False)


def _tuple(text: str) -> tuple[Any, ...]:
    return tuple(json.loads(text))
