"""The ways to use a transducer: to edit letters, to rewrite whole words, or to generate afresh from stems."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby
from typing import NamedTuple

import numpy as np

from reinflect.learner.analysis.classifier import Analyser, Beliefs
from reinflect.learner.analysis.synthesis import MAX_ALTERNATIVES, Synthesis
from reinflect.learner.proposers.neural.committee import SOURCES_AT_ONCE, Committee
from reinflect.learner.proposers.neural.network import Array, Features
from reinflect.learner.proposers.neural.transducer import Input, TrainingExample, Transducer
from reinflect.learner.proposers.neural.vocabulary import Vocabulary
from reinflect.learner.text.letters import (
    SPACE,
    Letters,
    bare_stems,
    copied_blocks,
    copied_stems,
    spell,
    spell_numbers,
)
from reinflect.learner.text.pairs import Pair, Tag, Tags, Words, kind_of, value_parts
from reinflect.learner.text.segmentation import Segmenter
from reinflect.learner.text.sounds import SoundClasses

REANALYSES = 0.3, 0.6
"""After these shares of its training, a generator analyses the training sentences again."""
BARE_SHARE = 0.4
"""For each example that shows it the whole source, a generator gets so many that show the stems alone."""
HOPELESS = 4.0
"""A trial is given up once its sentence is so many nats less likely than under the current analysis."""
_BARE = "bare stems"

_Train = Callable[[Transducer, int, np.random.Generator], Iterator[int]]


class Tools(NamedTuple):
    sounds: SoundClasses
    segmenter: Segmenter
    analyser: Analyser


class Editor:
    """Makes the smallest edits, given the change and what the classifier believes of the source."""

    role = "editors"

    def __init__(self, pairs: Sequence[Pair], tools: Tools, networks: int) -> None:
        """Every other one of its `networks` works backwards."""
        sounds, segmenter, analyser = tools
        self._segmenter, self._analyser, self._pairs = segmenter, analyser, pairs
        self._sentences = list(dict.fromkeys(words for pair in pairs for words in (pair.source, pair.target)))
        tags = dict.fromkeys([*analyser.tags, *(tag for pair in pairs for tag in pair.change)])
        features = [_BARE, *(name for tag in tags for name in self._bag((tag,), [(tag, 1.0)]))]
        self._vocabulary = Vocabulary(chain(*map(spell, self._sentences)), features, sounds)
        self.transducers = [Transducer(self._vocabulary, backwards=n % 2 == 1) for n in range(networks)]
        self._features = lru_cache(1 << 12)(self._numbered)
        self._stems = lru_cache(1 << 14)(lambda words: spell_numbers(words, segmenter.stem_letters(words)))
        self._likely_stems = lru_cache(1 << 14)(
            lambda words: spell_numbers(words, segmenter.probabilities(words))
        )

    def training(self, steps: int, rng: np.random.Generator) -> list[Iterator[int]]:
        """A job for each network, which yields the steps as they are taken."""
        origins = list(map(self._origins, self._pairs))
        train = self._trainer(origins)
        rngs = rng.spawn(len(self.transducers))
        return [train(each, steps, own) for each, own in zip(self.transducers, rngs, strict=True)]

    def _trainer(self, origins: list[list[int]]) -> _Train:
        """A query's features are only guessed, so each pair is shown with guesses as well as the truth."""
        examples = [
            self._example(pair, analyse(pair.source), own)
            for analyse in (self._analyser.features, self._analyser.held_out())
            for pair, own in zip(self._pairs, origins, strict=True)
        ]

        def train(transducer: Transducer, steps: int, rng: np.random.Generator) -> Iterator[int]:
            yield from transducer.train(transducer.trainer(steps, rng), examples, 1, rng)

        return train

    def analyse(self, sentences: Sequence[Words]) -> list[Beliefs]:
        return list(map(self._analyser.features, sentences))

    def _origins(self, pair: Pair) -> list[int]:
        return copied_blocks(spell(pair.source), spell(pair.target))

    def _example(self, pair: Pair, beliefs: Beliefs, origins: list[int]) -> TrainingExample:
        return TrainingExample(
            self.input(pair, beliefs), self._stems(pair.source), spell(pair.target), origins, pair.weight
        )

    def input(self, pair: Pair, beliefs: Beliefs) -> Input:
        features = self._features(pair.change, tuple(beliefs))
        return Input(spell(pair.source), self._likely_stems(pair.source), features)

    def _numbered(self, change: Tags, beliefs: Beliefs) -> Features:
        return self._vocabulary.features(self._bag(change, beliefs), _tags(change, beliefs))

    def _bag(self, change: Tags, beliefs: Beliefs) -> dict[Hashable, float]:
        changed = {category: None for category, _ in change if category}
        former = [(tag, probability) for tag, probability in beliefs if tag[0] in changed]
        return _described("is", after(change, beliefs)) | _described("was", former) | _changed(change)


class WordEditor(Editor):
    """Copies the words that stay. Of a word that changes it copies the stem, and writes all the affixes."""

    role = "word editors"

    def _origins(self, pair: Pair) -> list[int]:
        old, new = (
            spell_numbers(one, self._segmenter.stem_letters(one), whole=other)
            for one, other in ((pair.source, pair.target), (pair.target, pair.source))
        )
        return copied_stems(spell(pair.source), old, spell(pair.target), new)

    def _bag(self, change: Tags, beliefs: Beliefs) -> dict[Hashable, float]:
        return _described("is", after(change, beliefs)) | _changed(change)


