import gzip
import itertools
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasebeam import InputError
from phrasebeam.files import block_of, read_blocks
from phrasebeam.formats.arpa import read_arpa
from phrasebeam.model.ngram_build import build_lm
from phrasebeam.model.ngram_list import list_ngrams
from phrasebeam.training.lm.interpolate import interpolate, interpolate_files, train_parts
from phrasebeam.training.lm.perplexity import perplexity
from phrasebeam.training.lm.train import train_arpa, train_lm
from phrasebeam.training.lm.vocabulary import rank_words

PETS = b"the cat sat\nthe dog sat\na cat ran\n"
LAW = b"the house voted\nthe vote is closed\nthe house sat\n"


class PlainLM:
    """Backing off with dictionaries."""

    def __init__(self, ngrams):
        self.words = ngrams.words.tolist()
        self.predicted = [word for word in self.words if word != "<s>"]
        self.ngrams = {
            tuple(self.words[word] for word in words): (10.0 ** float(probability), 10.0 ** float(backoff))
            for section in ngrams.sections
            for words, probability, backoff in zip(*section, strict=True)
        }

    def probability(self, ngram):
        if ngram in self.ngrams:
            return self.ngrams[ngram][0]
        return self.ngrams.get(ngram[:-1], (0, 1))[1] * self.probability(ngram[1:])

    def among(self, words, ngram):
        own = tuple(word if word in self.words else "<unk>" for word in ngram)
        return self.probability(own) / (len(words) - len(self.words) + 1 if own[-1] == "<unk>" else 1)

    def assert_normalised(self):
        for context in [(), *self.ngrams]:
            total = sum(self.probability((*context, word)) for word in self.predicted)
            assert total == pytest.approx(1, abs=2e-5), context


@st.composite
def lms(draw):
    letters = draw(st.sampled_from(["aab", "aabbcd", "cdeef"]))
    lines = st.lists(st.lists(st.sampled_from(letters), min_size=1, max_size=6), min_size=1, max_size=10)
    order = draw(st.integers(1, 5))
    return train_lm(
        block_of(map(" ".join, draw(lines))),
        order=order,
        prune=sorted(draw(st.lists(st.integers(0, 1), max_size=order))),
        vocabulary=draw(st.none() | st.lists(st.sampled_from("abcx"), min_size=1, unique=True)),
    )


WEIGHTED = st.lists(st.tuples(lms(), st.integers(1, 9)), min_size=1, max_size=3)


@given(WEIGHTED)
def test_the_union_of_ngrams_has_the_weighted_sums(weighted):
    parts, weights = zip(*weighted, strict=True)
    merged = PlainLM(list_ngrams(interpolate(parts, weights=weights, keep_unknown=True).lm))
    parts = [PlainLM(list_ngrams(part)) for part in parts]
    assert set(merged.ngrams) == {ngram for part in parts for ngram in part.ngrams}
    for ngram in merged.ngrams:
        expected = np.average([part.among(merged.words, ngram) for part in parts], weights=weights)
        assert merged.probability(ngram) == pytest.approx(expected, rel=1e-4)
    merged.assert_normalised()


@given(WEIGHTED)
def test_by_default_unk_is_the_rarest_word_and_the_others_keep_their_proportions(weighted):
    parts, weights = zip(*weighted, strict=True)
    mixture = interpolate(parts, weights=weights)
    merged = PlainLM(list_ngrams(mixture.lm))
    merged.assert_normalised()
    PlainLM(mixture.tree.spelt_out()).assert_normalised()
    assert merged.probability(("<unk>",)) == min(merged.probability((word,)) for word in merged.predicted)
    exact = PlainLM(list_ngrams(interpolate(parts, weights=weights, keep_unknown=True).lm))
    known = sorted((ngram for ngram in exact.ngrams if "<unk>" not in ngram), key=lambda ngram: ngram[:-1])
    assert set(merged.ngrams) == {*known, ("<unk>",)}
    for _, group in itertools.groupby(known, lambda ngram: ngram[:-1]):
        ratios = [merged.probability(one) / exact.probability(one) for one in group if one != ("<s>",)]
        assert max(ratios) == pytest.approx(min(ratios), rel=1e-4)


def test_a_closed_vocabulary_does_not_make_unknown_words_attractive():
    text = block_of(["Mr Known spoke", *(f"Mr name{number} spoke" for number in range(50))])
    (closed,) = train_parts([text], order=3, vocabulary=["Mr", "Known", "spoke"])

    def preference(lm):
        known, unknown = (perplexity(lm, b"Mr %s spoke" % name) for name in (b"Known", b"Other"))
        return known.log10_probability - unknown.log10_probability

    assert preference(closed) < 0 < preference(interpolate([closed]).lm)


def test_one_open_lm_comes_out_as_it_went_in():
    lm = train_lm(PETS + LAW, order=3)
    before, after = (PlainLM(list_ngrams(one)).ngrams for one in (lm, interpolate([lm]).lm))
    assert list(after) == list(before)
    assert np.allclose(list(after.values()), list(before.values()), rtol=1e-4)


def test_fitted_weights_beat_all_others():
    parts, dev = train_parts([iter([PETS]), LAW], order=2), b"the cat sat\nthe house ran far\na dog sat\n"
    fitted = interpolate(parts, dev).perplexities
    grid = [interpolate(parts, dev, weights=[share, 20 - share]).perplexities.linear for share in range(21)]
    assert fitted.linear <= min(grid) + 1e-6
    assert fitted.parts == pytest.approx([grid[-1], grid[0]])
    assert fitted.parts == pytest.approx([perplexity(part, dev).without_unknown for part in parts])
    assert fitted.unknown_rate == 0.1


