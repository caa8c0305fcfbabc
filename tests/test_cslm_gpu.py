"""The CSLM's Triton kernels against plain torch: on a GPU if there is one, and else in the interpreter."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from plain_cslm import log_softmax, random_network, random_queries
from test_cslm import random_cslm, random_lm
from test_cslm_train import DEV, LM, SMALL, TRAIN
from test_gpu import DEVICE, HAS_GPU, on_either

from phrasebeam.kernels.gpu.cslm import TILINGS, GpuNetwork
from phrasebeam.ragged import Ragged
from phrasebeam.search import cslm_score
from phrasebeam.training.cslm.train import train_cslm

TOLERANCE = 0.02
MEAN_TOLERANCE = 0.003
LEAST_SHARED_MEMORY = 99 << 10
"""What a program may have on sm_86 and sm_89. sm_80 allows 163 KiB, and sm_90 227."""


@on_either
@pytest.mark.parametrize(
    ("context", "size", "units", "words", "shift"),
    [(3, 128, 500, 8192, 0), (1, 5, 3, 2, 200), (6, 130, 65, 300, -200), (2, 512, 64, 97, 0)],
)
def test_the_kernels_against_torch(scale, context, size, units, words, shift):
    network = random_network(1, rows=50, context=context, size=size, units=units, words=words)
    network.word_bias[:] += shift
    network.hidden_bias[:2] = 100, -100
    queries = random_queries(2, network, 131 * scale, 203 * scale)
    expected = log_softmax(network, queries.contexts)[queries.owners, queries.words]
    errors = np.abs(GpuNetwork(network, DEVICE).score(queries) - expected)
    assert errors.max() < TOLERANCE
    assert errors.mean() < MEAN_TOLERANCE


@on_either
def test_scorers_agree(scale, monkeypatch):
    cslm, random = random_cslm(random_lm(4), 3), np.random.default_rng(0)
    sentences = Ragged.from_lists(
        [random.integers(3, 15, length % 7).tolist() for length in range(9 * scale)]
    )
    expected = cslm_score.CslmScorer(cslm).score_components(sentences)
    monkeypatch.setattr(cslm_score, "open_network", GpuNetwork)
    monkeypatch.setattr(GpuNetwork, "batch_contexts", 16 * scale)
    found = cslm_score.CslmScorer(cslm, DEVICE).score_components(sentences)
    np.testing.assert_allclose(found, expected, atol=TOLERANCE, rtol=0)


@pytest.mark.gpu
@pytest.mark.skipif(not HAS_GPU, reason="no GPU")
def test_training_on_a_gpu_does_as_well(tmp_path):
    gpu, resumed, cpu = (
        train_cslm(LM, [(TRAIN, 1)], DEV, SMALL, device=device, checkpoints=folder)[1]["dev_perplexity"]
        for device, folder in [("cuda", tmp_path), ("cpu", tmp_path), ("cpu", None)]
    )
    assert gpu["mixture"] == pytest.approx(cpu["mixture"], rel=0.02)
    assert gpu["mixture"] == pytest.approx(resumed["mixture"], rel=0.002)


@pytest.mark.parametrize("capability", [80, 90])
def test_every_tiling_compiles_for_tensor_cores_without_spills(capability):
    command = [sys.executable, Path(__file__).with_name("compile_kernels.py"), str(capability), "cslm"]
    kernels = json.loads(subprocess.check_output(command, env=os.environ | {"TRITON_INTERPRET": "0"}))
    assert [bool(each["products"]) for each in kernels if each["name"] == "predict"] == [True] * len(TILINGS)
    assert [each for each in kernels if each["STACK"] or each["LOCAL"]] == []
    assert max(each["shared"] for each in kernels) <= LEAST_SHARED_MEMORY
