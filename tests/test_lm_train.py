import gzip
import logging
import math
from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moses_files import ngrams_of

from phrasebeam import InputError
from phrasebeam.files import block_of, read_blocks
from phrasebeam.formats.arpa import read_arpa
from phrasebeam.model.ngram import BEGIN, END, MARKERS
from phrasebeam.model.ngram_list import list_ngrams
from phrasebeam.model.ngram_score import score_words
from phrasebeam.ragged import Ragged
from phrasebeam.training.lm.train import estimate_lm, train_arpa, train_lm

SENTENCES = st.lists(
    st.lists(st.sampled_from("aaaabbbccdefg"), min_size=1, max_size=12), min_size=1, max_size=30
)
VOCABULARIES = st.none() | st.lists(st.sampled_from("abcdxy"), min_size=1, unique=True)
TEXT = b"the cat sat\nthe dog sat\na cat ran\n"


@st.composite
def settings(draw):
    order = draw(st.integers(1, 12))
    prune = sorted(draw(st.lists(st.integers(0, 2), max_size=order)))
    return {"order": order, "prune": prune, "vocabulary": draw(VOCABULARIES)}


def plain_discounts(counts):
    tally = Counter(counts)
    if tally[1] and tally[2] and tally[3]:
        share = tally[1] / (tally[1] + 2 * tally[2])
        discounts = [count - (count + 1) * share * tally[count + 1] / tally[count] for count in (1, 2, 3)]
        if min(discounts) > 1e-9:
            return [0, *discounts]
    return [0, 0.5, 1, 1.5]


def plain_lm(sentences, order, prune, vocabulary):
    """Interpolated modified Kneser-Ney with dictionaries, in the form of `ngrams_of`."""
    words = [*MARKERS, *(vocabulary or dict.fromkeys(word for line in sentences for word in line))]
    seen = Counter({(word,): 0 for word in words})
    for line in sentences:
        line = ("<s>", *(word if word in words else "<unk>" for word in line), "</s>")
        seen.update(line[i : i + n] for n in range(1, order + 1) for i in range(len(line) - n + 1))
    adjusted = {**seen, **Counter(ngram[1:] for ngram in seen if len(ngram) > 1), ("<s>",): 0}
    thresholds = [0, *prune, *[max(prune, default=0)] * order]
    kept = {ngram for ngram in seen if seen[ngram] > thresholds[len(ngram)]}
    kept |= {(word,) for word in (*MARKERS, *(vocabulary or ()))}

    probabilities, backoffs = {(): 1 / (sum(len(ngram) == 1 for ngram in kept) - 1)}, {}
    last = ()
    for length in range(1, order + 1):
        ngrams = [ngram for ngram in seen if len(ngram) == length]
        longer = [ngram for ngram in ngrams if ngram[1:] == last]
        last = max(longer, key=lambda ngram: words.index(ngram[0]), default=None)
        discounts = plain_discounts((seen if ngram == last else adjusted)[ngram] for ngram in ngrams)
        own = {
            ngram: (ngram in kept) * (adjusted[ngram] - discounts[min(adjusted[ngram], 3)])
            for ngram in ngrams
        }
        by_context = defaultdict(list)
        for ngram in ngrams:
            by_context[ngram[:-1]].append(ngram)
        for context, group in by_context.items():
            total = sum(adjusted[ngram] for ngram in group)
            backoffs[context] = 1 - sum(own[ngram] for ngram in group) / total
            for ngram in group:
                probabilities[ngram] = own[ngram] / total + backoffs[context] * probabilities[ngram[1:]]
    probabilities["<s>",] = 1
    return {" ".join(n): (math.log10(probabilities[n]), math.log10(backoffs.get(n, 1))) for n in kept}


def estimated(text, **options):
    return estimate_lm(text, **options).spelt_out()


def assert_same(ngrams, expected):
    found = ngrams_of(ngrams)
    assert found.keys() == expected.keys()
    np.testing.assert_allclose([found[ngram] for ngram in expected], list(expected.values()), atol=5e-6)


@given(SENTENCES, settings())
def test_equals_the_plain_reference(sentences, settings):
    text, expected = block_of(map(" ".join, sentences)), plain_lm(sentences, **settings)
    assert_same(estimated(text, **settings), expected)
    assert_same(list_ngrams(train_lm(text.splitlines(keepends=True), **settings)), expected)


@given(SENTENCES, settings())
def test_every_distribution_sums_to_one(sentences, settings):
    lm = train_lm(block_of(map(" ".join, sentences)), **settings)
    ngrams = [ngram for section in list_ngrams(lm).sections for ngram in section.words.tolist()]
    contexts = [[word for word in ngram if word != BEGIN] for ngram in ngrams if END not in ngram]
    words = [word for word in range(len(lm.words)) if word != BEGIN]
    # A second END leads from the start of the sentence to the empty context.
    starts = [start + context for context in contexts for start in ([], [END])]
    scores = score_words(lm, Ragged.from_lists([[*start, word] for start in starts for word in words]))
    sums = np.exp(scores.values[scores.offsets[1:] - 2]).reshape(-1, len(words)).sum(axis=1)
    np.testing.assert_allclose(sums, 1, atol=1e-5)