def test_foreign_arpa_files_are_normalised(tmp_path):
    """No <unk>, a likely <s>, a missing context, a missing suffix, and too much mass."""
    (tmp_path / "odd").write_text(
        "\\data\\\nngram 1=4\nngram 2=3\nngram 3=2\n"
        "\\1-grams:\n-0.8 <s> -0.2\n-0.5 </s>\n-0.4 cat -0.1\n-0.6 owl\n"
        "\\2-grams:\n-1 <s> <s>\n-0.1 <s> cat -0.3\n-0.1 <s> owl\n"
        "\\3-grams:\n-0.2 <s> cat owl\n-0.3 owl cat </s>\n\\end\\\n"
    )
    (tmp_path / "pets").write_bytes(PETS)
    for weights in [1, 1], [1, 0]:
        interpolate_files(tmp_path / "odd", tmp_path / "out", texts=tmp_path / "pets", weights=weights)
        PlainLM(read_arpa(tmp_path / "out")).assert_normalised()


def test_kenlm_reads_the_mixture_of_real_text(shared, tmp_path):
    kenlm = pytest.importorskip("kenlm")
    for name, folder, order in ("talks", "ted-en-fr", 3), ("parliament", "europarl-fr-en", 4):
        train_arpa(shared / "data" / folder / "dev.fr", tmp_path / name, order=order)
    files, dev = [tmp_path / "talks", tmp_path / "parliament"], shared / "data/ted-en-fr/test.fr"
    mixture = interpolate_files(files, tmp_path / "mixed", dev=dev)
    assert mixture.perplexities.merged < min(mixture.perplexities.parts)
    assert mixture.perplexities.merged == pytest.approx(mixture.perplexities.linear, rel=0.05)

    merged, *parts = (kenlm.Model(str(file)) for file in [tmp_path / "mixed", *files])
    lines = b"".join(read_blocks(dev)).splitlines()
    total = perplexity(mixture.lm, read_blocks(dev)).log10_probability
    assert sum(map(merged.score, lines)) == pytest.approx(total, rel=1e-5)
    listed = 0
    for line in lines[:300]:
        scores = zip(*(model.full_scores(line) for model in [merged, *parts]), strict=True)
        for (score, length, _), *own in scores:
            if length == 4 and not any(unknown for _, _, unknown in own):
                expected = np.dot(mixture.weights, [10**one for one, _, _ in own])
                assert score == pytest.approx(math.log10(expected), abs=1e-4)
                listed += 1
    assert listed > 10


@given(st.lists(st.text("abcdefg", min_size=1), min_size=1, max_size=3), st.text("abcdxy"))
def test_words_are_ranked_by_the_best_mixture_of_unigrams(texts, dev):
    dev += texts[0][0]
    ranking = rank_words([" ".join(text).encode() for text in texts], " ".join(dev).encode())
    assert sorted(ranking.words) == sorted(set("".join(texts)))

    def mixed(weights, word):
        return np.dot(weights, [Counter(text)[word] / len(text) for text in texts])

    def likelihood(weights):
        return sum(math.log(mixed(weights, word)) for word in dev if word in ranking.words)

    assert np.all(np.diff([mixed(ranking.weights, word) for word in ranking.words]) < 1e-9)
    for weights in np.random.default_rng(0).dirichlet(np.ones(len(texts)), 10):
        assert likelihood(weights) < likelihood(ranking.weights) + 1e-2
    for size, rate in ranking.unknown_rates(2).items():
        assert rate == pytest.approx(np.mean([word not in ranking.top(size) for word in dev]))


def test_the_commands_select_a_vocabulary_and_mix_on_it(cli, tmp_path):
    (tmp_path / "pets.gz").write_bytes(gzip.compress(b"\xef\xbb\xbf" + PETS.replace(b"\n", b"\r\n")))
    (tmp_path / "law").write_bytes(LAW)
    (tmp_path / "dev").write_bytes(b"the cat sat\n\na cat purred")
    report = cli("lm", "vocabulary", "law", "pets.gz", "--dev=dev", "--size=3", "-o", "words", cwd=tmp_path)
    assert sorted((tmp_path / "words").read_text().split()) == ["cat", "sat", "the"]
    assert b"33.33%  chosen" in report.stdout
    options = "--text=law", "--text=pets.gz", "--dev=dev", "--vocabulary=words", "--order=2"
    result = cli("lm", "interpolate", *options, cwd=tmp_path)
    assert b"the merged LM" in result.stderr
    (tmp_path / "mixed").write_bytes(result.stdout)
    assert build_lm(read_arpa(tmp_path / "mixed")).counts[0] == 6
    assert b"0.7,0.3" in cli("lm", "interpolate", "mixed", "--weights=half", cwd=tmp_path, status=2).stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "give --dev"),
        ({"texts": []}, "nothing to mix"),
        ({"weights": [1]}, "1 weight.* for 2"),
        ({"weights": [2, -1]}, "0 or more"),
        ({"weights": [1, math.nan]}, "0 or more"),
        ({"dev": "blank"}, "blank: there is no text"),
        ({"dev": "greek"}, "the dev text has no word"),
        ({"dev": "old"}, "one of the inputs"),
        ({"lms": "pets", "texts": []}, "not an ARPA file"),
        ({"lms": "pets", "texts": [], "order": 3}, "only on --text"),
    ],
)
def test_mistakes_are_named_and_nothing_is_lost(tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    for name, text in {"pets": PETS, "blank": b" \n", "greek": "γάτα\n".encode(), "old": LAW}.items():
        (tmp_path / name).write_bytes(text)
    with pytest.raises(InputError, match=message):
        interpolate_files(**{"lms": [], "output": "old", "texts": ["pets", "pets"]} | options)
    assert (tmp_path / "old").read_bytes() == LAW
