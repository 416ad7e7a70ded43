"""The contexts on which a decision may depend, in tiers by the query features that they are crossed with."""

from collections.abc import Hashable, Sequence

from reinflect.learner.proposers.loglinear.edits import DROP, NEW, SUFFIX, State
from reinflect.learner.proposers.loglinear.sentence import Sentence
from reinflect.learner.text.lexicon import UNKNOWN
from reinflect.learner.text.sounds import VOWEL

Contexts = tuple[Sequence[Hashable], ...]
"""Contexts for each of `query_features.TIERS`. A context's index in the lists says what kind it is."""

# fmt: off


def word_contexts(sentence: Sentence, state: State) -> Contexts:
    """Keep, drop or inflect the next word, or start a new one?"""
    n, words, kinds, done, last = state.position, sentence.words, sentence.kinds, state.done, state.last
    word, kind, inflected = words[n], kinds[n], min(state.inflected, 2)
    name, written = words[n] if kind != UNKNOWN else None, sentence.last_written(state)
    pending = words[n - 1] if last == DROP else ""
    ending, made = done[-1] if done else "", ("", "", "", *state.made[-3:])
    where = min(n, 2), min(state.run, 3)
    return (
        [
            (words[n - 1], name), (name, words[n + 1]), (kinds[n - 1], kind, kinds[n + 1]), words[n],
            word[:4], words[n + 1][:2], (kind, min(len(word), 8) // 2), (ending[-2:], last), (written, name),
            done[-2:], (done[:1], where), (written, pending), made[-2], made[-3],
        ],
        [
            None, word[:1], word[:2], word[:3], word[-1:], word[-2:], word[-3:], pending, words[n + 1],
            made[-1], (sentence.words_left[n], inflected), (sentence.rare_left[n], kind, inflected),
            (last, kind), sentence.following.get(ending, 0), (sentence.frame, n, where),
        ],
        [(name, last == NEW), (kind, inflected, last == NEW)],
        [written, (where, last == DROP)],
        [],
    )


def cut_contexts(sentence: Sentence, state: State, length: int) -> Contexts:
    """Does the stem end so many letters from this edge of the word?"""
    edge = (state.stem[::-1] if state.side == SUFFIX else state.stem)
    cut, stem = edge[:length], edge[length : length + 3]
    shape, stem_shape = cut.translate(sentence.sounds), stem.translate(sentence.sounds)
    paradigms = sentence.affixes.paradigms.get((state.side, cut), ())
    known = min(len(paradigms) - (sentence.paradigm in paradigms), 8).bit_length()
    return (
        [
            cut[-3:], cut[-4:], (cut, stem[0]), (cut[-1:], stem[:2]), (cut[-2:], stem_shape[:2]), known,
            (stem[0] == cut[-1:], length), min(len(edge) - length, 6), (cut, sentence.before(state)),
            (cut, state.cuts), (shape, stem_shape[0]), stem[0], stem[:2], stem, stem[0] == stem[1:2],
        ],
        [cut[-1:], cut[-2:], shape, known if cut else stem[:2]],
        [cut],
        [],
        [],
    )


def affix_contexts(sentence: Sentence, state: State) -> Contexts:
    """Which letter of the affix comes next?"""
    added, cut, rest = state.added, state.cuts[state.side], sentence.unspelt(state)
    stem = state.stem if state.side == SUFFIX else state.stem[::-1]
    word, a1, a2 = stem[-8:] + added, added[-1:], added[-2:]
    shape = word.translate(sentence.sounds)
    vowel = word[shape.rfind(VOWEL)] if VOWEL in shape else ""
    written, made = state.done[-1] if state.done else "", state.made[-1] if state.made else ""
    return (
        [
            word[-3:], word[-4:], stem + added, (vowel, a1), (vowel, added), (word[-1], bool(added)),
            (shape[-3:], bool(added)), (added, stem[-2:]), (added, stem[-2:].translate(sentence.sounds)),
            (added, min(len(stem), 6)), (added, cut[-2:]), (added, cut[:1]), (a1, cut[:1]), (a1, cut[-1:]),
            (a1, cut[-2:]), (a1, rest), (rest[:3].translate(sentence.sounds), min(len(added), 3)),
            (added, state.cuts[1 - state.side]), (a2, state.suffix), (added, made), (added, written[-2:]),
            (added, written[:2]), (a1, stem[-1]), (a2, stem[-2:]),
        ],
        [
            None, added[-3:], (added, stem[-1]), (added, written), (a1, rest[:2]), (added, state.suffix),
            (min(len(added), 3), bool(rest)), (added, cut[-1:]), (added, sentence.outline),
            (added, sentence.words_left[state.position], state.inflected > 0),
            (added, sentence.before(state)),
        ],
        [a1, word[-2:], (added, cut)],
        [added, a2],
        [a1, shape[-len(a2) :] if a2 else ""],
    )


def new_word_contexts(sentence: Sentence, state: State) -> Contexts:
    """Which letter comes next in a word that the source lacks?"""
    added, old, ending = state.added, sentence.removed(state), state.done[-1][-1] if state.done else ""
    return (
        [
            added[-3:], (added, ending), (added[-1], ending), (added, sentence.words[state.position][:1]),
            (added, state.done[-2:]), (added, state.done[:1]),
        ],
        [
            added[-2:], (added, old), (sentence.unspelt(state)[:1], old.startswith(added)),
            (added, sentence.words[state.position - 1]),
        ],
        [None, added[-1], (added, sentence.last_written(state)), (added, min(state.position, 2))],
        [added],
        [],
    )
