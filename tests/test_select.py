import gzip
import math
import os
from collections import Counter

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from phrasebeam import InputError
from phrasebeam.files import read_block
from phrasebeam.ragged import Ragged
from phrasebeam.training.corpus import Corpus
from phrasebeam.training.lm.perplexity import perplexity
from phrasebeam.training.lm.train import train_lm
from phrasebeam.training.select.domain import ORDER, cross_entropy_differences, domain_differences
from phrasebeam.training.select.files import filter_files
from phrasebeam.training.select.ibm1 import ITERATIONS, NULL_SHARE, PRIOR_LINKS, held_out_ratios
from phrasebeam.training.select.lexical import lexical_costs
from phrasebeam.training.select.pairs import MISALIGNED, OFF_DOMAIN, UNSCORED, select_pairs

SENTENCE = st.lists(st.integers(0, 7), min_size=1, max_size=6)
LANGS = {"source_lang": "es", "target_lang": "en"}


def lines_of(path):
    return read_block(path).splitlines(keepends=True)


@pytest.fixture
def demo():
    return [lines_of(ROOT / "models/demo" / name) for name in ("train.es", "train.en")]


@pytest.fixture
def files(demo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, lines in zip(("es", "en"), demo, strict=True):
        (tmp_path / name).write_bytes(b"".join(lines))
    return tmp_path


def plain_ratios(pairs):
    """IBM-1 with dictionaries, and a new table for each pair from the links of the others."""
    tokens = Counter(word for _, emitted in pairs for word in emitted)
    frequency = {word: count / tokens.total() for word, count in tokens.items()}

    def probability(table, given, word):
        return NULL_SHARE * frequency[word] + (1 - NULL_SHARE) * np.mean([table(one, word) for one in given])

    def estimate(table, some_pairs, prior):
        links, totals = Counter(), Counter()
        for given_words, emitted in some_pairs:
            for word in emitted:
                whole = probability(table, given_words, word) if table else 1
                for one in given_words:
                    share = (1 - NULL_SHARE) / len(given_words) * (table(one, word) if table else 1) / whole
                    links[one, word] += share
                    totals[one] += share
        return lambda one, word: (links[one, word] + prior * frequency[word]) / (totals[one] + prior)

    table = None
    for _ in range(ITERATIONS):
        table = estimate(table, pairs, 0)
    for number, (given_words, emitted) in enumerate(pairs):
        others = estimate(table, pairs[:number] + pairs[number + 1 :], PRIOR_LINKS)
        yield from (probability(others, given_words, word) / frequency[word] for word in emitted)


@given(st.lists(st.tuples(SENTENCE, SENTENCE), min_size=1, max_size=8))
def test_ibm1_equals_the_plain_one(pairs):
    sides = map(Ragged.from_lists, zip(*pairs, strict=True))
    assert held_out_ratios(*sides, 8) == pytest.approx(list(plain_ratios(pairs)), rel=1e-4)


def test_a_pair_is_no_evidence_for_itself(demo):
    source, target = b"".join(demo[0]) + b"qwa qwe qwi\n", b"".join(demo[1]) + b"zxa zxe\n"
    costs = lexical_costs(Corpus.from_blocks(source, target), threads=1)
    assert costs[-1] == 0
    assert np.array_equal(costs, lexical_costs(Corpus.from_blocks(source, target), threads=2))


def test_misaligned_europarl_pairs_are_caught(shared, tmp_path):
    source, target = (lines_of(shared / f"data/europarl-fr-en/train.{lang}.xz") for lang in ("fr", "en"))
    partners = np.arange(8000)
    partners[1000:1400] += 1
    partners[3000::20] = np.roll(partners[3000::20], 7)
    (tmp_path / "fr").write_bytes(b"".join(source[: len(partners)]))
    (tmp_path / "en").write_bytes(b"".join(target[line] for line in partners))
    corpus, output = (tmp_path / "fr", tmp_path / "en"), (tmp_path / "out.fr", tmp_path / "out.en")
    selection = filter_files(corpus, output, source_lang="fr", target_lang="en", threads=1)
    kept, good = np.isin(np.arange(8000), selection.kept), partners == np.arange(8000)
    assert kept[good].mean() > 0.98
    assert kept[~good].mean() < 0.12


def test_the_difference_is_that_of_two_lms_and_no_line_is_scored_by_its_own():
    inside, lines = b"a b a\nb a c\nd c\n", [b"a b x\n", b"c c d\n"]
    inside_lm, *own = (
        train_lm(text, order=ORDER, vocabulary=list("abcd"))
        for text in (inside.replace(b"d", b"x"), *(line.replace(b"d", b"x") for line in lines))
    )
    expected = [
        math.log(perplexity(inside_lm, text).with_unknown / perplexity(other, text).with_unknown)
        for text, other in zip((line.replace(b"d", b"x") for line in lines), own[::-1], strict=True)
    ]
    assert cross_entropy_differences(inside, [*lines, b"\n"]) == pytest.approx([*expected, np.inf])
    assert cross_entropy_differences(inside, b"a\n").tolist() == [0]


def test_talks_are_found_in_parliament(shared):
    def text(name, lang):
        return read_block(shared / "data" / f"{name}.{lang}")

    sides = (text("europarl-fr-en/dev", lang) + text("ted-en-fr/dev", lang) for lang in ("fr", "en"))
    corpus, inside = Corpus.from_blocks(*sides), [text("ted-en-fr/test", lang) for lang in ("fr", "en")]
    selection = select_pairs(corpus, in_domain_source=inside[0], in_domain_target=inside[1], keep=0.2)
    assert len(selection.kept) == round(0.2 * corpus.pairs)
    assert np.mean(selection.kept >= 2000) > 0.8
    assert selection.costs[selection.kept].max() <= 0
    each = domain_differences(corpus, inside[0], None), domain_differences(corpus, None, inside[1])
    assert selection.differences == pytest.approx(sum(each))
    by_limit = select_pairs(corpus, in_domain_target=inside[1])
    assert np.array_equal(by_limit.kept, np.flatnonzero((each[1] <= 0) & (by_limit.costs <= 0)))
    assert len(by_limit.kept) + by_limit.dropped[OFF_DOMAIN] + by_limit.dropped[MISALIGNED] == corpus.pairs


def test_shares_and_limits(demo):
    corpus = Corpus.from_blocks(*map(b"".join, demo))
    assert len(select_pairs(corpus, keep=1).kept) == corpus.pairs
    half = select_pairs(corpus, keep=0.5)
    assert len(half.kept) == corpus.pairs // 2
    assert half.costs[half.kept].max() <= np.delete(half.costs, half.kept).min()
    assert np.array_equal(select_pairs(corpus, max_cost=-1).kept, np.flatnonzero(half.costs <= -1))


def test_a_tiny_corpus_loses_only_what_cannot_be_scored(demo, caplog):
    source, target = b"".join(demo[0][:20]) + b"\n" + b"y " * 1001 + b"\n", b"".join(demo[1][:22])
    selection = select_pairs(Corpus.from_blocks(source, target))
    assert selection.kept.tolist() == list(range(20))
    assert selection.dropped[UNSCORED] == 2
    assert "200 pairs or more" in caplog.text


def test_the_command_writes_the_users_own_lines_and_scores(cli, demo, files):
    demo[0][0] = "  «%s»\t<s> &amp;\r|||\u2028 \n".encode() % demo[0][0].strip().upper()
    demo[1][5] = b" \n"
    (files / "es.gz").write_bytes(gzip.compress(b"\xef\xbb\xbf" + b"".join(demo[0])))
    (files / "en").write_bytes(b"".join(demo[1]).replace(b"\n", b"\r\n").rstrip())
    options = "--source-lang=es", "--target-lang=en", "--keep=1", "--scores=scores", "--threads=1"
    result = cli("corpus", "filter", "es.gz", "en", "-o", "out.es.xz", "out.en", *options)
    assert b"Kept 1,217 of 1,218 pairs; left out 1 empty or too long." in result.stderr
    for name, lines in zip(("out.es.xz", "out.en"), demo, strict=True):
        assert read_block(name) == b"".join(lines[:5] + lines[6:])
    assert np.loadtxt("scores")[5].tolist() == [0, np.inf]
    assert np.loadtxt("scores")[:, 0].sum() == 1217


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"keep": 80}, InputError, "0.8 for 80%"),
        ({"max_cost": math.nan}, InputError, "must be numbers"),
        ({"max_cost": -50}, InputError, "no pair is left"),
        ({"max_difference": 0}, InputError, "needs --in-domain"),
        ({"target_lang": None}, InputError, "--target-lang"),
        ({"in_domain_target": "blank"}, InputError, "blank: there is no text"),
        ({"corpus": ("es", "blank")}, InputError, "1,218 lines but blank has 1"),
        ({"corpus": ("blank", "blank")}, InputError, "no pair is left"),
        ({"scores": "en"}, InputError, "one of the inputs"),
        ({"output": ("old", "old")}, InputError, "two results"),
        ({"output": ("old", "nowhere/new")}, FileNotFoundError, "nowhere/new"),
        pytest.param(
            {"output": ("/dev/full", "old"), "keep": 0.01},
            OSError,
            "No space",
            marks=pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full"),
        ),
    ],
)
def test_a_failure_replaces_no_file(files, options, error, message):
    (files / "blank").write_text("\n")
    (files / "old").write_text("precious\n")
    with pytest.raises(error, match=message):
        filter_files(**{"corpus": ("es", "en"), "output": ("old", "new"), **LANGS} | options)
    assert sorted(file.name for file in files.iterdir()) == ["blank", "en", "es", "old"]
    assert (files / "old").read_text() == "precious\n"
