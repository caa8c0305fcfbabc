"""Condor on lists whose best weights are known, and against MERT."""

import numpy as np
import pytest
from test_mert import TRUE_WEIGHTS, lists_of, planted, pool_of

from phrasebeam.tuning.condor import condor
from phrasebeam.tuning.line_search import pool_score
from phrasebeam.tuning.mert import mert

START = np.array([0.1, 0.1, 0.1, 0.7])


@pytest.mark.parametrize("metric", ["bleu", "wer"])
def test_it_finds_planted_weights_as_well_as_mert(metric):
    pool = pool_of(planted(300), metric)
    weights = condor(pool, START)
    assert np.abs(weights).sum() == pytest.approx(1)
    assert np.abs(weights - TRUE_WEIGHTS).max() < 0.1
    assert pool.objective.sign * (pool_score(pool, weights) - pool_score(pool, mert(pool, START))) > -0.5


def test_the_units_of_features_do_not_matter():
    lists, units = planted(300), np.array([1000, 1, 0.001, 30])
    lists.features *= units
    weights = condor(pool_of(lists), START / units) * units
    assert np.abs(weights / np.abs(weights).sum() - TRUE_WEIGHTS).max() < 0.1


def test_only_the_seed_changes_the_result():
    pool = pool_of(planted(50))
    results = [
        condor(pool, START, seed=seed, threads=threads).tolist() for seed, threads in [(1, 1), (1, 3), (2, 1)]
    ]
    assert results[0] == results[1] != results[2]


@pytest.mark.parametrize("start", [[0, 0], [-1, 1], [1, 1]])
def test_one_feature_that_varies_is_enough(start):
    pool = pool_of(lists_of(["x", "a b c d e f g h i j k l"], [[0, 5], [1, 5]], [2]))
    assert pool_score(pool, condor(pool, start)) == pytest.approx(100)


def test_lists_without_a_choice_keep_their_weights():
    pool = pool_of(lists_of(["a", "b"], [[1, 2], [3, 4]], [1, 1]))
    assert condor(pool, [1, -3]).tolist() == [0.25, -0.75]
