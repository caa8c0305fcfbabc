import gzip

import pytest
from moses_files import ARPA, ngrams_of

from phrasebeam.errors import InputError
from phrasebeam.formats.arpa import read_arpa, write_arpa


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "lm.arpa").write_bytes(text if isinstance(text, bytes) else text.encode())
        return ngrams_of(read_arpa(tmp_path / "lm.arpa"))

    return read


def test_reads_every_field(read):
    ngrams = read(ARPA)
    assert len(ngrams) == 9
    assert (ngrams["<s>"], ngrams["sky"], ngrams["blue house"]) == ((-99, -0.5), (-1.5, 0), (-0.25, 0))


@pytest.mark.parametrize(
    "text",
    [
        "Made by some toolkit\n\\notes\\\nngram 1=2\n\n" + ARPA,
        "\ufeff" + ARPA.replace("\n", "\r\n"),
        ARPA.replace("\t", "  ").replace("\n", " \n "),
        ARPA.replace("\n\n", "\n").rstrip(),
        ARPA.replace("\n", "\n\n"),
        ARPA.replace("ngram 1=", "ngram  1=     "),
        ARPA.replace("<unk>", "<UNK>"),
        ARPA.replace("-0.125", "-1.25E-01"),
        gzip.compress(ARPA.encode()),
    ],
    ids=["preamble", "windows", "spaces", "tight", "loose", "padded counts", "UNK", "exponent", "gzip"],
)
def test_other_layouts_read_the_same(read, text):
    assert read(text) == read(ARPA)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("ngram 2=3", "ngram 2=4", "line 18: there are 3 2-grams, but the header says 4"),
        ("ngram 2=3", "ngram 3=3", "line 3: expected `ngram 2=COUNT`"),
        ("ngram 1=6\nngram 2=3", "", "line 4: expected `ngram 1=COUNT`"),
        ("\\2-grams:", "\\3-grams:", r"line 13: expected \\2-grams:"),
        ("ngram 2=3\n", "", r"line 12: expected \\end"),
        ("blue house", "red house", "line 15: 'red' is not among the 1-grams"),
        ("blue house", "blue", "line 15: expected a log probability, 2 word"),
        ("blue house", "blue house sky", "line 15: .* not 'sky'"),
        ("-1.25", "-1,25", "line 10: .* not '-1,25'"),
        ("-1.25", "nan", "line 10: .* not 'nan'"),
        ("\\data\\", "data", "not an ARPA file"),
        ("\\data\\", "iARPA\n\\data\\", "intermediate format"),
    ],
)
def test_faults_name_their_line(read, old, new, message):
    with pytest.raises(InputError, match=f"lm.arpa.* {message}"):
        read(ARPA.replace(old, new))


def test_every_truncation_is_refused(read):
    for size in range(len(ARPA) - 1):
        with pytest.raises(InputError, match=r"lm\.arpa"):
            read(ARPA[:size])


def test_line_numbers_run_on_across_blocks(read):
    words = "".join(f"-5\tword{number}\n" for number in range(100_000))
    with pytest.raises(InputError, match="line 100015: 'red'"):
        read(
            ARPA.replace("1=6", "1=100006").replace("-1.5", words + "-1.5").replace("blue house", "red house")
        )


@pytest.mark.parametrize(
    ("start", "name"),
    [(b"mmap lm http", "KenLM binary"), (b"blmt 3 10", "IRSTLM binary"), (b"SRILM_BINARY_NGRAM", "SRILM")],
)
def test_binaries_are_named(read, start, name):
    with pytest.raises(InputError, match=name):
        read(start + b"\n\0\xff\xfe")


def test_writes_words_of_any_length(read, tmp_path):
    lines = "".join(f"-{length}.5\t{'é' * length}\n" for length in [*range(1, 20), 200_000])
    text = f"\\data\\\nngram 1=20\n\n\\1-grams:\n{lines}\n\\end\\\n"
    read(text)
    write_arpa(read_arpa(tmp_path / "lm.arpa"), tmp_path / "copy.arpa")
    assert (tmp_path / "copy.arpa").read_bytes() == text.encode()


def test_sections_outgrow_their_first_room(read, monkeypatch):
    expected = read(ARPA)
    monkeypatch.setattr("phrasebeam.formats.arpa._TRUSTED_ROWS", 1)
    monkeypatch.setattr("phrasebeam.formats.arpa._BLOCK_BYTES", 16)
    assert read(ARPA) == expected


def test_writes_what_it_read(shared, tmp_path):
    ngrams = read_arpa(shared / "moses/lmplz/order4-prune-0-0-1-1.arpa.gz")
    write_arpa(ngrams, tmp_path / "copy.arpa.gz")
    assert ngrams_of(read_arpa(tmp_path / "copy.arpa.gz")) == ngrams_of(ngrams)
