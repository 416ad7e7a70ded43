"""Propose targets by rewriting the source, one learnt decision at a time."""

from collections.abc import Sequence
from functools import cache

from scipy import sparse

from reinflect.learner.analysis.classifier import Analyser
from reinflect.learner.proposers.loglinear.edits import STAGES, Choice, State, advance, script
from reinflect.learner.proposers.loglinear.query_features import Bundle, QueryFeatures, pooled
from reinflect.learner.proposers.loglinear.search import MARGIN, Beam
from reinflect.learner.proposers.loglinear.sentence import Affixes, Sentence
from reinflect.learner.proposers.loglinear.stages import Stage, Step
from reinflect.learner.text.alignment import Link
from reinflect.learner.text.lexicon import Lexicon
from reinflect.learner.text.pairs import Pair, Words

MAX_NEIGHBOURS = 12

_Input = tuple[Sentence, list[tuple[int, ...]]]
"""A query's sentence, and at each word, the rows of its bundles in a pool."""


class Rewriter:
    """Learns to make the training alignments: it changes `ella no cantaba` only where the change shows."""

    def __init__(
        self,
        pairs: Sequence[Pair],
        alignments: Sequence[list[Link]],
        lexicon: Lexicon,
        analyser: Analyser,
        seed: int,
    ) -> None:
        self._lexicon, self._analyser = lexicon, analyser
        self._affixes = Affixes(pairs, alignments)
        self._query_features = QueryFeatures(pairs)
        self._longest = 1
        found: list[list[tuple[Step, Choice, Pair]]] = [[] for _ in STAGES]
        inputs, pool = self._inputs(pairs)
        for pair, links, (sentence, bundles) in zip(pairs, alignments, inputs, strict=True):
            state = State()
            for choice in script(links):
                found[state.stage].append((Step(sentence, bundles[state.position], state), choice, pair))
                state = advance(state, choice, sentence.source)
                self._longest = max(self._longest, len(state.added) + 1)
        self._query_features.learning = False
        self._stages = {
            kind: Stage(kind, steps, pool, choices, owners, self._query_features.families(), seed)
            for kind in STAGES
            if found[kind]
            for steps, choices, owners in [zip(*found[kind], strict=True)]
        }

    def propose(self, queries: Sequence[Pair]) -> list[dict[Words, float]]:
        """Each query's candidates, with their probabilities. The searches only share their arithmetic."""
        inputs, pool = self._inputs(queries)
        beams = [Beam(each.source, self._longest) for each, _ in inputs]
        while live := [(given, beam) for given, beam in zip(inputs, beams, strict=True) if beam.active]:
            steps: list[list[Step]] = [[] for _ in STAGES]
            for (sentence, bundles), beam in live:
                for _, state in beam.active:
                    steps[state.stage].append(Step(sentence, bundles[state.position], state))
            options = {
                kind: iter(stage.options(steps[kind], pool, MARGIN))
                for kind, stage in self._stages.items()
                if steps[kind]
            }
            for _, beam in live:
                beam.step([next(options[s.stage]) if s.stage in options else {} for _, s in beam.active])
        for stage in self._stages.values():
            stage.forget()
        return [beam.results for beam in beams]

    def _inputs(self, pairs: Sequence[Pair]) -> tuple[list[_Input], sparse.csr_array]:
        inputs: list[_Input] = []
        pool: list[Bundle] = []

        def row(bundle: Bundle) -> int:
            pool.append(bundle)
            return len(pool) - 1

        read = cache(lambda source, paradigm: Sentence(source, paradigm, self._lexicon, self._affixes))
        letters = cache(lambda word: row(self._query_features.of_word(word)))
        for pair in pairs:
            sentence, own = read(pair.source, pair.paradigm), self._analyser.features(pair.source)
            neighbours = list(filter(None, dict.fromkeys(sentence.frame)))[:MAX_NEIGHBOURS]
            rows = list(map(row, self._query_features.of_query(pair.change, own, neighbours)))
            inputs.append((sentence, [(*rows, letters(word)) for word in sentence.words[:-1]]))
        return inputs, pooled(pool)
