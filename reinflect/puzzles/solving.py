"""Put each question of some puzzles to a model, and gather its answers."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import cycle
from pathlib import Path
from typing import NamedTuple

from reinflect.corpus.io.cells import format_cells
from reinflect.errors import InputError
from reinflect.files import PathLike, Paths, path_list, write_atomically
from reinflect.llm.model import Reply
from reinflect.llm.options import ModelOptions
from reinflect.llm.questions import Dialogue, Question, Respondent
from reinflect.llm.reply_log import ReplyLog
from reinflect.llm.session import Session
from reinflect.prompting.prose import LIKELY_PROSE_TOKENS, MAX_PROSE_TOKENS, asking_for_notes, marked_answer
from reinflect.prompting.strategies import ANALOGICAL_TEMPERATURE
from reinflect.puzzles.grading import Answer, PuzzleScores, grade
from reinflect.puzzles.methods import (
    FEW_SHOT,
    TWO_STAGES,
    ZERO_SHOT,
    generating_prompt,
    solving_prompt,
)
from reinflect.puzzles.puzzle import Item, Puzzle, read_puzzle
from reinflect.puzzles.settings import MAX_DIRECT_TOKENS, PuzzleSettings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Solutions:
    answers: list[Answer]
    replies: ReplyLog

    def scores(self) -> dict[str, PuzzleScores]:
        """By file."""
        files = dict.fromkeys(answer.file for answer in self.answers)
        return {file: grade([answer for answer in self.answers if answer.file == file]) for file in files}

    def overall(self) -> PuzzleScores:
        """Of all the questions together, as the paper reports them."""
        return grade(self.answers)

    def write(self, path: PathLike, overwrite: bool = False) -> None:
        columns = ("File", "Repeat", "Direction", "Source", "Target", "Predicted Target", "Right")
        rows = []
        for answer in self.answers:
            item = answer.item
            right = str(int(answer.right)) if item.answer else ""
            way = ">" if item.into_english else "<"
            rows.append(
                (answer.file, str(answer.repeat), way, item.given, item.answer, answer.text or "", right)
            )
        write_atomically(path, format_cells(columns, rows, str(path)), overwrite)


class _Task(NamedTuple):
    file: str
    puzzle: Puzzle
    item: Item
    family: str | None

    @property
    def about(self) -> dict[str, object]:
        return {"file": Path(self.file).name, "source": self.item.given}


def solve_puzzles(files: Paths, system: str, settings: PuzzleSettings | None = None) -> Solutions:
    """Ask `system`, such as `openai/MODEL`, each question of some PuzzLing files."""
    settings = settings or PuzzleSettings()
    tasks = _tasks(list(map(str, path_list(files))), settings)
    session = Session(settings)
    runs = [
        session.ask([_dialogue(task, system, replace(settings, repeat=repeat)) for task in tasks])
        for repeat in range(settings.repeats)
    ]
    session.complete()
    answers = [
        Answer(task.file, repeat, task.item, text)
        for repeat, texts in enumerate(runs)
        for task, text in zip(tasks, texts(), strict=True)
    ]
    if unmarked := sum(answer.text is None for answer in answers):
        log.warning(
            "%d of %d replies mark no answer with **[…]**; they count as wrong", unmarked, len(answers)
        )
    return Solutions(answers, session.replies)


def _tasks(files: list[str], settings: PuzzleSettings) -> list[_Task]:
    if not files or len(set(files)) < len(files):
        raise InputError("name at least one puzzle, and each only once")
    families: Sequence[str | None] = settings.family or [None]
    if len(families) not in (1, len(files)):
        raise InputError(f"--family takes one name, or one for each of the {len(files)} puzzles")
    return [
        _Task(file, puzzle, item, family)
        for file, puzzle, family in zip(files, map(read_puzzle, files), cycle(families))
        for item in puzzle.items[: settings.limit]
    ]


def _dialogue(task: _Task, system: str, settings: PuzzleSettings) -> Dialogue[str | None]:
    solver = Respondent(system, settings, ANALOGICAL_TEMPERATURE)
    direct = settings.method in (ZERO_SHOT, FEW_SHOT)
    max_tokens = MAX_DIRECT_TOKENS if direct else MAX_PROSE_TOKENS

    def question(analogies: str) -> Question[str | None]:
        return Question(
            solver,
            solving_prompt(task.puzzle, task.item, settings.method, task.family, analogies),
            partial(_read, puzzle=task.puzzle),
            max_tokens,
            min(max_tokens, LIKELY_PROSE_TOKENS),
            task.about,
        )

    if settings.method != TWO_STAGES:
        return Dialogue(question)
    generator = Respondent(*_generator(system, settings), ANALOGICAL_TEMPERATURE)
    prompt = generating_prompt(task.puzzle, task.item, task.family)
    return Dialogue(question, asking_for_notes(generator, prompt, task.about, max_tokens))


def _generator(system: str, settings: PuzzleSettings) -> tuple[str, ModelOptions]:
    """The solver's key goes with the generator's requests only if they go to the solver's server."""
    name, url = settings.generator or system, settings.generator_base_url or settings.base_url
    same_vendor = name.partition("/")[0] == system.partition("/")[0]
    same_server = url == settings.base_url and (bool(url) or same_vendor)
    key = settings.generator_api_key_env or (settings.api_key_env if same_server else None)
    return name, replace(settings, base_url=url, api_key_env=key)


def _read(reply: Reply, puzzle: Puzzle) -> str | None:
    """The marked answer, without a language's name before it or quotation marks around it."""
    names = "|".join(map(re.escape, ("answer", "translation", puzzle.language, puzzle.known_language)))
    text = re.sub(rf"^(?:(?:{names}): )+", "", marked_answer(reply) or "", flags=re.IGNORECASE)
    return re.sub(r'^["“]([^"“”]+)["”]$', r"\1", text) or None
