"""Training a CSLM, on a made-up language in which a network can beat a back-off LM."""

import json
import math
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, islice

import numpy as np
import pytest
from scipy.optimize import minimize_scalar

from phrasebeam.errors import InputError
from phrasebeam.files import block_of
from phrasebeam.model.cslm import cslm_tensors
from phrasebeam.model.ngram import BEGIN, END, MARKERS, UNKNOWN
from phrasebeam.ragged import Ragged
from phrasebeam.search.cslm_score import CslmScorer
from phrasebeam.strings import StringTable
from phrasebeam.training.cslm import fit, learner
from phrasebeam.training.cslm.examples import examples_of
from phrasebeam.training.cslm.lexicon import build_lexicon
from phrasebeam.training.cslm.mixture import cslm_perplexities
from phrasebeam.training.cslm.settings import CslmSettings
from phrasebeam.training.cslm.train import train_cslm
from phrasebeam.training.lm.mixture_weights import mixture_weights
from phrasebeam.training.lm.perplexity import perplexity
from phrasebeam.training.lm.train import train_lm


def made_up(seed, lines):
    """The last word agrees with the first, across two that are random."""
    numbers = np.random.default_rng(seed).integers(20, size=(lines, 3))
    return block_of(f"s{first} a{second} b{third} v{first}" for first, second, third in numbers)


TRAIN, DEV = made_up(0, 500), made_up(1, 100)
LM = train_lm(TRAIN)
SMALL = CslmSettings(projections=(16,), hidden=32, short_list=75, epochs=8, learning_rate=0.02)


def train(text=TRAIN, dev=DEV, lm=LM, options=None, **changes):
    settings = replace(SMALL, **changes)
    return train_cslm(lm, [(text, 1)], dev, settings, device="cpu", threads=1, **options or {})


def same(first, second):
    tensors = zip(cslm_tensors(first).values(), cslm_tensors(second).values(), strict=True)
    return all(np.array_equal(*pair) for pair in tensors)


@pytest.fixture(scope="module")
def trained():
    return train(projections=(16, 12))


def test_the_mixture_beats_the_back_off_lm(trained):
    cslm, facts = trained
    test = made_up(2, 100) + b"s1 never b2 v1\n"
    found, backoff = cslm_perplexities(cslm, test), perplexity(LM, test)
    assert (found.backoff, found.known_only[0]) == pytest.approx(backoff[:2])
    assert max(found.mixture, *found.networks) < 0.7 * found.backoff
    assert found.tokens == 505
    assert [network.projection.shape[1] for network in cslm.networks] == [16, 12]
    dev = json.loads(json.dumps(facts))["dev_perplexity"]
    assert dev["mixture"] == pytest.approx(cslm_perplexities(cslm, DEV).mixture)
    assert dev["mixture"] <= min(dev["backoff"], *dev["networks"]) * 1.0001


def test_a_killed_run_goes_on_to_the_same_model(trained, tmp_path):
    titles, shares = [], []

    @contextmanager
    def progress(title):
        def share(done):
            shares.append(done)
            if len(titles) == 2 and done > 0.55:
                raise KeyboardInterrupt

        titles.append(title)
        yield share

    options = {"checkpoints": tmp_path / "new", "progress": progress}
    with pytest.raises(KeyboardInterrupt):
        train(projections=(16, 12), options=options)
    shares.clear()
    assert same(train(projections=(16, 12), options=options)[0], trained[0])
    assert min(shares) > 0.5

    other = train(projections=(16,), options=options | {"seed": 1})[0]
    assert not np.array_equal(other.networks[0].hidden, trained[0].networks[0].hidden)
    for path in (tmp_path / "new").iterdir():
        path.write_bytes(path.read_bytes()[:1000])
    with pytest.raises(InputError, match="checkpoint is damaged"):
        train(projections=(16, 12), options=options)


def test_the_sampled_softmax_learns_the_true_frequencies(monkeypatch):
    monkeypatch.setattr(learner, "SAMPLES", 4)
    monkeypatch.setattr(fit, "BATCH", 16)
    # Only the context tells the words' frequencies: they fall after x, and rise after y.
    random, falling = np.random.default_rng(0), 1 / np.arange(1, 31) / sum(1 / np.arange(1, 31))
    words = random.choice(30, 3000, p=falling)
    text = block_of(f"x {word}" if index % 4 else f"y {29 - word}" for index, word in enumerate(words))
    lm = train_lm(text, order=2)
    found = cslm_perplexities(
        train(text, text, lm, order=2, epochs=1, dropout=0, learning_rate=0.01)[0], text
    )
    assert found.networks[0] == pytest.approx(found.backoff, rel=0.02)


