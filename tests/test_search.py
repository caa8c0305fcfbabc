"""The search against brute force, on random models."""

import random

import numpy as np
import pytest
from brute_force import all_translations
from hypothesis import given, settings
from hypothesis import strategies as st
from random_models import SOURCE_WORDS, models, random_model, sentences

from phrasebeam import Translator
from phrasebeam.kernels.cpu import options

USUAL = {"longest": 3, "options": 3, "lms": 1, "reordering": True, "distortion_limit": 4, "table_limit": 0}


def random_lines(count, words, seed=0):
    rng = random.Random(seed)
    return [" ".join(rng.choices(SOURCE_WORDS, k=rng.randint(0, words))) for _ in range(count)]


@settings(max_examples=250)
@given(models, sentences(5))
def test_a_wide_beam_finds_the_best_translation(plain, sentence):
    expected = all_translations(plain, sentence)
    [found] = Translator(plain.model, device="cpu", beam=2048).translate([sentence])
    assert expected[found] == pytest.approx(max(expected.values()), abs=1e-3)


@settings(max_examples=250)
@given(models, sentences(5), st.sampled_from([1, 7, 100, 5000]))
def test_a_wide_beam_lists_the_best_distinct_strings(plain, sentence, n):
    expected = all_translations(plain, sentence)
    lists = Translator(plain.model, device="cpu", beam=4096).nbest([sentence], n)
    assert len(set(lists.texts)) == len(lists.texts)
    assert lists.scores == pytest.approx(sorted(expected.values(), reverse=True)[:n], abs=1e-3)
    assert lists.scores == pytest.approx([expected[text] for text in lists.texts], abs=1e-3)
    assert lists.scores == pytest.approx(lists.features @ plain.model.weights + lists.fixed, abs=1e-3)


@settings(max_examples=100)
@given(models, sentences(5), st.sampled_from([3, 40, 5000]))
def test_a_narrow_beam_widens_until_the_list_is_full(plain, sentence, n):
    expected = all_translations(plain, sentence)
    lists = Translator(plain.model, device="cpu", beam=1).nbest([sentence], n)
    assert len(set(lists.texts)) == len(lists.texts) == min(n, len(expected))
    assert all(score <= expected[text] + 1e-3 for text, score in zip(lists.texts, lists.scores, strict=True))


@pytest.mark.parametrize("limit", [0, 1, 6, 63])
@pytest.mark.parametrize("beam", [1, 5])
def test_every_word_is_translated_once_even_when_jumps_are_rewarded(limit, beam):
    model = random_model(1, **USUAL | {"distortion_limit": limit}).model
    weights = model.weights.copy()
    weights[2] = -3  # distortion
    words = [f"unknown{index}" for index in range(300)]
    translator = Translator(model, device="cpu", beam=beam).with_weights(weights)
    [found] = translator.translate([" ".join(words)])
    assert sorted(found.split()) == sorted(words)
    assert (found.split() == words) == (limit < 2)


def test_scores_do_not_overflow_on_a_very_long_line():
    model = random_model(2, **USUAL).model
    translator = Translator(model, device="cpu", beam=8)
    # Twenty unknown words keep the pieces apart, so that each is translated as it would be alone.
    piece = "a b c x a" + " ?" * 20
    one, two, many = translator.nbest([" ".join([piece] * count) for count in (2, 3, 2000)], 1).scores
    assert many == pytest.approx(one + 1998 * (two - one), rel=1e-6)


@pytest.mark.parametrize("factor", [1e-3, 1e4])
def test_the_scale_of_the_weights_does_not_matter(factor):
    translator = Translator(random_model(3, **USUAL | {"longest": 1}).model, device="cpu", beam=4)
    lines = random_lines(50, 12)
    assert translator.with_weights(factor * translator.model.weights).translate(
        lines
    ) == translator.translate(lines)


@pytest.mark.parametrize("coarse", [False, True])
def test_neighbours_and_threads_change_nothing(coarse):
    model = random_model(4, **USUAL, coarse=coarse).model
    lines = random_lines(1500, 25)
    together = Translator(model, device="cpu", threads=3, beam=3).nbest(lines, 4)
    alone = Translator(model, device="cpu", threads=1, beam=3)
    for index in range(len(lines) - 1, 0, -7):
        own = alone.nbest([lines[index]], 4)
        assert own.texts == together[index].texts
        assert np.array_equal(own.features, together[index].features)
        assert np.array_equal(own.scores, together[index].scores)


@pytest.mark.parametrize(("limit", "size"), [("POOL_OPTIONS", 1), ("INDEX_SIZE", 3)])
def test_a_full_option_cache_changes_nothing(monkeypatch, limit, size):
    model = random_model(5, **USUAL).model
    lines = random_lines(60, 4)
    expected = Translator(model, device="cpu").translate(lines)
    monkeypatch.setattr(options, limit, size)
    translator = Translator(model, device="cpu")
    assert [translator.translate([line])[0] for line in lines] == expected
