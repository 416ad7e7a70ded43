"""Beam search for the likeliest rewritings of one source."""

import math
from collections.abc import Iterable

from reinflect.learner.proposers.loglinear.edits import END, Choice, State, advance
from reinflect.learner.text.pairs import Words

MAX_NEW_WORDS = 8
WIDTH, MARGIN = 3, 4.0
"""A hypothesis is dropped when it is so many places or nats behind the best."""


class Beam:
    """Hypotheses wait for each other after each source word, so that only like is compared with like."""

    def __init__(self, source: Words, longest_spelling: int) -> None:
        self._source, self._longest = source, longest_spelling
        self.active: list[tuple[float, State]] = [(0.0, State())]
        self._waiting: list[tuple[float, State]] = []
        self.results: dict[Words, float] = {}
        """The probability of each finished rewriting, summed over the ways of making it."""

    def step(self, options: Iterable[dict[Choice, float]]) -> None:
        """Extend the active hypotheses, given the probabilities of each one's choices."""
        extensions = [
            (score + math.log(probability), state, choice)
            for (score, state), choices in zip(self.active, options, strict=True)
            for choice, probability in choices.items()
            if choice == END or len(state.added) < self._longest
        ]
        extensions.sort(key=lambda extension: -extension[0])
        ahead = sorted((score for score, _ in self._waiting), reverse=True)
        best = max(ahead[:1] + [score for score, _, _ in extensions[:1]], default=0)
        floor = max([best - MARGIN, *ahead[WIDTH - 1 : WIDTH]])
        self.active = []
        for score, state, choice in extensions:
            if score < floor or len(self.active) == WIDTH:
                break
            following = advance(state, choice, self._source)
            if following.run <= MAX_NEW_WORDS:
                (self._waiting if following.position > state.position else self.active).append(
                    (score, following)
                )
        if not self.active:
            self._next_word()

    def _next_word(self) -> None:
        ranked = sorted(self._waiting, key=lambda hypothesis: -hypothesis[0])
        self._waiting = []
        if ranked and ranked[0][1].position <= len(self._source):
            self.active = [(score, state) for score, state in ranked[:WIDTH] if score > ranked[0][0] - MARGIN]
        else:
            for score, state in ranked[: 2 * WIDTH]:
                self.results[state.done] = self.results.get(state.done, 0) + math.exp(score)
