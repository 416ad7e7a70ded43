"""Keep a project's suggestions up to date, in the background."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice

from reinflect.checks.oddities import Oddity
from reinflect.corpus.example import Example, Query
from reinflect.corpus.prediction import Prediction
from reinflect.corpus.saved import Grammar
from reinflect.corpus.training import TrainingSet
from reinflect.teaching.project.learning import Predictor, find_slips
from reinflect.teaching.project.store import Answer, Project
from reinflect.teaching.project.worker import AFTER_PAGES, LAST, Worker

MIN_NEW_ANSWERS, MIN_GROWTH = 5, 0.1
"""The learner is trained again after so many new answers, which must also add this share to what it had."""
SIBLINGS_AT_ONCE, OTHERS_AT_ONCE = 20, 4
"""A batch costs as much as several questions, so a new answer's siblings go together. The others go in small
batches, which the siblings never wait long behind."""

Job = Callable[[], None]

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class _Trained:
    answers: dict[int, Answer]
    predictor: Worker[[list[Query], list[Example]], tuple[list[Prediction], list[str]]]


class Suggester:
    """Each learner has a process. While one trains, the last one predicts, with the answers given since."""

    def __init__(self, project: Project, seed: int = 0) -> None:
        self.project, self.seed = project, seed
        self.is_training = self.is_checking = self._closed = False
        self.suspects: list[Oddity] | None = None
        self.failure = ""
        self.warnings: list[str] = []
        """The last training's, such as of a lexicon that it left out."""
        self._trained: _Trained | None = None
        self._wanted: dict[int, Answer] = {}
        self._grammar = project.grammar
        self._noticed = project.standing
        self._siblings: dict[int, None] = {}
        self._others: dict[int, None] = {}
        self._latest: set[int] = set()
        """The siblings of the last answer. After a training too, they go first and together."""
        self._predicting: list[int] = []
        self._changed = threading.Condition(project.lock)
        self.notice()
        for next_job in (self._training_job, self._predicting_job):
            threading.Thread(target=self._work, args=[next_job], daemon=True).start()

    def notice(self) -> None:
        """Call after each change to the project. The sentences whose answers have changed go first."""
        with self._changed:
            project, before, now = self.project, self._noticed, self.project.standing
            changed = [project.answers[id] for id in before.keys() ^ now.keys()]
            sources = {project.questions[answer.question].query.source for answer in changed}
            waiting = project.open_questions()
            siblings = [question.id for question in waiting if question.query.source in sources]
            self._latest = set(siblings)
            self._noticed, self._siblings = now, dict.fromkeys([*siblings, *self._siblings])
            self._others |= dict.fromkeys(question.id for question in waiting if not question.suggestion)
            self._plan_training()
            self._changed.notify_all()

    def _plan_training(self) -> None:
        """Between trainings the rows stay the same, so a project that is opened again finds them cached."""
        answers = [answer for answer in self.project.standing.values() if answer.targets]
        new = [answer for answer in answers if answer.id > self.project.last_trained]
        old_count = len(answers) - len(new)
        enough = max(MIN_NEW_ANSWERS, MIN_GROWTH * old_count) if old_count else 1
        if len(new) >= enough:
            self.project.mark_trained()
        wanted = {answer.id: answer for answer in answers if answer.id <= self.project.last_trained}
        if wanted.keys() != self._wanted.keys() or self.project.grammar != self._grammar:
            self._wanted, self.is_training, self.failure = wanted, True, ""
            self._grammar, self.warnings = self.project.grammar, []

    def hurry(self, ids: Sequence[int]) -> None:
        """Those of these questions that are waiting go first in their queue."""
        with self._changed:
            self._siblings, self._others = (
                dict.fromkeys(filter(queue.__contains__, ids)) | queue
                for queue in (self._siblings, self._others)
            )

    def look_for_slips(self) -> None:
        with self._changed:
            self.is_checking = True
            self._changed.notify_all()

    def stale(self) -> set[int]:
        """The questions whose suggestions are about to be made or renewed."""
        can_predict = self._trained or self.is_training
        return {*self._siblings, *self._others, *self._predicting} if can_predict else set()

    def wait(self) -> None:
        with self._changed:
            self._changed.wait_for(lambda: not (self.is_training or self.is_checking or self.stale()))

    def close(self) -> None:
        with self._changed:
            self._closed, self._trained = True, None
            self._changed.notify_all()

    def _work(self, next_job: Callable[[], Job | None]) -> None:
        """A job is made under the lock, and runs outside it."""
        while True:
            with self._changed:
                self._changed.notify_all()
                while not self._closed and not (job := next_job()):
                    self._changed.wait()
                if self._closed or not job:
                    return
            try:
                job()
            except Exception as error:  # The speaker can go on without suggestions.
                with self._changed:
                    self.failure, self._predicting = str(error) or type(error).__name__, []
                    self.is_training = self.is_checking = False
                    if not self._closed:
                        log.error("the learner failed: %s", self.failure)

    def _training_job(self) -> Job | None:
        if self.is_training:
            return partial(
                self._train, self._wanted, self.project.examples(self._wanted.values()), self._grammar
            )
        if self.is_checking:
            rows = [(row.id, row.example(target)) for row in self.project.rows for target in row.targets]
            return partial(self._check, rows)
        return None

    def _train(self, answers: dict[int, Answer], examples: list[Example], grammar: Grammar) -> None:
        trained, warnings = None, list[str]()
        if examples:
            trained = _Trained(answers, Worker(Predictor(TrainingSet(examples, grammar), self.seed)))
            _, warnings = trained.predictor.call(LAST if self._trained else AFTER_PAGES, [], [])
        with self._changed:
            self._trained, self.is_training = trained, answers is not self._wanted
            self.warnings = warnings
            waiting = [question.id for question in self.project.open_questions()]
            self._others |= dict.fromkeys(waiting)
            self._siblings |= dict.fromkeys(filter(self._latest.__contains__, waiting))

    def _check(self, rows: list[tuple[int, Example]]) -> None:
        found = Worker(find_slips).call(LAST, rows, self.seed)
        with self._changed:
            self.suspects, self.is_checking = found, False

    def _predicting_job(self) -> Job | None:
        ids = list(islice(self._siblings, SIBLINGS_AT_ONCE)) or list(islice(self._others, OTHERS_AT_ONCE))
        if not (trained := self._trained) or not ids:
            return None
        self._predicting = ids
        for id in ids:
            self._siblings.pop(id, None)
            self._others.pop(id, None)
        since = [answer for id, answer in self.project.standing.items() if id not in trained.answers]
        queries = [self.project.questions[id].query for id in ids]
        return partial(self._predict, trained, ids, queries, self.project.examples(since))

    def _predict(self, trained: _Trained, ids: list[int], queries: list[Query], since: list[Example]) -> None:
        predictions, _ = trained.predictor.call(AFTER_PAGES, queries, since)
        with self._changed:
            self.project.store_suggestions(dict(zip(ids, predictions, strict=True)))
            self._predicting = []
