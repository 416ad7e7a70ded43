"""Several transducers, trained side by side. Each has one core, so the number of cores changes no result."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from reinflect.learner.analysis.classifier import Beliefs
from reinflect.learner.analysis.derivation import change_between, is_reversible
from reinflect.learner.proposers.neural.batches import STEPS_AT_ONCE
from reinflect.learner.proposers.neural.network import Array, Weights
from reinflect.learner.proposers.neural.roles import Editor, Generator, Tools, WordEditor, after
from reinflect.learner.text.letters import Letters, spell, unspell
from reinflect.learner.text.pairs import Pair, Words
from reinflect.learner.threads import Training

MAX_STEPS, MIN_LETTERS_A_STEP = 12_000, 4
MIN_LETTERS = 400
"""With fewer in all the targets, a network does not even learn to copy, so none is trained."""


class Plan(NamedTuple):
    """Each role is trained twice: forwards, and backwards, which sees suffixes as the other sees prefixes."""

    roles: Sequence[tuple[type[Editor], int]]
    """Each with its steps for a square root of the targets' letters. Twice as many gain a point or two."""
    derived: float
    """How much all the derived pairs weigh at most, beside all the given ones."""


SENTENCES = Plan([(Editor, 7)], derived=0.5)
WORDS = Plan([(Editor, 10), (Editor, 10)], derived=2)
COMPOSING = Plan([(Generator, 13), (WordEditor, 10)], derived=1)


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
        letters = sum(len(spell(pair.target)) + 1 for pair in given)
        planned = [
            (member, _steps(rate, letters))
            for role, rate in plan.roles
            for backwards in (False, True)
            if letters >= MIN_LETTERS and (member := role(pairs, tools, backwards)).can_train
        ]
        self.members = [member for member, _ in planned]
        self._analyser = tools.analyser
        for key, array in (weights or {}).items():
            number, _, name = key.partition(".")
            self.members[int(number)].transducer.weights[name] = array
        jobs = [
            member.train(steps, np.random.default_rng([seed % 2**64, number]))
            for number, (member, steps) in enumerate(() if weights else planned)
        ]
        self._training = Training(jobs, sum(steps for _, steps in planned) // STEPS_AT_ONCE)

    @property
    def weights(self) -> Weights:
        self._training.wait()
        return {
            f"{n}.{name}": array
            for n, m in enumerate(self.members)
            for name, array in m.transducer.weights.items()
        }

    def read(self, queries: Sequence[Pair]) -> "Reading":
        """The first network analyses the sources for all."""
        self._training.wait()
        sources = list(dict.fromkeys(query.source for query in queries))
        found = (
            self.members[0].analyse(sources)
            if self.members and sources
            else map(self._analyser.features, sources)
        )
        return Reading(self.members, queries, dict(zip(sources, found, strict=True)))


def _steps(rate: int, letters: int) -> int:
    steps = min(rate * math.sqrt(letters), MAX_STEPS, letters / MIN_LETTERS_A_STEP)
    return STEPS_AT_ONCE * math.ceil(steps / STEPS_AT_ONCE)


class Reading:
    """Some queries, as each network answers them."""

    def __init__(
        self, members: Sequence[Editor], queries: Sequence[Pair], beliefs: Mapping[Words, Beliefs]
    ) -> None:
        self._members, self._queries = members, queries
        self.beliefs = [beliefs[query.source] for query in queries]
        self._inputs = [list(map(member.input, queries, self.beliefs)) for member in members]
        self._found = [m.transducer.propose(inputs) for m, inputs in zip(members, self._inputs, strict=True)]

    def proposals(self) -> list[dict[Words, float]]:
        """For each query, the networks' mean probabilities."""
        proposals: list[dict[Words, float]] = [{} for _ in self._queries]
        for found in self._found:
            for own, targets in zip(proposals, found, strict=True):
                for letters, probability in targets.items():
                    words = unspell(letters)
                    own[words] = own.get(words, 0) + probability / len(self._found)
        return proposals

    def scores(self, candidates: Sequence[Sequence[Words]]) -> list[dict[str, Array]]:
        """For each query and role, log probabilities by network and candidate."""
        spelt: list[list[Letters]] = [list(map(spell, own)) for own in candidates]
        tables = [np.zeros((len(self._members), len(own))) for own in spelt]
        for row, (member, inputs, found) in enumerate(
            zip(self._members, self._inputs, self._found, strict=True)
        ):
            others = [
                [letters for letters in own if letters not in beam]
                for own, beam in zip(spelt, found, strict=True)
            ]
            for table, own, beam, scores in zip(
                tables, spelt, found, member.transducer.score(inputs, others), strict=True
            ):
                rest = iter(scores)
                table[row] = [math.log(beam[letters]) if letters in beam else next(rest) for letters in own]
        roles = np.array([member.role for member in self._members])
        by_role = [{role: table[roles == role] for role in dict.fromkeys(roles.tolist())} for table in tables]
        for index, table in self._undoing(candidates).items():
            by_role[index]["undoing"] = table
        return by_role

    def _undoing(self, candidates: Sequence[Sequence[Words]]) -> dict[int, Array]:
        """By query, how readily each candidate turns back into the source: a noisy channel.

        It is slow, and pays only on single words, whose plan has a second pair of editors.
        """
        editors = [member for member in self._members if not isinstance(member, Generator)][2:]
        backs = [
            (index, Pair(words, change_between(query.change, (), own)), after(query.change, own))
            for index, (query, own) in enumerate(zip(self._queries, self.beliefs, strict=True))
            if editors and is_reversible(query.change)
            for words in candidates[index]
        ]
        sources = [[spell(self._queries[index].source)] for index, _, _ in backs]
        table = np.array(
            [
                np.ravel(each.transducer.score([each.input(*back[1:]) for back in backs], sources))
                for each in editors
            ]
        )
        owners = np.array([index for index, _, _ in backs])
        return {index: table[:, owners == index] for index in dict.fromkeys(owners.tolist())}
