"""Strip sentences down to their stems, so that all their grammar can be built again."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache

from reinflect.learner.text.alignment import Aligner, Link, affixes
from reinflect.learner.text.lexicon import Lexicon
from reinflect.learner.text.pairs import Pair

MOVING_SHARE = 0.2
"""A function word comes, goes or is replaced in at least this share of the paradigms that hold it."""
FAMILY = 4
"""So many function words with one stem are built from it, as an auxiliary's forms are."""

_Form = tuple[int, str]
"""A word within one paradigm."""


def function_words(
    pairs: Sequence[Pair], alignments: Sequence[list[Link]], lexicon: Lexicon
) -> dict[str, str]:
    """Each word that only grammar puts in a sentence, with its family's stem or else the empty one."""
    moved, inflected, stems = (defaultdict[str, set[int]](set) for _ in range(3))
    for pair, links in zip(pairs, alignments, strict=True):
        for old, new, stem in links:
            if old != new:
                for word in filter(None, (old, new)):
                    (inflected if stem and not lexicon.is_grammatical(stem) else moved)[word].add(
                        pair.paradigm
                    )
                if len(stem) >= 3:
                    stems[stem].add(pair.paradigm)
    found = {
        word: ""
        for word, paradigms in moved.items()
        if len(paradigms) >= MOVING_SHARE * lexicon.spread[word]
        and len(paradigms) > len(inflected[word])
        and (len(paradigms) >= 2 or lexicon.run_spread(word) >= 3)
    }
    for stem in sorted(stems, key=lambda stem: -len(stems[stem])):
        if len(family := [word for word in found if stem in word and not found[word]]) >= FAMILY:
            found |= dict.fromkeys(family, stem)
    return found


def skeleton_alignments(
    pairs: Sequence[Pair], aligner: Aligner, lexicon: Lexicon, functional: dict[str, str]
) -> list[list[Link]]:
    """Alignments that keep no function word, and of a changed word only what its whole paradigm keeps.

    From `yo no cantaba` to `tú no cantabas`, all that stays is `cant`, if the paradigm also has `canto`.
    """
    alignments = [
        aligner.align(
            *(tuple(w for w in words if w not in functional) for words in (pair.source, pair.target))
        )
        for pair in pairs
    ]
    stems = _shortened(_paradigm_stems(pairs, alignments, lexicon))

    def with_function_words(pair: Pair, links: list[Link]) -> Iterator[Link]:
        target = list(pair.target[::-1])
        for old, new, stem in links:
            if old and not stem:
                yield Link(old, "")
            if new:
                while (word := target.pop()) in functional:
                    yield Link("", word)
                core = stems.get((pair.paradigm, old), "") if old != new else ""
                yield Link(old, new, core if len(core) >= 2 else stem) if stem else Link("", new)
        yield from (Link("", word) for word in target[::-1])

    return [list(with_function_words(pair, links)) for pair, links in zip(pairs, alignments, strict=True)]


def _paradigm_stems(
    pairs: Sequence[Pair], alignments: list[list[Link]], lexicon: Lexicon
) -> dict[_Form, str]:
    lexemes: dict[_Form, list[str]] = {}
    for pair, links in zip(pairs, alignments, strict=True):
        for old, new, stem in links:
            if stem and old != new:
                forms, others = (lexemes.setdefault((pair.paradigm, word), [word]) for word in (old, new))
                if forms is not others:
                    forms += others
                    lexemes.update(((pair.paradigm, word), forms) for word in others)

    @cache
    def shared(forms: tuple[str, ...]) -> str:
        word, best = lexicon.stem(*forms[:2]), ""
        for start in range(len(word)):
            while len(run := word[start : start + len(best) + 1]) > len(best) and all(
                run in f for f in forms
            ):
                best = run
        return best

    return {form: shared(tuple(forms)) for form, forms in lexemes.items()}


def _shortened(stems: dict[_Form, str]) -> dict[_Form, str]:
    """A small paradigm may never change some affix. Another with the same verb shows that it is one."""

    def edges(word: str, stem: str) -> tuple[str, str]:
        prefix, suffix = affixes(word, stem)
        return prefix[-2:] + "-", "-" + suffix[:2]

    seen = {
        (paradigm, edge) for (paradigm, word), stem in stems.items() if stem for edge in edges(word, stem)
    }
    usual = Counter(edge for _, edge in seen)
    known = set(stems.values())

    @cache
    def shortest(stem: str) -> str:
        for size in range(max(3, len(stem) // 3), len(stem)):
            for start in range(max(0, len(stem) - size - 4), len(stem) - size + 1):
                inner = stem[start : start + size]
                if inner in known and all(len(edge) < 3 or usual[edge] >= 3 for edge in edges(stem, inner)):
                    return inner
        return stem

    return {form: shortest(stem) for form, stem in stems.items()}
