"""Propose targets by rewriting the source, one learnt decision at a time."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from reinflect.learner.analysis.classifier import Analyser
from reinflect.learner.proposers.loglinear.edits import STAGES, Choice, State, advance, script
from reinflect.learner.proposers.loglinear.fitting import LearningRates
from reinflect.learner.proposers.loglinear.query_features import Bundle, QueryFeatures
from reinflect.learner.proposers.loglinear.search import Beam
from reinflect.learner.proposers.loglinear.sentence import Affixes, Sentence
from reinflect.learner.proposers.loglinear.stages import Stage, Step
from reinflect.learner.text.alignment import Link
from reinflect.learner.text.lexicon import Lexicon
from reinflect.learner.text.pairs import Pair, Words

MAX_NEIGHBOURS = 12


class Config(NamedTuple):
    rates: LearningRates
    trust: float
    """How much the source's inferred features count, beside the requested ones."""
    beam: int
    margin: float
    """A hypothesis is dropped when it is so many nats behind the best."""
    inwards: bool = False
    """Spell affixes from the word's edge, not from the stem."""


# Editing leans on the source's letters. Regenerating has few to lean on, and must find the tags that matter.
EDITING = Config(
    LearningRates(plain=0.24, crossed=0.16, informative=0.64, paradigms=2), trust=0.5, beam=5, margin=5.5
)
REGENERATING = Config(
    LearningRates(plain=0.2, crossed=0.1, informative=4, paradigms=5), trust=1, beam=7, margin=6, inwards=True
)

_Input = tuple[Sentence, list[list[Bundle]]]
"""A query's sentence, and its bundles of query features at each word."""


class Rewriter:
    """Learns to make the training alignments.

    Given the smallest edits, it changes `ella no cantaba` only where the change shows. Given skeletons and
    the `function_words`, it sees just `cantaba`, and builds the rest from the target's whole set of features.
    """

    def __init__(
        self,
        config: Config,
        pairs: Sequence[Pair],
        alignments: Sequence[list[Link]],
        lexicon: Lexicon,
        analyser: Analyser,
        seed: int,
        function_words: Mapping[str, str],
    ) -> None:
        self._config, self._lexicon, self._analyser = config, lexicon, analyser
        self._function_words = function_words
        self._affixes = Affixes(pairs, alignments)
        self._query_features = QueryFeatures(pairs, config.trust)
        self._longest = 1
        found: list[list[tuple[Step, Choice, Pair]]] = [[] for _ in STAGES]
        for pair, links, (sentence, bundles) in zip(pairs, alignments, self._inputs(pairs), strict=True):
            state = State()
            for choice in script(links, function_words, config.inwards):
                found[state.stage].append((Step(sentence, bundles[state.position], state), choice, pair))
                state = advance(state, choice, sentence.source, config.inwards)
                self._longest = max(self._longest, len(state.added) + 1)
        self._query_features.learning = False
        self._stages = {
            kind: Stage(kind, steps, choices, owners, self._query_features.families(), config.rates, seed)
            for kind in STAGES
            if found[kind]
            for steps, choices, owners in [zip(*found[kind], strict=True)]
        }

    def propose(self, queries: Sequence[Pair]) -> list[dict[Words, float]]:
        """Each query's candidates, with their probabilities. The searches only share their arithmetic."""
        inputs = list(self._inputs(queries))
        beams = [
            Beam(each.source, self._config.beam, self._config.margin, self._longest, self._config.inwards)
            for each, _ in inputs
        ]
        while live := [(given, beam) for given, beam in zip(inputs, beams, strict=True) if beam.active]:
            steps: list[list[Step]] = [[] for _ in STAGES]
            for (sentence, bundles), beam in live:
                for _, state in beam.active:
                    steps[state.stage].append(Step(sentence, bundles[state.position], state))
            options = {
                kind: iter(stage.options(steps[kind], self._config.margin))
                for kind, stage in self._stages.items()
                if steps[kind]
            }
            for _, beam in live:
                beam.step([next(options[s.stage]) if s.stage in options else {} for _, s in beam.active])
        for stage in self._stages.values():
            stage.forget()
        return [beam.results for beam in beams]

    def _inputs(self, pairs: Sequence[Pair]) -> Iterator[_Input]:
        letters, features = cache(self._query_features.of_word), cache(self._analyser.features)

        @cache
        def read(source: Words, paradigm: int) -> Sentence:
            return Sentence(
                source,
                paradigm,
                self._lexicon,
                self._affixes,
                self._function_words,
                self._config.inwards,
            )

        for pair in pairs:
            sentence = read(pair.source, pair.paradigm)
            neighbours = list(filter(None, dict.fromkeys(sentence.frame)))[:MAX_NEIGHBOURS]
            bundles = self._query_features.of_query(pair.change, features(pair.source), neighbours)
            yield sentence, [[*bundles, letters(word)] for word in sentence.words[:-1]]
