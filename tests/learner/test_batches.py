"""The sentences here are model-written Spanish."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from reinflect.learner.proposers.neural.batches import batches
from reinflect.learner.proposers.neural.network import COPY, EDGE, UNKNOWN
from reinflect.learner.proposers.neural.transducer import Input, TrainingExample, Transducer
from reinflect.learner.proposers.neural.vocabulary import Vocabulary
from reinflect.learner.text.letters import WRITTEN, copied_blocks
from reinflect.learner.text.sounds import SoundClasses

PAIRS = [
    ("yo PREPARo el CAFE", "yo no PREPARaba el CAFE"),
    ("tu COMes", "el COMe"),
    ("yo LAVo ROPA", "LAVe ROPA"),
]
"""Stems are in capitals."""
TAGS = [["a"], ["b", "c"], ["d", "e", "f"]]
VOCABULARY = Vocabulary("".join(map("".join, PAIRS)), "abcdef", SoundClasses([]))
FEATURES = [VOCABULARY.features({tags[0]: 1}, [([tag], 1) for tag in tags]) for tags in TAGS]
seeds = st.integers(0, 1000)


def scripts(backwards=False):
    examples = [
        TrainingExample(Input(old, stems, features), stems, new, copied_blocks(old, new), 1)
        for (old, new), features in zip(PAIRS, FEATURES, strict=True)
        for stems in [list(map(str.isupper, old))]
    ]
    return Transducer(VOCABULARY, backwards)._scripts(examples)


def sentences(letters):
    names = {number: letter for letter, number in VOCABULARY.letters.items()} | {EDGE: "|"}
    return "".join(map(names.get, letters.tolist())).split("|")[:-1]


@given(seeds, st.booleans())
def test_a_varied_example_keeps_its_grammar_and_its_copies(seed, backwards):
    rng, classes, before = (
        np.random.default_rng(seed),
        VOCABULARY.classes(VOCABULARY.letters),
        scripts(backwards),
    )
    after = before.shortened(classes, rng).invented(classes, rng)
    copies = after.origins != WRITTEN
    assert (after.target[copies] == after.letters[after.origins[copies]]).all()
    for old, new in ((before.letters, after.letters), (before.target, after.target)):
        grammar = [[[c for c in text if c.islower()] for text in sentences(each)] for each in (old, new)]
        assert grammar[0] == grammar[1]


def test_shortening_drops_vocabulary_words_and_letters_within_stems():
    classes = VOCABULARY.classes(VOCABULARY.letters)
    found = {sentences(scripts().shortened(classes, np.random.default_rng(n)).target)[0] for n in range(300)}
    assert {"yo no PREPARaba el CAFE", "yo no PRaba el", "yo no PPARaba el"} <= found
    assert all(text.startswith("yo no P") and "Raba el" in text for text in found)


@settings(max_examples=3)
@given(seeds)
def test_a_batch_keeps_each_example_with_its_own_features_and_leaves_out_a_weightless_one(seed):
    batch = next(batches(scripts(), FEATURES, np.array([1, 0, 1]), VOCABULARY, np.random.default_rng(seed)))
    seen = set()
    for step, row, start in zip(*np.nonzero(batch.counts & (batch.goes_on == 0)), strict=True):
        own = batch.owner[step, row] == batch.owner[step, row, start]
        [feature] = np.flatnonzero(batch.bags[step, batch.owner[step, row, start]])
        [example] = [n for n, each in enumerate(FEATURES) if feature in each.bag]
        tags = batch.tags[step, row][own[::2] & (batch.beliefs[step, row] > 0)]
        assert (tags == FEATURES[example].tags).all()
        copies = np.flatnonzero(own & batch.counts[step, row] & (batch.action[step, row] == COPY))
        copied = batch.source.letters[step, row, batch.upcoming[step, row, copies]]
        shown = batch.last[step, row, copies[:-1] + 1]
        assert copied[-1] == EDGE and all(
            a == b or UNKNOWN in (a, b) for a, b in zip(copied, shown, strict=False)
        )
        seen.add(example)
    assert seen == {0, 2}
