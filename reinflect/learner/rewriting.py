"""Propose targets by rewriting the source, one learnt decision at a time."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from reinflect.learner.alignment import Link
from reinflect.learner.analysis import Analyser
from reinflect.learner.edits import STAGES, Choice, State, advance, script
from reinflect.learner.facts import Bundle, Facts
from reinflect.learner.lexicon import Lexicon
from reinflect.learner.loglinear import Pace
from reinflect.learner.pairs import Pair, Words
from reinflect.learner.search import Beam
from reinflect.learner.sentence import Affixes, Sentence
from reinflect.learner.stages import Stage, Step

MOST_NEIGHBOURS = 12


class Style(NamedTuple):
    """Rewriters that work in different directions make different mistakes."""

    pace: Pace
    trust: float
    """How much the source's inferred features count, beside the requested ones."""
    beam: int
    margin: float
    """A hypothesis is dropped when it is so many nats behind the best."""
    inwards: bool = False
    """Spell affixes from the word's edge, not from the stem."""
    backwards: bool = False
    """Start with the last word."""


# Editing leans on the source's letters. Regenerating has few to lean on, and must find the tags that matter.
EDITING = Style(Pace(plain=0.24, crossed=0.16, telling=0.64, paradigms=2), trust=0.5, beam=5, margin=5.5)
EDITING_BACKWARDS = EDITING._replace(beam=4, margin=4, inwards=True, backwards=True)
REGENERATING = Style(
    Pace(plain=0.2, crossed=0.1, telling=4, paradigms=5), trust=1, beam=7, margin=6, inwards=True
)

_Scene = tuple[Sentence, list[list[Bundle]]]
"""A query's sentence, and its bundles of facts at each word."""


class Rewriter:
    """Learns to make the training alignments.

    Given the smallest edits, it changes `ella no cantaba` only where the change shows. Given skeletons and
    the `function_words`, it sees just `cantaba`, and builds the rest from the target's whole set of features.
    """

    def __init__(
        self,
        style: Style,
        pairs: Sequence[Pair],
        alignments: Sequence[list[Link]],
        lexicon: Lexicon,
        analyser: Analyser,
        seed: int,
        function_words: Mapping[str, str],
    ) -> None:
        self._style, self._lexicon, self._analyser = style, lexicon, analyser
        self._function_words = function_words
        self._order = slice(None, None, -1 if style.backwards else 1)
        self._affixes = Affixes(pairs, alignments)
        self._facts = Facts(pairs, style.trust)
        self._longest = 1
        found: list[list[tuple[Step, Choice, Pair]]] = [[] for _ in STAGES]
        for pair, links, (sentence, bundles) in zip(pairs, alignments, self._scenes(pairs), strict=True):
            state = State()
            for choice in script(links[self._order], function_words, style.inwards):
                found[state.stage].append((Step(sentence, bundles[state.place], state), choice, pair))
                state = advance(state, choice, sentence.source, style.inwards)
                self._longest = max(self._longest, len(state.added) + 1)
        self._facts.learning = False
        self._stages = {
            kind: Stage(kind, steps, choices, owners, self._facts.families(), style.pace, seed)
            for kind in STAGES
            if found[kind]
            for steps, choices, owners in [zip(*found[kind], strict=True)]
        }

    def propose(self, queries: Sequence[Pair]) -> list[dict[Words, float]]:
        """Each query's candidates, with their probabilities. The searches only share their arithmetic."""
        scenes = list(self._scenes(queries))
        beams = [
            Beam(each.source, self._style.beam, self._style.margin, self._longest, self._style.inwards)
            for each, _ in scenes
        ]
        while live := [(scene, beam) for scene, beam in zip(scenes, beams, strict=True) if beam.active]:
            steps: list[list[Step]] = [[] for _ in STAGES]
            for (sentence, bundles), beam in live:
                for _, state in beam.active:
                    steps[state.stage].append(Step(sentence, bundles[state.place], state))
            options = {
                kind: iter(stage.options(steps[kind], self._style.margin))
                for kind, stage in self._stages.items()
                if steps[kind]
            }
            for _, beam in live:
                beam.step([next(options[s.stage]) if s.stage in options else {} for _, s in beam.active])
        for stage in self._stages.values():
            stage.forget()
        return [{words[self._order]: chance for words, chance in beam.results.items()} for beam in beams]

    def _scenes(self, pairs: Sequence[Pair]) -> Iterator[_Scene]:
        letters, features = cache(self._facts.of_word), cache(self._analyser.features)

        @cache
        def read(source: Words, paradigm: int) -> Sentence:
            return Sentence(
                source[self._order],
                paradigm,
                self._lexicon,
                self._affixes,
                self._function_words,
                self._style.inwards,
            )

        for pair in pairs:
            sentence = read(pair.source, pair.paradigm)
            neighbours = list(filter(None, dict.fromkeys(sentence.frame)))[:MOST_NEIGHBOURS]
            bundles = self._facts.of_query(pair.change, features(pair.source), neighbours)
            yield sentence, [[*bundles, letters(word)] for word in sentence.words[:-1]]
