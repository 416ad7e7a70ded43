"""One run's calls to models: gather every dialogue, hold them all at once, and then read the answers.

    session = Session(options)
    maya, bribri = session.ask(maya_dialogues), session.ask(bribri_dialogues)
    session.complete()
    maya()

Gathering first is what lets a dry run count the whole run, and a batch hold every language.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from reinflect.errors import RunError
from reinflect.llm.cost import BYTES_PER_TOKEN, DryRun
from reinflect.llm.options import ModelOptions
from reinflect.llm.questions import Dialogue, Question
from reinflect.llm.reply_log import Exchange, ReplyLog

if TYPE_CHECKING:
    from reinflect.llm.reply_source import ReplySource

RESUME = "Run the same command again to resume: the replies so far are saved."

Result = TypeVar("Result")

Pending = Callable[[], Result]
"""Gives its result once the session is complete."""

log = logging.getLogger(__name__)


class Session:
    def __init__(self, options: ModelOptions) -> None:
        self._options = options
        self._dialogues: list[tuple[Dialogue[Any], Mapping[str, object]]] = []
        self._answers: dict[int, Any] = {}
        self.replies = ReplyLog(options.replay)

    def ask(
        self, dialogues: Sequence[Dialogue[Result]], about: Mapping[str, object] | None = None
    ) -> Pending[list[Result]]:
        """Nothing is sent yet. `about` is added to each line of the log."""
        numbers = range(len(self._dialogues), len(self._dialogues) + len(dialogues))
        self._dialogues += ((dialogue, about or {}) for dialogue in dialogues)
        return lambda: [self._answers[number] for number in numbers]

    def complete(self) -> None:
        """Get every answer, or raise `RunError`. If the options ask for a dry run, raise `DryRun`."""
        from reinflect.llm.reply_source import ReplySource

        source = ReplySource(self._options)
        try:
            self._hold_dialogues(source)
        except KeyboardInterrupt:
            raise KeyboardInterrupt(RESUME if source.usage and not self._options.dry_run else "") from None
        finally:
            source.close()
            for model, usage in source.usage.items():
                if usage and not self._options.dry_run:
                    log.info("%s: %s.", model, usage)
        if self._options.dry_run:
            raise DryRun(list(source.estimates.values()))
        if unanswered := len(self._dialogues) - len(self._answers):
            raise RunError(
                f"{unanswered:,} of {len(self._dialogues):,} rows are unanswered, so nothing was written: "
                f"{(source.reason or '').rstrip('.')}. {RESUME}"
            )

    def _hold_dialogues(self, source: "ReplySource") -> None:
        dialogues = {n: dialogue for n, (dialogue, _) in enumerate(self._dialogues)}
        first = {n: dialogue.notes for n, dialogue in dialogues.items() if dialogue.notes}
        notes = dict.fromkeys(dialogues.keys() - first.keys(), "") | self._put(first, source)
        if self._options.dry_run:
            notes = {n: _filler(question) for n, question in first.items()} | notes
        self._answers = self._put({n: dialogues[n].question(notes[n]) for n in sorted(notes)}, source)

    def _put(self, questions: Mapping[int, Question[Result]], source: "ReplySource") -> dict[int, Result]:
        """The answers to those questions that get a reply."""
        answers = {}
        for (number, question), reply in zip(
            questions.items(), source.replies(list(questions.values())), strict=True
        ):
            if reply:
                answers[number] = question.read(reply)
                about = {**self._dialogues[number][1], **question.about}
                self.replies.append(Exchange(question.asked, about, reply, answers[number]))
        return answers


def _filler(question: Question[str]) -> str:
    """For counting only: as long as the notes are likely to be, and as unlike the others."""
    return question.request.key[:16].ljust(round(question.likely_tokens * BYTES_PER_TOKEN), "x")