def test_training_stops_early_and_keeps_the_best_round():
    contrary = block_of(f"s{number} a1 b1 v{(number + 1) % 20}" for number in range(20))
    cslm, facts = train(dev=contrary, short_list=8192, epochs=24, dropout=0, weight_decay=0)
    (course,) = facts["networks"]
    assert course["examples"] < 24 * 2500
    assert cslm.short_list_size == facts["settings"]["short_list"] == 81
    best = min(course["short_list_perplexities"])
    assert facts["dev_perplexity"]["networks"][0] == pytest.approx(best, rel=0.01)
    assert best < course["short_list_perplexities"][-1]


def test_budgets(monkeypatch):
    assert train(examples=1000)[1]["networks"][0]["examples"] == pytest.approx(1000, abs=10)
    monkeypatch.setattr(fit, "perf_counter", count().__next__)
    courses = train(minutes=1, projections=(4, 4), epochs=10**6)[1]["networks"]
    assert [course["seconds"] for course in courses] == [30, 30]


def test_each_epoch_draws_a_new_share_of_each_corpus():
    words = StringTable.of([*MARKERS, *map(str, range(200))])
    corpora = [Ragged.from_lists([range(3, 102)]), Ragged.from_lists([range(103, 202)])]
    lexicon = build_lexicon(words, np.ones(len(words)), 8192)
    examples = examples_of(corpora, [1, 0.2], lexicon, 2)
    batches = list(islice(examples.batches(40, [0]), 6))
    first, second = (set(np.concatenate(batches[start : start + 3])[:, -1]) for start in (0, 3))
    for epoch in first, second:
        assert epoch > set(lexicon.rows[3:102])
        assert len(epoch & set(lexicon.rows[103:202])) in (19, 20)
    assert first != second
    np.testing.assert_array_equal(list(islice(examples.batches(40, [0], skip=4), 2)), batches[4:])


def test_the_short_list_has_the_most_frequent_words_and_rare_words_share_rows():
    spellings = ["rare", "the", "a", "1été", "2été", "3été", "4été"]
    words = StringTable.of([*MARKERS, *spellings])
    rows = build_lexicon(words, np.array([99, 99, 8, 1, 9, 7, 1, 1, 1, 5]), 3).rows
    assert rows[[END, 4, 5]].tolist() == [0, 1, 2]
    assert rows[6] == rows[7] == rows[8]
    assert len(set(rows[[UNKNOWN, BEGIN, 6, 9]]) - {0, 1, 2}) == 4


def test_em_finds_the_likeliest_weights():
    components = np.random.default_rng(0).normal(size=(2, 500)) * [[1], [2]] - 1000
    probabilities = np.exp(components + 1000)
    best = minimize_scalar(lambda share: -np.log([share, 1 - share] @ probabilities).sum(), bounds=(0, 1)).x
    np.testing.assert_allclose(mixture_weights(components), [best, 1 - best], atol=1e-3)


@pytest.mark.parametrize("text", [b"a\n", b"a a\r\n\n<s> </s> <unk> a"])
def test_a_tiny_corpus_gives_a_sound_model(text):
    cslm, facts = train(text, text, train_lm(text), epochs=1)
    assert facts["dev_perplexity"]["mixture"] <= facts["dev_perplexity"]["backoff"] * 1.0001
    assert np.isfinite(CslmScorer(cslm).score_sentences(Ragged.from_lists([[], [UNKNOWN, 3]]))).all()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"learning_rate": 10}, "diverged"),
        ({"learning_rate": 1e30}, "diverged"),
        ({"text": b"\n"}, "no text to train"),
        ({"dev": b""}, "no text to tune"),
        ({"text": b"une autre langue\n"}, "lacks 100% of the words in the text to train"),
        ({"dev": DEV.upper()}, "lacks 100% of the words in the text to tune"),
        ({"order": 1}, "order must be from 2"),
        ({"projections": ()}, "needs a network"),
        ({"projections": (16, 9999)}, "projection size must be from 1 to 512"),
        ({"short_list": 0}, "2 or more"),
        ({"dropout": math.nan}, "dropout"),
        ({"minutes": 0}, "time budget"),
        ({"options": {"seed": -1}}, "seed"),
    ],
)
def test_bad_input(changes, message):
    with pytest.raises(InputError, match=message):
        train(**changes)


@pytest.mark.parametrize("corpora", [[], [(TRAIN, 0)], [(TRAIN, 1.5)]])
def test_bad_corpora(corpora):
    with pytest.raises(InputError, match="corpus"):
        train_cslm(LM, corpora, DEV)
