"""The aligner's parts against plain references."""

import itertools
from collections import Counter

import numpy as np
import pytest

from phrasebeam.training import align_hmm, align_lexicon
from phrasebeam.training.align_counts import CERTAIN, LinkCounts
from phrasebeam.training.align_hmm import FAR, JUMPS_SHAPE, REACH, UNALIGNED
from phrasebeam.training.align_lexicon import SPELLING
from phrasebeam.training.align_words import LEVELS, START, STEM, WORD, sides_of
from phrasebeam.training.corpus import Corpus


def enumerate_paths(emissions, classes, jumps):
    """Posteriors and expected jumps, by weighing every alignment."""
    end = len(classes)
    posteriors, counts, total = np.zeros(emissions.shape), np.zeros(jumps.shape), 0
    for path in itertools.product([None, *range(1, end)], repeat=len(emissions) - 1):
        steps = [(step, position) for step, position in enumerate([*path, end]) if position]
        weight, shares, previous = float(UNALIGNED) ** path.count(None), np.zeros(jumps.shape), 0
        for step, position in steps:
            kind, ways = classes[previous], np.zeros(FAR + 1)
            ways[FAR] = jumps[kind, FAR] / end
            if abs(position - previous) <= REACH:
                ways[REACH + position - previous] = jumps[kind, REACH + position - previous]
            weight *= ways.sum() * emissions[step, position]
            shares[kind] += ways / ways.sum()
            previous = position
        for cell in steps:
            posteriors[cell] += weight
        counts += weight * shares
        total += weight
    return posteriors / total, counts / total


@pytest.mark.parametrize(("given_words", "emitted_words"), [(1, 1), (1, 5), (6, 3), (7, 3), (18, 2)])
def test_forward_backward_equals_enumeration(given_words, emitted_words):
    random = np.random.default_rng(given_words)
    given, jump_class = np.arange(given_words, dtype=np.int32), random.integers(1, 4, given_words, np.int32)
    jumps = random.dirichlet(np.ones(FAR + 1), JUMPS_SHAPE[0]).astype(np.float32)
    emissions = np.zeros((emitted_words + 1, align_hmm.padded_positions.py_func(given_words)), np.float32)
    emissions[:-1, 1 : given_words + 1] = random.lognormal(0, 2, (emitted_words, given_words))
    emissions[-1, given_words + 1] = 1

    counts = np.zeros_like(jumps)
    posteriors = align_hmm.posteriors(emissions, align_hmm.transitions_of(given, jump_class, jumps), counts)

    expected_posteriors, expected_counts = enumerate_paths(emissions, [START, *jump_class], jumps)
    np.testing.assert_allclose(posteriors, expected_posteriors, atol=1e-5)
    # Jumps from unlikely positions are not counted.
    assert (counts <= expected_counts + 1e-5).all()
    assert counts.sum() > 0.9 * expected_counts.sum()


def test_counts_equal_a_counter_after_growth_and_removal():
    random = np.random.default_rng(0)
    line = " ".join(f"{number:05}" for number in range(120)).encode() + b"\n"
    side, _ = sides_of(Corpus.from_blocks(line, line))
    batches = [random.integers(1, [121, 121, CERTAIN], (2000, 3), np.int32) for _ in range(3)]
    counts = LinkCounts(side.forms)
    counts.add(batches[0])
    counts.add(batches[1])
    counts.remove(batches[0])
    counts.add(batches[2])

    words = side.sentences.values
    evidence = align_lexicon.gather_evidence(counts.table.slots, words, words, side)
    for level in LEVELS:
        forms, expected = side.forms[level], Counter()
        for source, target, weight in np.concatenate(batches[1:]):
            expected[forms[source], forms[target]] += weight / CERTAIN
        links = np.array([[expected[forms[source], forms[target]] for source in words] for target in words])
        np.testing.assert_allclose(evidence[level], links**2 / (links + align_lexicon.DISCOUNT), rtol=1e-5)
        assert counts.table.totals[:, level].sum() == 2 * CERTAIN * expected.total()


def test_forms_ignore_case_and_escapes_and_stems_ignore_accents_and_endings():
    words = ["Élection", "e\u0301lection", "electoral", "l&apos;", "l'", "выборы", "выборах", "\u0301"]
    line = " ".join(words).encode() + b"\n"
    side, _ = sides_of(Corpus.from_blocks(line, line))

    def groups(level):
        forms = side.forms[level, 1:].tolist()
        return [forms.index(form) for form in forms]

    assert groups(WORD) == [0, 0, 2, 3, 3, 5, 6, 7]
    assert groups(STEM) == [0, 0, 0, 3, 3, 5, 5, 7]


def test_only_words_that_look_alike_get_a_bonus():
    corpus = Corpus.from_blocks("président 1999 voiture\n".encode(), b"President 1999 car\n")
    side, _ = sides_of(corpus)
    slots = LinkCounts(side.forms).table.slots
    evidence = align_lexicon.gather_evidence(slots, corpus.source.values, corpus.target.values, side)
    assert (evidence[SPELLING] > 1).tolist() == np.diag([True, True, False]).tolist()
