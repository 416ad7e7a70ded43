"""What to put to a speaker next, what to show with it, and how to take the answer."""

from collections import Counter
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from itertools import groupby

import regex

from reinflect.corpus.io.answers import are_alike
from reinflect.corpus.limits import limit_sentence
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.spelling import normalize
from reinflect.errors import InputError
from reinflect.teaching.choice import choose, useful_doubt
from reinflect.teaching.project.store import Project, Question

MAX_OPTIONS = 5
MIN_CONFIDENCE = 0.001
"""An alternative that is less likely than this is not worth reading."""
NO_SUGGESTION = Prediction("")


def next_question(
    waiting: Sequence[Question], stale: Collection[int], skips: Counter[int]
) -> Question | None:
    """The most useful question of the sentence with most doubt. Skipped questions come last.

    The sentence that was just answered is stale, so another has its turn while that one is predicted again.
    """
    fewest = min((skips[question.id] for question in waiting), default=0)
    waiting = [question for question in waiting if skips[question.id] == fewest]
    sentences: dict[str, list[Question]] = {}
    for question in [question for question in waiting if question.id not in stale] or waiting:
        sentences.setdefault(question.query.source, []).append(question)
    if not sentences:
        return None
    best = max(sentences.values(), key=lambda own: sum(map(useful_doubt, suggestions(own))))
    return best[choose([question.query for question in best], suggestions(best), 1)[0]]


def suggestions(questions: Sequence[Question]) -> list[Prediction]:
    return [question.suggestion or NO_SUGGESTION for question in questions]


def options(question: Question) -> list[tuple[str, float | None]]:
    """The answers that stand, then the learner's, with its confidence in each."""
    found: dict[str, float | None] = dict.fromkeys(question.targets)
    if best := question.suggestion:
        likely = [other for other in best.alternatives if other[1] >= MIN_CONFIDENCE]
        for text, confidence in [(best.text, best.confidence), *likely]:
            found.setdefault(text, confidence)
    return list(found.items())[:MAX_OPTIONS]


def changed_letters(source: str, target: str) -> list[tuple[str, bool]]:
    """The target in pieces, each with whether it is new: `Yo canté.` is `Yo cant`, a new `é`, and `.`

    A letter keeps its marks. A lone letter that happens to match, between new ones, counts as new.
    """
    old, new = (regex.findall(r"\X", text) for text in (source, target))
    before, after = ([normalize(letter).lower() for letter in letters] for letters in (old, new))
    is_new = [letter != " " for letter in new]
    for _, start, size in SequenceMatcher(None, before, after, autojunk=False).get_matching_blocks():
        if size > 1 or start + size == len(new):
            is_new[start : start + size] = [False] * size
    pieces = groupby(zip(new, is_new, strict=True), key=lambda pair: pair[1])
    return [("".join(letter for letter, _ in piece), marked) for marked, piece in pieces]


def give_answer(
    project: Project, question: Question, targets: Sequence[str], speaker: str, replaces: Sequence[int] = ()
) -> None:
    """Only the answers named are replaced, so one that came from another tab meanwhile still stands."""
    if not (speaker := normalize(limit_sentence(speaker))):
        raise InputError("Type your name at the top of the page first.")
    if not all(map(normalize, targets)):
        raise InputError("The answer is empty.")
    typed = dict.fromkeys(limit_sentence(target).strip() for target in targets)
    project.add_answer(question, list(typed), speaker, replaces)


def refuse_remark(question: Question, text: str) -> None:
    """`no se dice` must not become an answer key unless the speaker insists."""
    shown = [question.query.source, *(option for option, _ in options(question))]
    if normalize(text) and not any(are_alike(limit_sentence(text), other) for other in shown):
        raise InputError("That is unlike the sentence. If it is the whole right answer, save it again.")
