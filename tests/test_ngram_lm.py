import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moses_files import ARPA

from phrasebeam.formats.arpa import read_arpa, write_arpa
from phrasebeam.formats.ngrams import Ngrams, Section
from phrasebeam.model.ngram import BEGIN, BUCKET_KEYS, END, MARKERS, NO_KEY, UNKNOWN
from phrasebeam.model.ngram_build import build_lm
from phrasebeam.model.ngram_list import list_ngrams
from phrasebeam.model.ngram_score import score_sentences, score_words
from phrasebeam.ragged import Ragged
from phrasebeam.strings import StringTable, split

WORDS = (*MARKERS, "a", "b")
WORD = st.sampled_from([3, 4, 3, 4, UNKNOWN, BEGIN, END])
WEIGHTS = st.tuples(st.floats(-4, 0, width=32), st.just(0.0) | st.floats(-2, 1, width=32))


@st.composite
def sparse_lms(draw):
    """Maps n-grams to their weights. Contexts and suffixes are often missing."""
    table = draw(st.dictionaries(st.lists(WORD, min_size=2, max_size=10).map(tuple), WEIGHTS, max_size=12))
    table |= draw(st.dictionaries(st.lists(WORD, min_size=2, max_size=3).map(tuple), WEIGHTS, max_size=12))
    return table | {(word,): draw(WEIGHTS) for word in range(len(WORDS))}


def as_ngrams(table):
    sections = []
    for order in range(1, max(map(len, table)) + 1):
        ngrams = [ngram for ngram in table if len(ngram) == order]
        weights = np.array([table[ngram] for ngram in ngrams], np.float32).reshape(-1, 2)
        sections.append(Section(np.array(ngrams, np.int32).reshape(-1, order), *weights.T.copy()))
    return Ngrams(StringTable.of(WORDS), tuple(sections))


def plain_scores(table, sentence):
    """Each word's log10 probability, by the definition of backing off."""

    def probability(context, word):
        if (*context, word) in table:
            return table[*context, word][0]
        return table.get(context, (0, 0))[1] + probability(context[1:], word)

    words, reach = (BEGIN, *sentence, END), max(map(len, table)) - 1
    return [probability(words[max(end - reach, 0) : end], words[end]) for end in range(1, len(words))]


def encoded(lm, lines):
    tokens = split("".join(f"{line}\n" for line in lines).encode())
    return Ragged(np.maximum(lm.words.find(tokens.text, tokens.starts, tokens.ends), UNKNOWN), tokens.lines)


def log10_scores(lm, *lines):
    return (score_words(lm, encoded(lm, lines)).values / math.log(10)).tolist()


def assert_equals_kenlm(path, lines):
    oracle = pytest.importorskip("kenlm").Model(str(path))
    expected = [score for line in lines for score, _, _ in oracle.full_scores(line)]
    np.testing.assert_allclose(log10_scores(build_lm(read_arpa(path)), *lines), expected, atol=2e-5)


@pytest.fixture
def lm_of(tmp_path):
    def lm_of(text):
        (tmp_path / "lm.arpa").write_text(text)
        return build_lm(read_arpa(tmp_path / "lm.arpa"))

    return lm_of


@given(sparse_lms(), st.lists(st.lists(WORD, max_size=12), max_size=5))
def test_scores_follow_the_definition_also_after_listing(table, sentences):
    sentences += [[*ngram, *ngram[::-1]] for ngram in table]
    expected = [np.array(plain_scores(table, sentence)) * math.log(10) for sentence in sentences]
    built, batch = build_lm(as_ngrams(table)), Ragged.from_lists(sentences)
    listed = list_ngrams(built)
    # Backing off can give an added context a probability above 1, which a list cannot keep.
    proper = all((section.probabilities <= 0).all() for section in listed.sections)
    for lm in (built, build_lm(listed)) if proper else (built,):
        np.testing.assert_allclose(score_words(lm, batch).values, np.concatenate(expected), atol=1e-4)
        np.testing.assert_allclose(score_sentences(lm, batch), list(map(sum, expected)), atol=1e-3)


@given(sparse_lms())
def test_only_contexts_that_matter_are_states(table):
    order = max(map(len, table))
    matter = {ngram for ngram, (_, backoff) in table.items() if backoff and len(ngram) < order}
    matter |= {ngram[:size] for ngram in table for size in range(len(ngram))}
    assert len(build_lm(as_ngrams(table)).automaton.backoffs) == len(matter)


@pytest.mark.parametrize(
    "name", ["small/europarl.lm", "irstlm/mini.irstlm.en.3g.lm", "lmplz/order4-prune-0-0-1-1.arpa.gz"]
)
def test_real_lms_score_as_in_kenlm(shared, tmp_path, name):
    ngrams = read_arpa(shared / "moses" / name)
    lines = (shared / "moses/europarl/test.tok.en").read_text().splitlines()[:300]
    lines += [" ".join(ngrams.words[word] for word in row) for row in ngrams.sections[-1].words[:500]]
    assert_equals_kenlm(shared / "moses" / name, lines)
    write_arpa(list_ngrams(build_lm(ngrams)), tmp_path / "listed.arpa")
    assert_equals_kenlm(tmp_path / "listed.arpa", lines)


@pytest.mark.parametrize(
    "text",
    [
        ARPA.replace("1=6", "1=5").replace("-2\t<unk>\n", ""),
        ARPA.replace("1=6", "1=7").replace("-1.5\tsky", "-1.5\tsky\n-3\t<UNK>"),
        ARPA.replace("<unk>", "<unk>\t-0.5").replace("<s> blue", "<unk> blue"),
        ARPA.replace("2=3", "2=4").replace("blue house", "blue house\n-3\tblue house"),
        ARPA.replace("2=3", "2=4\nngram 3=1").replace(
            "\n\\end", "-1\tsky sky\n\\3-grams:\n-0.1\t<s> blue sky\n\\end"
        ),
    ],
    ids=["no unk", "two unks", "unk as context", "repeated", "missing suffix"],
)
def test_odd_lms_score_as_in_kenlm(tmp_path, text):
    (tmp_path / "lm.arpa").write_text(text)
    assert_equals_kenlm(tmp_path / "lm.arpa", ["blue sky", "red blue house", "house blue sky red", ""])


def test_odd_weights_become_finite_and_probabilities_at_most_one(lm_of):
    text = (
        ARPA.replace("-0.5\t<s> blue", "1e-4\t<s> blue\t-7")
        .replace("-1.5", "-inf")
        .replace("\t-0.125", "\t-inf")
    )
    assert log10_scores(lm_of(text), "blue sky") == pytest.approx([0, -198, -1])


def test_a_missing_end_marker_is_unknown(lm_of):
    assert log10_scores(
        lm_of("\\data\\\nngram 1=2\n\\1-grams:\n-1 a -3\n-2 <unk>\n\\end\\"), "a"
    ) == pytest.approx([-1, -2])


def test_buckets_are_half_full_cache_lines(shared):
    buckets = build_lm(read_arpa(shared / "moses/small/europarl.lm")).automaton.buckets
    assert buckets.ctypes.data % 64 == 0
    assert (buckets[:, :BUCKET_KEYS] != NO_KEY).mean() == pytest.approx(0.5, abs=0.01)
