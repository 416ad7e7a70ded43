"""Find each word's stem, by what is cheapest to describe."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from functools import lru_cache

from rapidfuzz.distance import LCSseq

from reinflect.learner.text.ngrams import Ngrams
from reinflect.learner.text.orthography import GLUE
from reinflect.learner.text.pairs import NEW_PARADIGM, Pair, Words

FOLDS, ROUNDS = 4, 3
"""A paradigm is segmented by a model of the other folds, so that it cannot vouch for its own mistakes."""
AFFIX_ORDER, STEM_ORDER = 4, 2
MIN_STEM, MAX_AFFIX = 2, 14
MAX_COMPARED = 6
"""The first guess compares a sentence with so many others of its paradigm."""
MOVING_SHARE = 0.3
"""A word or a stem that comes and goes in this share of its paradigms is grammatical."""

Span = tuple[int, int]
NO_STEM = 0, 0
_Use = tuple[int, str, str, str]
"""A paradigm, and a word in it as prefix, stem and suffix."""


class _WordModel:
    """Affixes are predictable, and stems are not. Each method gives log probabilities."""

    def __init__(self, uses: Sequence[_Use], knows_stems: bool) -> None:
        prefixes = dict.fromkeys((paradigm, stem, prefix) for paradigm, prefix, stem, _ in uses)
        suffixes = dict.fromkeys((paradigm, stem, suffix[::-1]) for paradigm, _, stem, suffix in uses)
        self._prefix, self._suffix = (
            lru_cache(1 << 16)(Ngrams([affix for *_, affix in affixes], AFFIX_ORDER).log_probability)
            for affixes in (prefixes, suffixes)
        )
        self._stems = Counter(stem for _, stem in dict.fromkeys(key[:2] for key in prefixes))
        self._letters, self._knows_stems = Ngrams(self._stems, STEM_ORDER), knows_stems
        self._unknown = (len(self._stems) + 1) / (self._stems.total() + len(self._stems) + 1)
        self.stem = lru_cache(1 << 16)(self._stem)

    def affixes(self, word: str) -> dict[Span, float]:
        suffixes = {
            end: self._suffix(word[end:][::-1]) for end in range(max(1, len(word) - MAX_AFFIX), len(word) + 1)
        }
        return {
            (start, end): self._prefix(word[:start]) + suffix
            for start in range(min(len(word), MAX_AFFIX + 1))
            for end, suffix in suffixes.items()
            if end - start >= min(MIN_STEM, len(word))
        }

    def _stem(self, stem: str) -> float:
        spelt = math.log(self._unknown) + self._letters.log_probability(stem)
        if self._knows_stems and stem in self._stems:
            return max(spelt, math.log(self._unknown * self._stems[stem] / (2 * len(self._stems))))
        return spelt

    def stems(self, words: Collection[str]) -> dict[str, Span]:
        """For the words of one paradigm. A stem that several share is paid for once."""
        spans: dict[str, Span] = {}
        savings: dict[str, dict[str, tuple[float, Span]]] = defaultdict(dict)
        for word in words:
            options = self.affixes(word)
            alone, spans[word] = max((p + self.stem(word[slice(*span)]), span) for span, p in options.items())
            for span, p in options.items():
                if p > alone:
                    by_word = savings[word[slice(*span)]]
                    by_word[word] = max(by_word.get(word, (0, span)), (p - alone, span))
        shared = {stem: by_word for stem, by_word in savings.items() if len(by_word) > 1}
        settled: set[str] = set()

        def saving(stem: str) -> float:
            return self.stem(stem) + sum(
                gain for word, (gain, _) in shared[stem].items() if word not in settled
            )

        while shared and saving(best := max(shared, key=saving)) > 0:
            spans |= {word: span for word, (_, span) in shared[best].items() if word not in settled}
            settled.update(shared.pop(best))
        return spans


class Segmenter:
    """`is listening` and `was listening` share a word, but `-ing` is a cheap suffix: the stem is `listen`."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        members: dict[int, dict[Words, None]] = defaultdict(dict)
        for pair in pairs:
            members[pair.paradigm].update({pair.source: None, pair.target: None})
        self.paradigm = {words: paradigm for paradigm, sentences in members.items() for words in sentences}
        self._spans = {paradigm: _shared_runs(list(sentences)) for paradigm, sentences in members.items()}
        self._function_words = _moving(
            [
                (word, end - start <= MIN_STEM and any(word not in words for words in members[paradigm]))
                for paradigm, spans in self._spans.items()
                for word, (start, end) in spans.items()
            ],
            min_paradigms=2,
        )
        for spans in self._spans.values():
            for word in [word for word in spans if word in self._function_words or GLUE in word]:
                del spans[word]
        # Known stems count only at the end, or a stem that is too long in two paradigms would stay so.
        for last, fold in ((round == ROUNDS - 1, fold) for round in range(ROUNDS) for fold in range(FOLDS)):
            model = _WordModel(self._uses(fold), knows_stems=last)
            self._spans |= {n: model.stems(spans) for n, spans in self._spans.items() if n % FOLDS == fold}
        self._auxiliaries = _moving(
            [
                (stem, any(stem not in " ".join(words) for words in members[paradigm]))
                for paradigm, stem in dict.fromkeys(use[::2] for use in self._uses(FOLDS))
            ],
            min_paradigms=4,
        )
        self._models = [_WordModel(self._uses(fold), knows_stems=True) for fold in range(FOLDS + 1)]
        self._posterior = lru_cache(1 << 16)(self._word_posterior)

    def stem_letters(self, words: Words) -> list[list[float]]:
        """For a training sentence, whether each letter of each word is in a stem, by its whole paradigm."""
        spans = self._spans[self.paradigm[words]]
        return [self._flags(word, spans.get(word, NO_STEM)) for word in words]

    def probabilities(self, words: Words) -> list[list[float]]:
        """The same for any sentence, from its words alone. A training sentence looks as new as a query."""
        paradigm = self.paradigm.get(words, NEW_PARADIGM)
        return [
            self._posterior(word, FOLDS if paradigm == NEW_PARADIGM else paradigm % FOLDS) for word in words
        ]

    def _flags(self, word: str, span: Span) -> list[float]:
        start, end = NO_STEM if word[slice(*span)] in self._auxiliaries else span
        return [0.0] * start + [1.0] * (end - start) + [0.0] * (len(word) - end)

    def _word_posterior(self, word: str, fold: int) -> list[float]:
        if word in self._function_words or GLUE in word:
            return self._flags(word, NO_STEM)
        model = self._models[fold]
        scores = {span: p + model.stem(word[slice(*span)]) for span, p in model.affixes(word).items()}
        best = max(scores.values())
        odds = {span: math.exp(score - best) for span, score in scores.items() if score > best - 8}
        weighted = ([weight * flag for flag in self._flags(word, span)] for span, weight in odds.items())
        return [sum(column) / sum(odds.values()) for column in zip(*weighted, strict=True)]

    def _uses(self, without_fold: int) -> list[_Use]:
        return [
            (paradigm, word[:start], word[start:end], word[end:])
            for paradigm, spans in self._spans.items()
            if paradigm % FOLDS != without_fold or len(self._spans) == 1
            for word, (start, end) in spans.items()
            if end
        ]


