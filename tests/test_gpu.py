"""The Triton back end against the Numba one: on a GPU if there is one, and else in Triton's interpreter."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from random_models import random_matches, random_model
from test_search import USUAL, random_lines
from test_search_lattices import plf, random_lattice

from phrasebeam import InputError, Translator
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.inputs import LatticeText
from phrasebeam.kernels.cpu.backend import CpuBackend
from phrasebeam.kernels.interface import Beam
from phrasebeam.kernels.scoring import scoring_of
from phrasebeam.model.vocabulary import encode
from phrasebeam.search.decoder import Decoder
from phrasebeam.search.guided import known

HAS_GPU = torch.cuda.is_available()
if not HAS_GPU:
    os.environ["TRITON_INTERPRET"] = "1"
pytest.importorskip("triton")

from phrasebeam.kernels.gpu import replica  # noqa: E402
from phrasebeam.kernels.gpu.backend import GpuBackend  # noqa: E402
from phrasebeam.kernels.gpu.pool import Extent  # noqa: E402

DEVICE = "cuda:0" if HAS_GPU else "cpu"
needs_gpu = [pytest.mark.gpu, pytest.mark.skipif(not HAS_GPU, reason="no GPU")]
on_either = pytest.mark.parametrize(
    "scale",
    [pytest.param(100, marks=needs_gpu), pytest.param(1, marks=pytest.mark.skipif(HAS_GPU, reason="a GPU"))],
    ids=["gpu", "interpreter"],
)


def assert_same_graphs(model, lines, beam, keep_losers=True, backend=None):
    sentences = known(model, encode(model.vocabulary, block_of(lines)).sentences)
    assert_same_search(model, sentences, beam, keep_losers, backend)


def assert_same_search(model, sentences, beam, keep_losers, backend=None, scoring=None):
    job = sentences, scoring or scoring_of(model), beam, keep_losers
    found, expected = (backend or GpuBackend(model, DEVICE)).search(*job), CpuBackend(model).search(*job)
    np.testing.assert_array_equal(found.arcs.offsets, expected.arcs.offsets)
    np.testing.assert_array_equal(found.arcs.values, expected.arcs.values)
    np.testing.assert_array_equal(found.pruned, expected.pruned)


@on_either
@pytest.mark.parametrize(
    ("changes", "beam", "keep_losers"),
    [
        ({}, Beam(3, 12), True),
        ({"table_limit": 2}, Beam(1, 4), False),
        ({"coarse": True, "table_limit": 2}, Beam(3, 5), True),
        ({"lms": 2, "early": True}, Beam(4, 16), True),
        ({"lms": 0, "reordering": False, "distortion_limit": 0}, Beam(4, 16), False),
        ({"options": 90, "table_limit": 35, "longest": 1}, Beam(4, 16), True),
        (
            {"options": 40, "longest": 2, "table_limit": 2, "more_tables": [(1, 0), (35, 1)]},
            Beam(4, 16),
            True,
        ),
    ],
)
def test_random_models(scale, changes, beam, keep_losers):
    lines = ["a b c x a ? b", "", *random_lines(2 * scale, 6)]
    assert_same_graphs(random_model(7, **USUAL | changes).model, lines, beam, keep_losers)


@on_either
@pytest.mark.parametrize(("changes", "jump"), [({}, 4), ({"early": True, "distortion_limit": 2}, 9), ({}, 1)])
def test_lattices(scale, changes, jump):
    model, rng = random_model(7, **USUAL | changes).model.with_input_features(), random.Random(jump)
    texts = [plf(random_lattice(rng, nodes, jump)) for nodes in [10, 0, 3] * scale] + ["((('*EPS*',1,1),),)"]
    reader, decoder = LatticeText("plf", False), Decoder(model, CpuBackend(model), 1)
    lattices, _ = reader.read(reader.batch(texts, 0), decoder, None, 100)
    assert_same_search(model, lattices.matches, Beam(3, 12), True)


@on_either
@pytest.mark.parametrize("markup", ["exclusive", "inclusive"])
def test_markup(scale, markup, monkeypatch):
    monkeypatch.setattr(replica, "SPARE", Extent(1, 1, 1))
    model = random_model(7, **USUAL | {"table_limit": 2}).model
    backend, scoring = GpuBackend(model, DEVICE), scoring_of(model)
    for seed, lengths in enumerate([[3], [9, 7, 2, 0, 8] * scale, [6, 5]]):
        matches = random_matches(model, seed, lengths, markup=markup, drop_unknown=seed == 2)
        assert_same_search(model, matches, Beam(3, 12), True, backend, scoring)


@on_either
def test_a_beam_of_several_tiles(scale):
    assert_same_graphs(random_model(8, **USUAL).model, ["a b c x a"] * scale, Beam(140, 560))


@on_either
def test_the_whole_window(scale):
    model = random_model(9, **USUAL | {"distortion_limit": 63, "longest": 1}).model
    weights = model.weights.copy()
    weights[2] = -3  # distortion
    assert_same_graphs(replace(model, weights=weights), ["a b c " * 22] * scale, Beam(1, 4))


@on_either
def test_new_weights_kept_options_and_little_memory(scale):
    model = random_model(10, **USUAL | {"table_limit": 2}).model
    backend = GpuBackend(model, DEVICE)
    backend.group_bytes = 1
    for weights in model.weights, model.weights[::-1]:
        assert_same_graphs(
            replace(model, weights=weights), random_lines(3 * scale, 4, 1), Beam(2, 8), True, backend
        )
    assert_same_graphs(model, ["", ""], Beam(2, 8), True, backend)


@on_either
def test_a_full_gpu_gets_smaller_groups(scale, monkeypatch):
    def allocate_trail(sentences, words, *rest):
        asked.append(words)
        if words > room:
            raise torch.OutOfMemoryError
        return real(sentences, words, *rest)

    asked, room, real = [], 5, replica.allocate_trail
    monkeypatch.setattr(replica, "allocate_trail", allocate_trail)
    model = random_model(7, **USUAL).model
    assert_same_graphs(model, ["a b c", "b a", "c c a", "x"] * scale, Beam(2, 8))
    assert asked[0] == 9 * scale
    with pytest.raises(InputError, match="that one sentence needs"):
        assert_same_graphs(model, ["a b c a b c"], Beam(2, 8))


@pytest.mark.gpu
@pytest.mark.skipif(not HAS_GPU, reason="no GPU")
def test_a_gpu_that_is_really_full(moses_model, shared):
    def allow(megabytes):
        torch.cuda.empty_cache()
        allowed = torch.cuda.memory_reserved() + (megabytes << 20)
        torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])

    model, lines = moses_model("europarl"), lines_of(read_block(shared / "moses/europarl/test.tok.fr"))
    try:
        allow(20)
        with pytest.raises(InputError, match=r"the model needs 0\.[1-9]\d GiB on cuda:0"):
            GpuBackend(model, DEVICE)
        allow(1000)
        backend = GpuBackend(model, DEVICE)
        allow(100)
        assert_same_graphs(model, lines, Beam(32, 128), True, backend)
        assert backend.group_bytes < 100 << 20
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


@on_either
def test_threads_share_several_copies_whatever_their_weights_and_markup(scale):
    model = random_model(7, **USUAL | {"table_limit": 2}).model
    backend = GpuBackend(model, f"{DEVICE},{DEVICE}")
    scorings = [
        scoring_of(replace(model, weights=weights)) for weights in (model.weights, model.weights[::-1])
    ]

    def check(seed):
        matches = random_matches(model, seed, [4, 3] * scale)
        assert_same_search(model, matches, Beam(3, 12), True, backend, scorings[seed % 7 == 1])

    with ThreadPoolExecutor(12) as threads:
        assert len(list(threads.map(check, range(2 + scale)))) == 2 + scale


@on_either
@pytest.mark.parametrize("name", ["europarl", "irstlm"])
def test_real_models(scale, moses_model, shared, name):
    source = shared / "moses" / name / ("test.tok.fr" if name == "europarl" else "input.txt")
    assert_same_graphs(moses_model(name), lines_of(read_block(source))[: scale * scale], Beam(32, 128))


@pytest.mark.gpu
@pytest.mark.skipif(not HAS_GPU, reason="no GPU")
def test_translators_agree(moses_model, shared):
    lines = lines_of(read_block(shared / "moses/europarl/test.tok.fr"))
    gpu, cpu = (Translator(moses_model("europarl"), device=device) for device in ("cuda", "cpu"))
    assert gpu.translate(lines * 10) == cpu.translate(lines) * 10
    assert gpu.nbest(lines[:300], 1000).block == cpu.nbest(lines[:300], 1000).block
    lattices = lines_of(read_block(shared / "moses/fisher/input.plf"))
    gpu, cpu = (
        Translator(moses_model("fisher"), device=device, input_format="plf") for device in ("cuda", "cpu")
    )
    assert gpu.nbest(lattices, 100).block == cpu.nbest(lattices, 100).block


@pytest.mark.parametrize("capability", [80, 90])
def test_every_launch_compiles_without_spills(capability):
    script = Path(__file__).with_name("compile_kernels.py")
    environment = os.environ | {"TRITON_INTERPRET": "0"}
    kernels = json.loads(subprocess.check_output([sys.executable, script, str(capability)], env=environment))
    assert {"_walk_trie", "_draft", "_keep", "_rests", "_search"} < {k["name"] for k in kernels}
    assert [kernel for kernel in kernels if kernel["STACK"] or kernel["LOCAL"]] == []
