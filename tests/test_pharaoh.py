import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasebeam.errors import InputError
from phrasebeam.formats.pharaoh import MAX_POSITION, check_alignments, read_alignments, write_alignments
from phrasebeam.training.corpus import Corpus

positions = st.integers(0, 11) | st.integers(0, MAX_POSITION)


def text_of(rows):
    return "".join(" ".join(f"{source}-{target}" for source, target in row) + "\n" for row in rows)


@given(st.lists(st.lists(st.tuples(positions, positions))))
def test_links_come_back_sorted_and_distinct(tmp_path, rows):
    path = tmp_path / "links"
    path.write_text(text_of(rows))
    alignments = read_alignments(path)
    assert alignments.values.dtype == np.int16
    write_alignments(alignments, path)
    assert path.read_text() == text_of(sorted(set(row)) for row in rows)


@pytest.mark.parametrize(
    "token", ["1", "1-", "-1", "1-2-3", "1p2", "1-2,", "|||", "32768-0", "0-" + "9" * 30]
)
def test_a_bad_link_is_named_with_its_line(tmp_path, token):
    (tmp_path / "links").write_text(f"0-0\n\n1-1 {token}\n")
    with pytest.raises(InputError, match="is not a link") as error:
        read_alignments(tmp_path / "links")
    assert error.value.line == 3
    assert token in error.value.message


def test_lines_are_counted_across_blocks(tmp_path):
    path = tmp_path / "links"
    path.write_text("0-0 1-1\n" * 300_000)
    write_alignments(read_alignments(path), path)
    path.write_text(path.read_text() + "x\n")
    with pytest.raises(InputError, match="line 300001"):
        read_alignments(path)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0-0\n", "1 lines of links for 2 sentence pairs"),
        ("0-0\n0-2\n", "line 2: link 0-2 .* 3 source and 2 target words.* swapped"),
        ("1-1\n3-2\n", "line 1: .* count from 1"),
        ("0-0\n7-7\n", "line 2: .* same lines and tokens"),
    ],
)
def test_links_that_do_not_fit_the_corpus_get_a_cause(tmp_path, text, message):
    corpus = Corpus.from_blocks(b"a\na b c\n", b"x\nx y\n")
    (tmp_path / "links").write_text(text)
    with pytest.raises(InputError, match=message):
        check_alignments(read_alignments(tmp_path / "links"), corpus.source, corpus.target, "links")
