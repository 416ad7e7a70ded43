"""Decide which answers stand when several files answer the same row."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from reinflect.corpus.example import Example
from reinflect.corpus.spelling import comparison_form
from reinflect.corpus.tags import tag_spellings


class Answer(NamedTuple):
    file: str
    line: int
    example: Example
    """Its target is empty if the speaker said that the change does not apply."""
    reviewed: bool
    """It stands beside a suggestion, as on a sheet."""


@dataclass(frozen=True)
class Disagreement:
    replaced: Sequence[Answer]
    used: Sequence[Answer]

    def __str__(self) -> str:
        row = self.used[0].example
        outcome = "is used" if any(answer.example.target for answer in self.used) else "withdraws it"
        return (
            f"“{row.source}” with {row.change}: {_listed(self.replaced)}, "
            f"but {_listed(self.used)}. The later file {outcome}"
        )


def settle(files: Sequence[Sequence[Answer]]) -> tuple[list[Example], list[Disagreement]]:
    """The examples that stand, in order. A later file replaces an earlier one's answer if either is a sheet.

    Answers within one file, or in ordinary training files, are all right: they may be variants.
    """
    standing: dict[object, list[Answer]] = defaultdict(list)
    gone: set[int] = set()
    disagreements = []
    has_sheet = any(answer.reviewed for file in files for answer in file)
    for file in files if has_sheet else ():
        own: dict[object, list[Answer]] = defaultdict(list)
        for answer in file:
            own[_question(answer.example)].append(answer)
        for question, answers in own.items():
            replaced = [old for old in standing[question] if old.reviewed or answers[0].reviewed]
            gone.update(map(id, replaced))
            standing[question] = [old for old in standing[question] if id(old) not in gone] + answers
            targets = {comparison_form(answer.example.target) for answer in answers}
            if differing := [old for old in replaced if comparison_form(old.example.target) not in targets]:
                disagreements.append(Disagreement(differing, answers))
    examples = [a.example for file in files for a in file if a.example.target and id(a) not in gone]
    return examples, disagreements


def _question(row: Example) -> tuple[str, frozenset[str]]:
    return comparison_form(row.source), frozenset(tag_spellings().get(tag, tag) for tag in row.change)


def _listed(answers: Sequence[Answer]) -> str:
    return " and ".join(f"{file}, line {line} has “{row.target or 0}”" for file, line, row, _ in answers)