class Generator(Editor):
    """Copies only the stems, and writes all the grammar from the target's whole set of features.

    It also learns to do so from bare stems, which lets it judge an analysis without seeing the answer.
    """

    role = "generators"

    def _trainer(self, origins: list[list[int]]) -> _Train:
        return partial(self._train, origins)

    def _train(
        self, origins: list[list[int]], transducer: Transducer, steps: int, rng: np.random.Generator
    ) -> Iterator[int]:
        beliefs = {words: self._analyser.features(words) for words in self._analyser.sentences}
        trainer, synthesis = transducer.trainer(steps, rng), self._synthesis(transducer, self._stems)
        weight = BARE_SHARE * sum(pair.weight for pair in self._pairs) / len(self._sentences)
        posterior = None
        for until in (*REANALYSES, 1):
            examples = [
                self._example(p, beliefs[p.target], own) for p, own in zip(self._pairs, origins, strict=True)
            ]
            examples += (self._from_bare_stems(words, beliefs[words], weight) for words in self._sentences)
            yield from transducer.train(trainer, examples, until, rng)
            if until < 1:
                posterior, beliefs = synthesis.reanalyse(posterior)

    def analyse(self, sentences: Sequence[Words]) -> list[Beliefs]:
        return self._synthesis(self.transducers[0], self._likely_stems).analyse(sentences)

    def _origins(self, pair: Pair) -> list[int]:
        source, target = pair.source, pair.target
        return copied_stems(spell(source), self._stems(source), spell(target), self._stems(target))

    def _synthesis(self, transducer: Transducer, stems: Callable[[Words], list[float]]) -> Synthesis:
        def likelihood(trials: Mapping[Words, Sequence[Beliefs]]) -> dict[Words, Array]:
            # A sentence's trials must share a decoder, and are fastest beside sentences of like length.
            order = sorted(trials, key=lambda words: len(spell(words)))
            ends = np.cumsum([len(trials[words]) for words in order])
            groups = dict(zip(order, ends // (SOURCES_AT_ONCE - MAX_ALTERNATIVES), strict=True))
            found: dict[Words, Array] = {}
            for _, group in groupby(order, groups.get):
                inputs, targets = list[Input](), []
                for words in (sentences := list(group)):
                    bare = bare_stems(letters := spell(words), stems(words))
                    inputs += (self._bare_input(bare, beliefs) for beliefs in trials[words])
                    targets += [[letters]] * len(trials[words])
                scores = iter(np.ravel(Committee([transducer], [inputs]).score(targets, HOPELESS)))
                found |= {words: np.fromiter(scores, float, len(trials[words])) for words in sentences}
            return found

        return Synthesis(self._analyser, likelihood)

    def _from_bare_stems(self, words: Words, beliefs: Beliefs, weight: float) -> TrainingExample:
        letters, stems = spell(words), self._stems(words)
        bare = self._bare_input(bare_stems(letters, stems), beliefs)
        return TrainingExample(
            bare, bare.stems, letters, copied_stems(bare.letters, bare.stems, letters, stems), weight
        )

    def _bag(self, change: Tags, beliefs: Beliefs) -> dict[Hashable, float]:
        return _described("is", after(change, beliefs))

    def _bare_input(self, stems: Letters, beliefs: Beliefs) -> Input:
        features = self._vocabulary.features(_described("is", beliefs) | {_BARE: 1.0}, _tags((), beliefs))
        return Input(stems, [float(letter != SPACE) for letter in stems], features)


def _tags(change: Tags, beliefs: Beliefs) -> list[tuple[list[Hashable], float]]:
    changed = dict(change)
    return [(_parts(tag, tag[0] in changed), probability) for tag, probability in after(change, beliefs)]


@lru_cache(1 << 12)
def _parts(tag: Tag, is_changed: bool) -> list[Hashable]:
    """The category says which tag to attend to. The value of `A[B]:1_PL` is the same as in `A[C]:1_PL`."""
    category, value = tag
    if not category:
        return [("is", value)]
    kind = kind_of(category)
    return [
        ("is", category, None),
        *[("changed", category)] * is_changed,
        *(("is", kind, part) for part in (*value_parts(value), value)),
    ]


def _changed(change: Tags) -> dict[Hashable, float]:
    return {("changed", category): 1.0 for category, _ in change if category}


def after(change: Tags, beliefs: Beliefs) -> Beliefs:
    """The target's features, from the source's."""
    changed = dict(change)
    return [*((tag, 1.0) for tag in change), *(belief for belief in beliefs if belief[0][0] not in changed)]


def _described(role: str, beliefs: Beliefs) -> dict[Hashable, float]:
    features: dict[Hashable, float] = {}
    for tag, probability in beliefs:
        for name in _names(role, tag):
            features[name] = min(1.0, features.get(name, 0) + probability)
    return features


@lru_cache(1 << 12)
def _names(role: str, tag: Tag) -> list[Hashable]:
    """`A[B]:1_PL` shares a feature with `A[B]:2_PL`, and one with `A[C]:1_PL`."""
    category, value = tag
    if not category:
        return [(role, value)]
    kinds = dict.fromkeys((category, kind_of(category)))
    return [
        (role, category, None),
        *((role, kind, part) for kind in kinds for part in (value, *value_parts(value))),
    ]