def _shared_runs(sentences: Sequence[Words]) -> dict[str, Span]:
    """The first guess: each word's longest run of letters that the paradigm's other sentences have too."""
    spans: dict[str, Span] = {}
    step = -(-len(sentences) // MAX_COMPARED)
    for words in sentences:
        others = [other for other in sentences[::step] if other != words]
        for word in words:
            if word not in spans:
                runs = [_shared_run(word, other) for other in others if word not in other]
                start, end = (
                    max((run[0] for run in runs), default=0),
                    min((r[1] for r in runs), default=len(word)),
                )
                spans[word] = (start, end) if end - start >= MIN_STEM else NO_STEM
    return spans


def _shared_run(word: str, sentence: Words) -> Span:
    blocks = (block for other in sentence for block in LCSseq.editops(word, other).as_matching_blocks())
    longest = max(blocks, key=lambda block: block.size, default=None)
    return (longest.a, longest.a + longest.size) if longest else NO_STEM


def _moving(observations: Sequence[tuple[str, bool]], min_paradigms: int) -> set[str]:
    """Given for each paradigm that holds a string whether it comes and goes there."""
    held, moved = Counter(text for text, _ in observations), Counter(t for t, moves in observations if moves)
    return {t for t, count in moved.items() if held[t] >= min_paradigms and count >= MOVING_SHARE * held[t]}
