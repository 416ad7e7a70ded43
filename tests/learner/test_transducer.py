import math

import jax
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reinflect.learner.proposers.neural import network, training
from reinflect.learner.proposers.neural.committee import Committee
from reinflect.learner.proposers.neural.transducer import Input, Transducer
from reinflect.learner.proposers.neural.vocabulary import Vocabulary
from reinflect.learner.text.letters import WRITTEN, copied_blocks, spell, spell_numbers, unspell
from reinflect.learner.text.lexicon import Lexicon
from reinflect.learner.text.orthography import Orthography
from reinflect.learner.text.pairs import Pair
from reinflect.learner.text.segmentation import Segmenter
from reinflect.learner.text.sounds import SoundClasses

texts = st.text("ab ,.-", max_size=12)


@given(texts)
def test_spelling_keeps_the_words_and_has_a_number_for_each_symbol(text):
    words = Orthography(["a b."]).read(text)
    assert unspell(spell(words)) == words
    assert len(spell_numbers(words, [[0.5] * len(word) for word in words])) == len(spell(words))


@given(texts, texts)
def test_copies_go_forwards_and_give_the_targets_letters(source, target):
    copies = [(n, origin) for n, origin in enumerate(copied_blocks(source, target)) if origin != WRITTEN]
    assert all(target[n] == source[origin] for n, origin in copies)
    assert [origin for _, origin in copies] == sorted({origin for _, origin in copies})


def test_the_hand_written_gradients_are_jaxs_own():
    rng = np.random.default_rng(0)
    weights, inputs = (rng.standard_normal(shape).astype(np.float32) for shape in ((3, 9), (5, 2, 9)))
    keep = np.ones((5, 2, 1), np.float32)
    keep[0] = keep[3, 1] = 0

    def gradients(lstm, matmul):
        return jax.grad(lambda w, x: (matmul(lstm(w, x, keep), w) ** 2).sum(), (0, 1))(weights, inputs)

    plain = gradients(lambda *arguments: training._lstm_forward(*arguments)[0], jax.numpy.matmul)
    for ours, theirs in zip(gradients(training._lstm, training._matmul), plain, strict=True):
        assert np.allclose(ours, theirs, atol=1e-4)


def test_it_scores_any_string_and_copies_letters_that_it_never_saw():
    vocabulary = Vocabulary("abc", [], Lexicon([Pair(("ab",), (), ("abc",))]).sounds)
    transducer = Transducer(vocabulary, backwards=False)
    transducer.weights = network.initial_weights(64, 512, np.random.default_rng(0))
    transducer.weights["action_bias"][network.COPY] = 8
    source = Input(tuple("aжb"), [1, 1, 1], vocabulary.features({}, []))
    committee = Committee([transducer], [[source]])
    [[found]] = committee.propose()
    assert committee.propose() == [[found]]
    [[[copy, other]]] = Committee([transducer], [[source]]).score([[tuple("aжb"), tuple("aщb")]])
    assert max(found, key=found.get) == tuple("aжb") and sum(found.values()) <= 1
    assert math.isclose(math.exp(copy), found[tuple("aжb")], rel_tol=0.01) and other < copy - 10


def test_a_score_is_the_same_beside_other_networks_sources_and_targets():
    rng = np.random.default_rng(0)
    vocabulary = Vocabulary("abc", "xy", SoundClasses([]))
    transducers = [Transducer(vocabulary, backwards=n == 1) for n in range(3)]
    for transducer in transducers:
        weights = network.initial_weights(64, 256, rng)
        transducer.weights = {
            name: array + np.float32(rng.normal(0, 0.01)) for name, array in weights.items()
        }
    inputs = [
        Input(tuple(text), [0.5] * len(text), vocabulary.features({tag: 1}, [([tag], 1)]))
        for text, tag in (("abcab", "x"), ("ca", "y"))
    ]
    targets = [tuple(text) for text in ("ab", "abc", "abca", "cab", "")]
    together = Committee(transducers, [inputs] * 3).score([targets] * 2)
    alone = [
        [
            [Committee([one], [[each]]).score([[target]])[0].item() for target in targets]
            for one in transducers
        ]
        for each in inputs
    ]
    assert np.allclose(together, alone, atol=1e-3) and len(np.unique(np.round(alone, 3))) > 25


def test_a_trial_that_lags_is_given_up_and_the_others_keep_their_scores():
    vocabulary = Vocabulary("abc", "wxyz", SoundClasses([]))
    transducer = Transducer(vocabulary, backwards=False)
    transducer.weights = network.initial_weights(64, 256, np.random.default_rng(0))
    transducer.weights["tags"] *= 10
    inputs = [Input(tuple("ab"), [1, 1], vocabulary.features({}, [([tag], 1)])) for tag in "wxyzw"]
    exact, pruned, lenient = (
        np.ravel(Committee([transducer], [inputs]).score([[tuple("ccab")]] * 5, lag))
        for lag in (math.inf, 0.01, 30)
    )
    given_up = ~np.isclose(exact, pruned, atol=1e-3)
    assert given_up.any() and not given_up[[0, -1]].any() and (pruned[given_up] < exact[0] - 0.01).all()
    assert np.allclose(exact, lenient)


def test_an_affix_that_a_whole_paradigm_shares_is_not_its_stem():
    stems = [
        "walk",
        "jump",
        "look",
        "paint",
        "climb",
        "wash",
        "shout",
        "pull",
        "cook",
        "melt",
        "ask",
        "count",
    ]
    pairs = [Pair((f"{stem}s",), (), (f"{stem}ing",), n) for n, stem in enumerate(stems)]
    pairs.append(Pair(("is", "drifting"), (), ("was", "drifting"), len(stems)))
    assert Segmenter(pairs).stem_letters(("is", "drifting"))[1] == [1] * 5 + [0] * 3
