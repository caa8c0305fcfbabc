import gzip

import numpy as np
import pytest

from phrasebeam.errors import InputError
from phrasebeam.strings import join
from phrasebeam.training.corpus import Corpus


def test_sides_share_one_vocabulary_that_starts_with_the_empty_word():
    corpus = Corpus.from_blocks(b"le  chat <s>\n\nParis\n", b"the cat\nno\nParis\n")
    assert corpus.words.tolist() == ["", "le", "chat", "<s>", "Paris", "the", "cat", "no"]
    assert corpus.source.tolist() == [[1, 2, 3], [], [4]]
    assert corpus.target.tolist() == [[5, 6], [7], [4]]
    assert corpus.take(np.array([2, 0])).target.tolist() == [[4], [5, 6]]


def test_files_are_read_as_users_save_them(tmp_path):
    (tmp_path / "fr.gz").write_bytes(gzip.compress("\ufeffun été\r\ndeux\r\n".encode()))
    (tmp_path / "en").write_bytes(b"one\rsummer\ntwo")
    corpus = Corpus.read(tmp_path / "fr.gz", str(tmp_path / "en"))
    assert join(corpus.words.strings, corpus.source).decode() == "un été\ndeux\n"
    assert join(corpus.words.strings, corpus.target) == b"one summer\ntwo\n"


def test_empty_files_are_an_empty_corpus(tmp_path):
    (tmp_path / "empty").touch()
    assert Corpus.read(tmp_path / "empty", tmp_path / "empty").pairs == 0


def test_unequal_sides_are_refused_with_both_counts():
    with pytest.raises(InputError, match="source has 2 lines but the target has 1"):
        Corpus.from_blocks(b"a\nb\n", b"a\n")
