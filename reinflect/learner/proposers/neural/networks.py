"""Several transducers, trained side by side. Each has one core, so the number of cores changes no result."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reinflect.learner.analysis.classifier import Beliefs
from reinflect.learner.analysis.derivation import change_between, is_reversible
from reinflect.learner.proposers.neural.batches import STEPS_AT_ONCE
from reinflect.learner.proposers.neural.committee import Committee
from reinflect.learner.proposers.neural.network import Array, Weights
from reinflect.learner.proposers.neural.roles import Editor, Generator, Tools, WordEditor, after
from reinflect.learner.proposers.neural.transducer import MAX_LETTERS
from reinflect.learner.text.letters import spell, unspell
from reinflect.learner.text.pairs import Pair, Words
from reinflect.learner.threads import Training

MAX_STEPS, MIN_LETTERS_A_STEP = 12_000, 4
MIN_LETTERS = 400
"""With fewer in all the targets, a network does not even learn to copy, so none is trained."""


class Plan(NamedTuple):
    roles: Sequence[tuple[type[Editor], int, float]]
    """Each with its number of networks, and their steps for a square root of the targets' letters."""
    derived: float
    """How much all the derived pairs weigh at most, beside all the given ones."""
    undoing: int = 0
    """So many networks also turn each candidate back into the source. It is slow, and pays only on words."""


SENTENCES = Plan([(Editor, 2, 3.5)], derived=0.5)
WORDS = Plan([(Editor, 6, 8)], derived=5, undoing=4)
MORE_WORDS = WORDS._replace(roles=[(Editor, 4, 7)])
COMPOSING = Plan([(Generator, 1, 9), (WordEditor, 2, 7)], derived=1)


class Networks:
    """Unless they are given `weights`, they train in the background, and their first use waits for that."""

    def __init__(
        self,
        plan: Plan,
        given: Sequence[Pair],
        derived: Sequence[Pair],
        tools: Tools,
        seed: int,
        weights: Weights | None,
    ) -> None:
        share = plan.derived * len(given) / (len(derived) or 1)
        pairs = [*given, *(pair._replace(weight=min(pair.weight, share)) for pair in derived)]
        pairs = [p for p in pairs if max(len(spell(p.source)), len(spell(p.target))) <= MAX_LETTERS]
        letters = sum(len(spell(pair.target)) + 1 for pair in given)
        planned = [
            (role(pairs, tools, networks), _steps(rate, letters))
            for role, networks, rate in plan.roles
            if pairs and letters >= MIN_LETTERS
        ]
        self._roles, self._analyser, self._undoing = (
            [role for role, _ in planned],
            tools.analyser,
            plan.undoing,
        )
        self._transducers = [each for role in self._roles for each in role.transducers]
        for key, array in (weights or {}).items():
            number, _, name = key.partition(".")
            self._transducers[int(number)].weights[name] = array
        rng = np.random.default_rng(seed % 2**64)
        jobs = [job for role, steps in (() if weights else planned) for job in role.training(steps, rng)]
        total = sum(steps * len(role.transducers) for role, steps in planned)
        self._training = Training(jobs, total // STEPS_AT_ONCE)

    @property
    def weights(self) -> Weights:
        self._training.wait()
        return {
            f"{number}.{name}": array
            for number, transducer in enumerate(self._transducers)
            for name, array in transducer.weights.items()
        }

    def read(self, queries: Sequence[Pair]) -> Reading:
        """The first network analyses the sources for all."""
        self._training.wait()
        sources = list(dict.fromkeys(query.source for query in queries))
        found = (
            self._roles[0].analyse(sources)
            if self._roles and sources
            else map(self._analyser.features, sources)
        )
        return Reading(self._roles, self._undoing, queries, dict(zip(sources, found, strict=True)))


def _steps(rate: float, letters: int) -> int:
    steps = min(rate * math.sqrt(letters), MAX_STEPS, letters / MIN_LETTERS_A_STEP)
    return STEPS_AT_ONCE * math.ceil(steps / STEPS_AT_ONCE)


class Reading:
    """Some queries, as each network answers them."""

    def __init__(
        self, roles: Sequence[Editor], undoing: int, queries: Sequence[Pair], beliefs: Mapping[Words, Beliefs]
    ) -> None:
        self._roles, self._undoing, self._queries = roles, undoing, queries
        self.beliefs = [beliefs[query.source] for query in queries]
        inputs = {role: list(map(role.input, queries, self.beliefs, strict=True)) for role in roles}
        members = [(each, inputs[role]) for role in roles for each in role.transducers]
        self._committee = Committee(*zip(*members, strict=True)) if members else None

    def proposals(self) -> list[dict[Words, float]]:
        """For each query, the networks' mean probabilities."""
        proposals: list[dict[Words, float]] = [{} for _ in self._queries]
        by_network = self._committee.propose() if self._committee else []
        for found in by_network:
            for own, targets in zip(proposals, found, strict=True):
                for letters, probability in targets.items():
                    words = unspell(letters)
                    own[words] = own.get(words, 0) + probability / len(by_network)
        return proposals

    def scores(self, candidates: Sequence[Sequence[Words]]) -> list[dict[str, Array]]:
        """For each query and role, log probabilities by network and candidate."""
        if not self._committee:
            return [{} for _ in candidates]
        ends = np.cumsum([len(role.transducers) for role in self._roles])[:-1]
        by_role = [
            {role.role: rows for role, rows in zip(self._roles, np.split(table, ends), strict=True)}
            for table in self._committee.score([list(map(spell, own)) for own in candidates])
        ]
        for index, table in self._undone(candidates).items():
            by_role[index]["undoing"] = table
        return by_role

    def _undone(self, candidates: Sequence[Sequence[Words]]) -> dict[int, Array]:
        """By query, how readily each candidate turns back into the source: a noisy channel."""
        role, owners, inputs = self._roles[0], [], []
        for index, (query, own) in enumerate(zip(self._queries, self.beliefs, strict=True)):
            for words in candidates[index] if self._undoing and is_reversible(query.change) else ():
                back = Pair(words, change_between(query.change, (), own))
                owners.append(index)
                inputs.append(role.input(back, after(query.change, own)))
        if not inputs:
            return {}
        committee = Committee(role.transducers[: self._undoing], [inputs] * self._undoing)
        table = np.hstack(committee.score([[spell(self._queries[index].source)] for index in owners]))
        return {index: table[:, np.equal(owners, index)] for index in dict.fromkeys(owners)}
