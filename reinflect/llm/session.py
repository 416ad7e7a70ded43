"""One run's calls to models: gather every dialogue, hold them all at once, and then read the answers.

    session = Session(options)
    maya, bribri = session.ask(maya_dialogues), session.ask(bribri_dialogues)
    session.complete()
    maya()

Gathering first is what lets a dry run count the whole run, and a batch hold every language.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from reinflect.errors import RunError
from reinflect.llm.cost import BYTES_PER_TOKEN, DryRun, warn_of_allowance
from reinflect.llm.model import Reply
from reinflect.llm.options import ModelOptions
from reinflect.llm.questions import Dialogue, Question
from reinflect.llm.reply_log import Exchange, ReplyLog
lazy from reinflect.llm.reply_source import ReplySource

RESUME = "Run the same command again to resume: the replies so far are saved."
FINISH = "To finish without the rows that the server rejects, add --fallback."


type Pending[Result] = Callable[[], Result]
"""Gives its result once the session is complete."""

log = logging.getLogger(__name__)


class Session:
    def __init__(self, options: ModelOptions) -> None:
        self._options = options
        self._dialogues: list[tuple[Dialogue[Any], Mapping[str, object]]] = []
        self._answers: dict[int, Any] = {}
        self._rejections: list[str] = []
        self.replies = ReplyLog(options.replay)

    def ask[Result](
        self, dialogues: Sequence[Dialogue[Result]], about: Mapping[str, object] | None = None
    ) -> Pending[list[Result]]:
        """Nothing is sent yet. `about` is added to each line of the log."""
        numbers = range(len(self._dialogues), len(self._dialogues) + len(dialogues))
        self._dialogues += ((dialogue, about or {}) for dialogue in dialogues)
        return lambda: [self._answers[number] for number in numbers]

    def complete(self) -> None:
        """Get every answer, or raise `RunError`. If the options ask for a dry run, raise `DryRun`."""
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
            warn_of_allowance(source.estimates.values())
            raise DryRun(list(source.estimates.values()))
        if unanswered := len(self._dialogues) - len(self._answers):
            advice = f"{RESUME} {FINISH}" if self._rejections and not self._options.fallback else RESUME
            raise RunError(
                f"{unanswered:,} of {len(self._dialogues):,} rows are unanswered, so nothing was written: "
                f"{(source.reason or '').rstrip('.')}. {advice}"
            )
        if self._rejections:
            log.warning(
                "going on without %d rejected requests: %s", len(self._rejections), self._rejections[-1]
            )

    def _hold_dialogues(self, source: ReplySource) -> None:
        dialogues = {n: dialogue for n, (dialogue, _) in enumerate(self._dialogues)}
        first = {n: dialogue.notes for n, dialogue in dialogues.items() if dialogue.notes}
        notes = dict.fromkeys(dialogues.keys() - first.keys(), "") | self._put(first, source)
        if self._options.dry_run:
            notes = {n: _filler(question) for n, question in first.items()} | notes
        self._answers = self._put({n: dialogues[n].question(notes[n]) for n in sorted(notes)}, source)

    def _put[Result](
        self, questions: Mapping[int, Question[Result]], source: ReplySource
    ) -> dict[int, Result]:
        """The answers to those questions that get a reply."""
        answers = {}
        for (number, question), reply in zip(
            questions.items(), source.replies(list(questions.values())), strict=True
        ):
            about = {**self._dialogues[number][1], **question.about}
            if not reply and (rejection := source.rejection(question)):
                self._rejections.append(rejection)
                if self._options.fallback:
                    reply, about = Reply(""), {**about, "rejected": rejection}
            if reply:
                answers[number] = question.read(reply)
                self.replies.append(Exchange(question.asked, about, reply, answers[number]))
        return answers


def _filler(question: Question[str]) -> str:
    """For counting only: as long as the notes are likely to be, and as unlike the others."""
    return question.request.key[:16].ljust(
        round(min(question.likely_tokens, question.limit) * BYTES_PER_TOKEN), "x"
    )