@pytest.mark.parametrize(("name", "prune"), [("order4", ()), ("order4-prune-0-0-1-1", (0, 0, 1))])
def test_equals_lmplz(shared, name, prune):
    folder = shared / "moses/lmplz"
    ngrams = estimated(read_blocks(folder / "corpus.en", 50_000), prune=prune)
    assert_same(ngrams, ngrams_of(read_arpa(folder / f"{name}.arpa.gz")))


def test_a_tiny_corpus_gets_the_standard_discounts(caplog):
    with caplog.at_level(logging.INFO):
        weights = ngrams_of(estimated(b"a\n", order=2))
    unigram = 0.5 / 2 + 0.5 / 3
    assert 10 ** np.array(weights["a"]) == pytest.approx([unigram, 0.5])
    assert 10 ** weights["<s> a"][0] == pytest.approx(0.5 + 0.5 * unigram)
    assert "Order 1, 2: using the standard discounts" in caplog.text


def test_markers_in_the_text_are_words(tmp_path):
    (tmp_path / "text").write_text("<s> a </s>\n<unk>\t<UNK> <s> <s> x<s> <s>x \\end\\\n")
    train_arpa(tmp_path / "text", tmp_path / "lm.arpa", order=3)
    lines = ["&lt;s&gt; a &lt;/s&gt;", "&lt;unk&gt; &lt;UNK&gt; &lt;s&gt; &lt;s&gt; x<s> <s>x \\end\\"]
    assert_same(read_arpa(tmp_path / "lm.arpa"), plain_lm([line.split() for line in lines], 3, [], None))
    oracle = pytest.importorskip("kenlm").Model(str(tmp_path / "lm.arpa"))
    assert not any(unknown for line in lines for _, _, unknown in oracle.full_scores(line))


def test_empty_lines_are_left_out_and_counted(caplog):
    with caplog.at_level(logging.INFO):
        ngrams = estimated([b"\n \t\n", b"", TEXT.replace(b"\n", b"\n\n").rstrip()])
    assert_same(ngrams, ngrams_of(estimated(TEXT)))
    assert "Left out 4 empty" in caplog.text


def test_a_vocabulary_may_list_the_markers_and_repeat_words():
    lm = train_lm(TEXT, vocabulary=["</s>", "cat", "<UNK>", "", "zebra", "<s>", "cat"], prune=[5])
    assert lm.words.tolist() == [*MARKERS, "cat", "zebra"]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (b"\n \n", {}, "no text"),
        ([], {}, "no text"),
        (TEXT, {"order": 0}, "from 1 to 100"),
        (TEXT, {"order": 10**12}, "from 1 to 100"),
        (TEXT, {"prune": [1, 0]}, "never decrease"),
        (TEXT, {"prune": [-1]}, "0 or more"),
        (TEXT, {"order": 2, "prune": [0, 0, 1]}, "3 pruning thresholds for 2"),
        (TEXT, {"vocabulary": []}, "vocabulary is empty"),
    ],
)
def test_bad_input_is_refused(text, options, message):
    with pytest.raises(InputError, match=message):
        train_lm(text, **options)


def test_the_command_joins_files_as_users_save_them(cli, tmp_path):
    (tmp_path / "one.gz").write_bytes(gzip.compress(b"the cat sat\nthe dog sat"))
    (tmp_path / "two").write_bytes(b"\xef\xbb\xbfa cat ran\r\n\r\n")
    (tmp_path / "words").write_bytes(b"\xef\xbb\xbfthe\r\ncat sat\r\nzebra")
    options = "--order", 3, "--prune", "0, 0,1", "--vocabulary", "words"
    result = cli("lm", "train", "one.gz", "two", "-o", "lm.arpa.gz", *options, cwd=tmp_path)
    assert b"Left out 1 empty" in result.stderr
    sentences = [line.split() for line in TEXT.decode().splitlines()]
    expected = plain_lm(sentences, 3, [0, 0, 1], ["the", "cat", "sat", "zebra"])
    assert_same(read_arpa(tmp_path / "lm.arpa.gz"), expected)
    piped = cli("lm", "train", *options, input=TEXT, cwd=tmp_path).stdout
    assert piped == gzip.decompress((tmp_path / "lm.arpa.gz").read_bytes())


@pytest.mark.parametrize("prune", [["0", "0", "1"], ["0.5"]])
def test_the_command_explains_pruning(cli, prune):
    assert b"commas" in cli("lm", "train", "--prune", *prune, input=TEXT, status=2).stderr


def test_cr_is_a_blank_but_a_file_of_cr_lines_is_refused(tmp_path):
    text = tmp_path / "text"
    text.write_bytes(TEXT.replace(b" ", b"\r"))
    train_arpa(text, tmp_path / "lm.arpa")
    assert_same(read_arpa(tmp_path / "lm.arpa"), ngrams_of(estimated(TEXT)))
    text.write_bytes(TEXT.replace(b"\n", b"\r"))
    with pytest.raises(InputError, match="text, line 1: lines end with CR"):
        train_arpa(text, tmp_path / "lm.arpa")


def test_no_input_is_replaced(tmp_path):
    text, words = tmp_path / "text", tmp_path / "words"
    for path in text, words:
        path.write_bytes(TEXT)
    for output in text, words:
        with pytest.raises(InputError, match="one of the inputs"):
            train_arpa([text], output, vocabulary=words)
        assert output.read_bytes() == TEXT
