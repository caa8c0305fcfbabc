import re

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasebeam.errors import InputError
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.formats.pharaoh import check_alignments
from phrasebeam.training.align import MAX_WORDS, align, align_both_ways
from phrasebeam.training.corpus import Corpus


def corpus_of(sources, targets):
    return Corpus.from_blocks(*(block_of(map(" ".join, side)) for side in (sources, targets)))


def link_set(alignments, pairs=None):
    return {
        (pair, *link) for pair in range(pairs or alignments.rows) for link in alignments.row(pair).tolist()
    }


def cipher(pairs, reorder):
    """A language, its word-for-word translation in another script and order, and their true links."""
    random = np.random.default_rng(0)
    sources, targets, links = [], [], set()
    for pair in range(pairs):
        words = random.choice(300, random.integers(3, 20), replace=False)
        order = reorder(np.arange(len(words)), random)
        sources.append([chr(0x4E00 + word) for word in words])
        targets.append([chr(0x6000 + word) for word in words[order]])
        links |= {(pair, source, target) for target, source in enumerate(order)}
    return corpus_of(sources, targets), links


@pytest.mark.parametrize(
    "reorder",
    [lambda order, _: order, lambda order, _: order[::-1], lambda order, random: random.permutation(order)],
    ids=["monotone", "reversed", "shuffled"],
)
def test_a_cipher_is_broken_whatever_the_word_order(reorder):
    corpus, expected = cipher(1000, reorder)
    assert len(link_set(align(corpus)) ^ expected) < 0.01 * len(expected)


def test_threads_do_not_change_the_result():
    corpus, _ = cipher(9000, lambda order, random: random.choice(order, len(order)))
    shares = []
    one, many = align(corpus, threads=1), align(corpus, threads=3, progress=shares.append)
    assert np.array_equal(one.values, many.values) and np.array_equal(one.offsets, many.offsets)
    assert shares == sorted(shares) and shares[-1] == 1


sentences = st.lists(
    st.sampled_from(["a", "A", "b", "<s>", "&amp;", "\u0301", "\u2028", "x" * 99]), max_size=30
)


@settings(max_examples=30)
@given(st.lists(st.tuples(sentences, sentences), max_size=5))
def test_each_direction_links_a_word_at_most_once_and_inside_its_pair(pairs):
    corpus = corpus_of([source for source, _ in pairs], [target for _, target in pairs])
    for alignments, side in zip(align_both_ways(corpus), (2, 1), strict=True):
        check_alignments(alignments, corpus.source, corpus.target)
        assert len({(link[0], link[side]) for link in link_set(alignments)}) == len(alignments.values)


def test_empty_and_overlong_pairs_get_no_links(caplog):
    longest = [str(number) for number in range(MAX_WORDS)]
    alignments = align(corpus_of([[], ["a"], [*longest, "a"], longest], [["a"], [], ["a"], longest]))
    assert alignments.tolist() == [[], [], [], [[position, position] for position in range(MAX_WORDS)]]
    assert "1 of them, the first on line 3" in caplog.text


def test_an_unknown_method_is_refused_before_any_work():
    with pytest.raises(InputError, match="choose from"):
        align(corpus_of(["a"], ["a"]), method="grow", progress=pytest.fail)


@pytest.mark.parametrize(("pairs", "limit"), [(1000, 0.15), (10_000, 0.095)])
def test_error_rate_on_hansards(shared, pairs, limit):
    folder = shared / "data/hansards-alignments"
    corpus = Corpus.read(folder / "corpus.en.xz", folder / "corpus.fr.xz").take(np.arange(pairs))
    gold = lines_of(read_block(folder / "gold"))
    sure, possible = set(), set()
    for pair, line in enumerate(gold):
        for english, kind, french in re.findall(r"(\d+)([-p])(\d+)", line):
            (sure if kind == "-" else possible).add((pair, int(english) - 1, int(french) - 1))
    found = link_set(align(corpus), len(gold))
    assert 1 - (len(found & sure) + len(found & (sure | possible))) / (len(found) + len(sure)) < limit


def test_letters_of_respelled_words_are_aligned(shared):
    old, new = (lines_of(read_block(shared / f"data/ridges-de/dev.{side}")) for side in ("old", "new"))
    alignments = align(corpus_of([*old, "vnndt", "ſchwartz"], [*new, "und", "schwarz"])).tolist()
    assert [0, 0] in alignments[-2] and [3, 2] in alignments[-2]
    assert [7, 6] in alignments[-1] and [5, 5] in alignments[-1]
    unchanged = [pair for pair in range(len(old)) if old[pair] == new[pair]]
    diagonal = [pair for pair in unchanged if alignments[pair] == [[at, at] for at in range(len(old[pair]))]]
    assert len(diagonal) > 0.99 * len(unchanged)


@pytest.fixture
def files(tmp_path):
    texts = {
        "fr": "la maison\n\nla fleur\nune maison\n",
        "en": "the house\n\nthe flower\na house\n",
        "forward": "0-0 0-1\n\n1-1\n\n",
        "reverse": "1-0 0-0\n\n1-1\n0-0\n",
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_command_aligns(cli, files):
    assert cli("align", "fr", "en", cwd=files).stdout == b"0-0 1-1\n\n0-0 1-1\n0-0 1-1\n"


def test_command_combines_the_users_directions(cli, files):
    options = ["--directions", "forward", "reverse", "--symmetrize", "union", "-o", "links"]
    cli("align", "fr", "en", *options, cwd=files)
    assert (files / "links").read_text() == "0-0 0-1 1-0\n\n1-1\n0-0\n"


def test_command_does_not_write_over_its_input(cli, files):
    assert b"one of the inputs" in cli("align", "fr", "en", "-o", "./en", cwd=files, status=1).stderr
    assert (files / "en").read_text().startswith("the house")
