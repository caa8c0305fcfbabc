"""The pool, the line search against brute force, and MERT on lists whose best weights are known."""

from itertools import pairwise
from types import SimpleNamespace

import numpy as np
import pytest
import sacrebleu
from hypothesis import example, given
from hypothesis import strategies as st

from phrasebeam.errors import InputError
from phrasebeam.files import block_of, lines_of
from phrasebeam.ragged import offsets_of
from phrasebeam.tuning.line_search import best_entries, line_search, pool_score
from phrasebeam.tuning.mert import mert
from phrasebeam.tuning.objective import Objective
from phrasebeam.tuning.pool import Pool

REFERENCE = "a b c d e f g h i j k l"
TRUE_WEIGHTS = np.array([0.5, -0.3, 0.2, 0.0])


def lists_of(texts, features, sizes, fixed=None):
    fixed = np.zeros(len(texts)) if fixed is None else fixed
    return SimpleNamespace(
        block=block_of(texts), features=np.array(features), fixed=fixed, offsets=offsets_of(sizes)
    )


def pool_of(lists, metric="bleu"):
    pool = Pool(Objective([REFERENCE] * (len(lists.offsets) - 1), metric))
    pool.add(lists)
    return pool


def planted(sentences, seed=0, size=20):
    """Lists in which an entry has fewer wrong words the higher TRUE_WEIGHTS score it, but for some noise."""
    random = np.random.default_rng(seed)
    features = random.normal(size=(sentences * size, 4))
    right = np.clip(6 + 4 * features @ TRUE_WEIGHTS + random.normal(size=len(features)), 0, 12).astype(int)
    texts = [REFERENCE[: 2 * count] + " x" * (12 - count) for count in right]
    return lists_of(texts, features, [size] * sentences)


def brute_force(lists, weights, extra=0):
    model = lists.features @ weights + lists.fixed + extra
    return [start + model[start:end].argmax() for start, end in pairwise(lists.offsets)]


def test_the_pool_keeps_what_is_new_to_each_sentence():
    pool = Pool(Objective(["a b", ""], "wer"))
    assert pool.add(lists_of(["a", "a", "a b", ""], [[1, 0], [1, 0], [1, 0], [0, 0]], [3, 1])) == 3
    second = lists_of(["a", "a", "a"], [[1, -0.0], [2, 0], [1, 0]], [2, 1], fixed=np.array([0, -100, 0]))
    assert (pool.add(second), pool.add(second), len(pool)) == (2, 0, 5)
    assert pool.offsets.tolist() == [0, 3, 5]
    assert pool.features.tolist() == [[1, 1, 2, 0, 1], [0] * 5]
    assert pool.fixed.tolist() == [0, 0, -100, 0, 0]
    assert pool.statistics.tolist() == [[1, 2], [0, 2], [1, 2], [0, 0], [1, 0]]


@example(1660, True, 1)
@given(st.integers(0, 9999), st.booleans(), st.sampled_from([0.25, 1, 1000]))
def test_the_line_search_equals_brute_force(seed, ties, reach):
    random = np.random.default_rng(seed)
    sizes = random.integers(1, 13, 4)
    # Eighths are exact in float32, and small whole numbers give parallel, equal and concurrent lines.
    numbers = (
        random.integers(-2, 3, (sizes.sum() + 2, 4))
        if ties
        else random.integers(-99, 99, (sizes.sum() + 2, 4)) / 8
    )
    (weights, direction), features, fixed = numbers[:2, :3], numbers[2:, :3], numbers[2:, 3]
    texts = [REFERENCE[: 2 * random.integers(13)] + f" x{entry}" for entry in range(len(fixed))]
    lists = lists_of(texts, features, sizes, fixed)
    pool = pool_of(lists)
    assert best_entries(pool, weights).tolist() == brute_force(lists, weights)

    heights, slopes = features @ weights + fixed, features @ direction
    with np.errstate(all="ignore"):
        crossings = np.concatenate(
            [
                ((heights[a:b, None] - heights[a:b]) / (slopes[a:b] - slopes[a:b, None])).ravel()
                for a, b in pairwise(lists.offsets)
            ]
        )
    edges = np.unique([-reach, *crossings[np.abs(crossings) < reach], reach])
    for sentences in None, np.array([3, 1]):
        surface = line_search(pool, weights, direction, reach, sentences)
        assert np.isin(surface.edges, edges).all()
        for step in (edges[:-1] + edges[1:]) / 2:
            chosen = np.array(brute_force(lists, weights, step * slopes))
            expected = pool.objective.score(
                pool.statistics[chosen if sentences is None else chosen[sentences]]
            )
            assert surface.scores[np.searchsorted(surface.edges, step) - 1] == expected


