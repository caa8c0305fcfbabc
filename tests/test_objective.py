"""The compiled metrics against sacreBLEU and against plain definitions."""

import random
from collections import Counter

import numpy as np
import pytest
import sacrebleu
from hypothesis import given, settings
from hypothesis import strategies as st
from sacrebleu.metrics.lib_ter import translation_edit_rate

from phrasebeam.errors import InputError
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.tuning import objective
from phrasebeam.tuning.objective import Objective

ORACLES = {"bleu": sacrebleu.corpus_bleu, "chrf": sacrebleu.corpus_chrf, "ter": sacrebleu.corpus_ter}
PIECES = ["a ", "b ", "c ", "A", "é", "Σ", "0", "1", *".,-'( \t\r\xa0\u2028", "&amp;", "&quot;", "<skipped>"]

lines = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
corpora = st.integers(2, 4).flatmap(
    lambda versions: st.lists(st.tuples(*[lines] * versions), min_size=1, max_size=4)
)


def corpus_score(name, hypotheses, references, **options):
    metric = Objective(references, name, **options)
    return metric.score(metric.statistics(block_of(hypotheses)))


def levenshtein(words, reference):
    costs = list(range(len(reference) + 1))
    for word in words:
        above, costs = costs, [costs[0] + 1]
        for column, wanted in enumerate(reference):
            costs.append(min(above[column] + (word != wanted), above[column + 1] + 1, costs[-1] + 1))
    return costs[-1]


def bag_distance(words, reference):
    return max((Counter(words) - Counter(reference)).total(), (Counter(reference) - Counter(words)).total())


@pytest.mark.parametrize("name", ORACLES)
@given(corpora)
def test_scores_equal_sacrebleu(name, corpus):
    hypotheses, *references = map(list, zip(*corpus, strict=True))
    expected = ORACLES[name](hypotheses, references).score
    assert corpus_score(name, hypotheses, references) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("name", ORACLES)
def test_real_scores_with_four_references_equal_sacrebleu(shared, name):
    texts = [lines_of(read_block(shared / f"data/fisher-es-en/dev.en.{n}"))[:250] for n in range(4)]
    expected = ORACLES[name](texts[0], texts[1:]).score
    assert corpus_score(name, texts[0], texts[1:]) == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize(
    ("length", "reference_length", "vocabulary"),
    [(12, 12, 3), (30, 30, 4), (70, 66, 40), (20, 90, 30), (90, 20, 30), (2, 140, 9), (1, 60, 9), (60, 1, 9)],
)
def test_ter_keeps_sacrebleus_beam_and_limits(length, reference_length, vocabulary):
    draw = random.Random(length)
    for _ in range(3):
        reference = [f"w{draw.randrange(vocabulary)}" for _ in range(reference_length)]
        cut = draw.randrange(reference_length)
        turned = ((reference[cut:] + reference[:cut]) * length)[:length]
        words = [word if draw.random() < 0.8 else "other" for word in turned]
        statistics = Objective([" ".join(reference)], "ter").statistics(block_of([" ".join(words)]))
        assert tuple(statistics[0]) == translation_edit_rate(words, reference)


@pytest.mark.parametrize(("name", "distance"), [("wer", levenshtein), ("per", bag_distance)])
@settings(max_examples=60)
@given(st.lists(st.integers(0, 200), min_size=2, max_size=3), st.integers(1, 8), st.integers(0, 999))
def test_error_rates_take_the_closest_reference(name, distance, lengths, vocabulary, seed):
    draw = random.Random(seed)
    words, *references = [draw.choices("abcdefgh"[:vocabulary], k=length) for length in lengths]
    errors = min(distance(words, reference) for reference in references)
    expected = errors / np.mean(lengths[1:]) if any(references) else errors > 0
    result = corpus_score(name, [" ".join(words)], [[" ".join(reference)] for reference in references])
    assert result == pytest.approx(100 * expected)


@pytest.mark.parametrize("name", objective.METRICS)
def test_an_entry_is_measured_alike_in_any_list(name, monkeypatch):
    draw = random.Random(1)
    first, second, *systems = [
        ["".join(draw.choices(PIECES[:5], k=draw.randrange(20))) for _ in range(30)] for _ in range(5)
    ]
    metric = Objective([first, second], name)
    alone = np.stack([metric.statistics(block_of(system)) for system in systems], axis=1)
    kept = np.random.default_rng(0).random((30, 3)) < 0.5
    monkeypatch.setattr(objective, "BATCH_BYTES", 40)
    block = block_of(np.array(systems).T[kept])
    assert np.array_equal(
        metric.statistics(block, np.append(0, kept.sum(1).cumsum()), threads=3), alone[kept]
    )


def test_mistakes_are_named():
    with pytest.raises(InputError, match="choose from bleu"):
        Objective(["a"], "meteor")
    with pytest.raises(InputError, match="reference 2 has 1 lines but reference 1 has 2"):
        Objective([["a", "b"], ["a"]])
    with pytest.raises(InputError, match="1 sentences are translated but the references have 2"):
        Objective(["a", "b"]).statistics(b"a\n")
    with pytest.raises(InputError, match="offsets"):
        Objective(["a", "b"]).statistics(b"a\n", [0, 1, 5])
