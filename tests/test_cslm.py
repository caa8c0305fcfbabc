"""Scoring with a CSLM, against sums over the whole vocabulary and plain torch."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st
from plain_cslm import log_softmax, random_network, random_queries
from threadpoolctl import threadpool_info, threadpool_limits

from phrasebeam.errors import InputError
from phrasebeam.files import block_of
from phrasebeam.formats.tensors import TensorFile, write_tensors
from phrasebeam.kernels.cpu import cslm as cpu_cslm
from phrasebeam.kernels.cpu.cslm import CpuNetwork
from phrasebeam.model import cslm_windows
from phrasebeam.model.cslm import Cslm, cslm_tensors, read_cslm
from phrasebeam.model.cslm_mass import short_list_masses
from phrasebeam.model.ngram import BEGIN, END, UNKNOWN
from phrasebeam.model.ngram_score import score_words
from phrasebeam.ragged import Ragged
from phrasebeam.search.cslm_score import CslmScorer
from phrasebeam.training.lm.train import train_lm

TOLERANCE = 1e-4
WORDS, LISTED = 15, 8


def random_lm(order, seed=0, prune=()):
    random = np.random.default_rng(seed)
    lines = [" ".join(map(str, random.zipf(1.4, random.integers(1, 9)) % 12)) for _ in range(300)]
    lm = train_lm(block_of(lines), order=order, prune=prune)
    assert len(lm.words) == WORDS
    return lm


def random_cslm(lm, context, weights=(0.5, 0.2, 0.3)):
    rows = np.random.default_rng(0).permutation(WORDS).astype(np.int32)
    for word, row in (END, 0), (UNKNOWN, WORDS - 1), (BEGIN, WORDS - 2):
        rows[rows == row], rows[word] = rows[word], row
    networks = tuple(
        random_network(size, rows=WORDS, context=context, size=size, units=9, words=LISTED) for size in (4, 7)
    )
    return Cslm(lm, networks, np.float32(weights), rows, short_list_masses(lm, rows < LISTED))


def continuations(history):
    """A sentence for each word that can follow the history, those words, and where their scores will be."""
    words = [word for word in range(WORDS) if word != BEGIN]
    sentences = Ragged.from_lists([history if word == END else [*history, word] for word in words])
    return sentences, np.array(words), sentences.offsets[:-1] + np.arange(len(words)) + len(history)


def plain_score(cslm, sentence):
    total = 0.0
    for length, word in enumerate([*sentence, END]):
        sentences, words, places = continuations(sentence[:length])
        backoff = np.exp(score_words(cslm.lm, sentences).values[places])
        probabilities = np.full(len(cslm.weights), backoff[words == word][0])
        if cslm.rows[word] < LISTED:
            context = cslm.rows[([BEGIN] * cslm.context + sentence[:length])[-cslm.context :]]
            shares = [log_softmax(network, context[None])[0, cslm.rows[word]] for network in cslm.networks]
            probabilities[:-1] = np.exp(shares) * backoff[cslm.rows[words] < LISTED].sum()
        total += np.log(cslm.weights @ probabilities)
    return total


histories = st.lists(st.sampled_from([UNKNOWN, *range(END + 1, WORDS)]), max_size=7)


@pytest.fixture(
    scope="module", params=[(4, 3, ()), (4, 1, (0, 1)), (3, 6, ()), (1, 2, ())], ids=str
)  # the LM's order, the networks' context, and pruning
def cslm(request):
    order, context, prune = request.param
    return random_cslm(random_lm(order, prune=prune), context)


@hypothesis_settings(max_examples=25)
@given(history=histories)
def test_each_distribution_sums_to_one(cslm, history):
    sentences, _, places = continuations(history)
    components = CslmScorer(cslm).score_components(sentences)
    np.testing.assert_allclose(np.exp(components[:, places]).sum(axis=1), 1, atol=1e-5)


@hypothesis_settings(max_examples=15)
@given(sentences=st.lists(histories, max_size=4))
def test_scores_follow_the_definition(cslm, sentences):
    found = CslmScorer(cslm).score_sentences(Ragged.from_lists(sentences))
    np.testing.assert_allclose(found, [plain_score(cslm, each) for each in sentences], atol=TOLERANCE)


def test_a_component_may_have_no_weight():
    cslm = random_cslm(random_lm(3), 2, weights=(0, 1, 0))
    found = CslmScorer(cslm).score_sentences(Ragged.from_lists([[3, 4, 5]]))
    assert found[0] == pytest.approx(plain_score(cslm, [3, 4, 5]), abs=TOLERANCE)


def test_each_context_runs_once_whatever_the_parts_and_threads(cslm, monkeypatch):
    random = np.random.default_rng(1)
    lists = [random.integers(3, 7, random.integers(9)).tolist() for _ in range(60)] * 3
    sentences = Ragged.from_lists(lists)
    expected, seen, score = CslmScorer(cslm).score_sentences(sentences), [], CpuNetwork.score

    def recording(self, queries):
        seen.extend((id(self), *context) for context in queries.contexts.tolist())
        return score(self, queries)

    monkeypatch.setattr(cslm_windows, "PART_TOKENS", 5)
    monkeypatch.setattr(CpuNetwork, "batch_contexts", 3)
    monkeypatch.setattr(CpuNetwork, "score", recording)
    scorer = CslmScorer(cslm, threads=3)
    np.testing.assert_allclose(scorer.score_sentences(sentences), expected, atol=TOLERANCE)
    assert len(seen) == len(set(seen)) > 0
    for callers_limit in nullcontext, lambda: threadpool_limits(2, "blas"):
        with callers_limit(), ThreadPoolExecutor(4) as pool:
            before = threadpool_info()
            for found in pool.map(scorer.score_sentences, [sentences] * 4):
                np.testing.assert_allclose(found, expected, atol=TOLERANCE)
            assert threadpool_info() == before


def test_blas_has_one_thread_whichever_thread_scores(monkeypatch):
    def recording(self, predictions):
        seen.update(
            pool["num_threads"] for pool in cpu_cslm._one_blas_thread._pools.select(user_api="blas").info()
        )
        return normalisers(self, predictions)

    seen, normalisers = set(), CpuNetwork._normalisers
    monkeypatch.setattr(CpuNetwork, "_normalisers", recording)
    network = random_network(1, rows=50, context=2, size=5, units=3, words=4)
    backend, queries = CpuNetwork(network), random_queries(2, network, 5, 5)
    backend.score(queries)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(backend.score, queries).result()
    assert seen == {1}


@pytest.mark.parametrize(("size", "units", "words"), [(128, 500, 8192), (5, 3, 2), (70, 65, 1031)])
@pytest.mark.parametrize("shift", [0, -200, 200])
def test_the_cpu_against_torch(size, units, words, shift):
    network = random_network(1, rows=50, context=3, size=size, units=units, words=words)
    network.word_bias[:] += shift
    network.word_bias[0] -= 120  # Its probability underflows.
    queries = random_queries(2, network, 37, 200)
    expected = log_softmax(network, queries.contexts)[queries.owners, queries.words]
    np.testing.assert_allclose(CpuNetwork(network).score(queries), expected, atol=TOLERANCE, rtol=0)


def test_scoring_on_the_cpu_leaves_torch_alone():
    script = (
        "import sys, phrasebeam.model.cslm_score, phrasebeam.kernels.cpu.cslm; print('torch' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"False"


def stored(tensors, folder):
    write_tensors(tensors, folder / "cslm.safetensors")
    return TensorFile(folder / "cslm.safetensors")


def test_a_stored_cslm_scores_the_same(cslm, tmp_path):
    sentences = Ragged.from_lists([[3, 9, 4, 0, 5], []])
    loaded = read_cslm(stored(cslm_tensors(cslm), tmp_path), cslm.lm)
    np.testing.assert_array_equal(*(CslmScorer(each).score_sentences(sentences) for each in (loaded, cslm)))


@pytest.mark.parametrize("other", [{"order": 4}, {"order": 3, "seed": 1}, {"order": 3, "prune": (0, 0, 1)}])
def test_another_lm_is_refused(other, tmp_path):
    file = stored(cslm_tensors(random_cslm(random_lm(3), 2)), tmp_path)
    with pytest.raises(InputError, match=r"cslm.safetensors: .* another back-off LM"):
        read_cslm(file, random_lm(**other))


def test_tensors_that_do_not_fit_are_refused(tmp_path):
    cslm = random_cslm(random_lm(3), 2)
    tensors = cslm_tensors(cslm)
    unlike = replace(cslm, networks=(cslm.networks[0], random_cslm(cslm.lm, 3).networks[1]))
    for damaged in [cslm_tensors(unlike), *(tensors | {name: each[:-1]} for name, each in tensors.items())]:
        with pytest.raises(InputError):
            read_cslm(stored(damaged, tmp_path), cslm.lm)