def test_the_pools_score_is_sacrebleus():
    lists = planted(30)
    chosen = np.array(lines_of(lists.block))[brute_force(lists, TRUE_WEIGHTS)].tolist()
    expected = sacrebleu.corpus_bleu(chosen, [[REFERENCE] * 30]).score
    assert pool_score(pool_of(lists), TRUE_WEIGHTS) == pytest.approx(expected)


@pytest.mark.parametrize("metric", ["bleu", "chrf", "ter", "wer"])
@pytest.mark.parametrize("start", [-TRUE_WEIGHTS, np.zeros(4)])
def test_mert_finds_planted_weights(metric, start):
    weights = mert(pool_of(planted(300), metric), start)
    assert np.abs(weights).sum() == pytest.approx(1)
    assert weights == pytest.approx(TRUE_WEIGHTS, abs=0.06)


def test_the_scale_of_a_feature_does_not_matter():
    lists, scales = planted(300), np.array([1000, 1, 0.001, 1])
    lists.features *= scales
    weights = mert(pool_of(lists), np.ones(4)) * scales
    assert weights / np.abs(weights).sum() == pytest.approx(TRUE_WEIGHTS, abs=0.06)


def test_only_the_seed_changes_the_result():
    pool = pool_of(planted(100))
    one, three, other = (
        mert(pool, np.ones(4), seed=seed, threads=threads) for seed, threads in [(1, 1), (1, 3), (2, 1)]
    )
    assert np.array_equal(one, three)
    assert not np.array_equal(one, other)


@pytest.mark.parametrize(("start", "share"), [([1, 1, 1, -1], -0.25), ([1, 1, 1, 0], 0)])
def test_a_column_that_never_varies_keeps_its_share(start, share):
    lists = planted(300)
    lists.features[:, 3] = np.repeat(np.arange(300), 20)
    weights = mert(pool_of(lists), start)
    assert weights[3] == share
    assert weights[:3] == pytest.approx(TRUE_WEIGHTS[:3] * (1 - abs(share)), abs=0.06)


@given(st.integers(0, 9999))
def test_degenerate_pools_give_finite_weights(seed):
    random = np.random.default_rng(seed)
    sizes, columns = random.integers(1, 4, random.integers(1, 4)), random.integers(1, 4)
    texts = [REFERENCE[: 2 * random.integers(13)] for _ in range(sizes.sum())]
    pool = pool_of(lists_of(texts, random.integers(0, 2, (len(texts), columns)), sizes))
    start = random.integers(-1, 2, columns)
    weights = mert(pool, start, restarts=2)
    assert np.abs(weights).sum() == pytest.approx(1)
    if start.any():
        assert pool_score(pool, weights) >= pool_score(pool, start / np.abs(start).sum())


def test_fixed_scores_are_not_scaled_with_the_weights():
    pool = pool_of(lists_of(["x", REFERENCE], [[0], [1]], [2], fixed=np.array([0, -2])))
    assert (pool_score(pool, [3]), pool_score(pool, [1])) == (100, 0)
    assert np.abs(mert(pool, [3])).tolist() == [1]


def test_mistakes_are_named():
    pool = Pool(Objective(["a", "b"]))
    with pytest.raises(InputError, match="the pool is empty"):
        mert(pool, [1])
    with pytest.raises(InputError, match="line 2: a sentence has no entry"):
        pool.add(lists_of(["a"], [[1]], [1, 0]))
    with pytest.raises(InputError, match="infinite"):
        pool.add(lists_of(["a", "b"], [[1], [-np.inf]], [1, 1]))
    pool.add(lists_of(["a", "b"], [[1], [2]], [1, 1]))
    with pytest.raises(InputError, match="shapes"):
        pool.add(lists_of(["a", "b"], [[1, 2], [3, 4]], [1, 1]))
    with pytest.raises(InputError, match="give 1 finite weights"):
        mert(pool, [1, 2])
