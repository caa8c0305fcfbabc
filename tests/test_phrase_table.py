import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moses_files import PHRASES, REORDERING, logs, walk

from phrasebeam.errors import InputError
from phrasebeam.formats.phrase_pairs import PhrasePairs
from phrasebeam.formats.phrase_table import read_phrase_table, read_reordering_table
from phrasebeam.model.phrases_build import build_table
from phrasebeam.model.phrases_list import list_pairs
from phrasebeam.ragged import Ragged
from phrasebeam.strings import StringTable

WORDS = 6
SOURCES = st.lists(st.lists(st.integers(1, WORDS - 2), min_size=1, max_size=4), max_size=30)


@pytest.fixture
def read(tmp_path):
    """Gives the rows as (source, target, scores, reordering, links)."""

    def read(phrases, reordering=None, scores=2):
        vocabulary = StringTable.of([""])
        (tmp_path / "phrases").write_bytes(phrases.encode())
        pairs = read_phrase_table(tmp_path / "phrases", vocabulary, scores)
        if reordering is not None:
            (tmp_path / "reordering").write_bytes(reordering.encode())
            pairs = pairs._replace(
                reordering=read_reordering_table(tmp_path / "reordering", vocabulary, pairs)
            )
        words = vocabulary.tolist()
        sides = ([" ".join(words[word] for word in row) for row in side.tolist()] for side in pairs[:2])
        return list(zip(*sides, *(column.tolist() for column in pairs[2:]), strict=True))

    return read


def numbered_pairs(sources):
    """Every column of a pair shows its row."""
    rows = np.arange(len(sources))
    links = Ragged.from_lengths(np.repeat(rows, 2 * (rows % 2)).astype(np.uint8).reshape(-1, 2), rows % 2)
    column = rows.astype(np.float32).reshape(-1, 1)
    targets = Ragged.from_lists([[row] * (row % 3) for row in rows])
    return PhrasePairs(Ragged.from_lists(sources), targets, column, np.tile(-column, 6), links)


def rows_of(pairs):
    return list(zip(*(column.tolist() for column in pairs), strict=True))


def test_reads_every_field(read):
    rows = read(PHRASES, REORDERING)
    reordering = logs(0.2, 0.6, 0.2, 0.6, 0.2, 0.2)
    assert rows[1] == ("maison bleue", "blue house", logs(1, 0.125), reordering, [[0, 1], [1, 0]])
    assert [row[1] for row in rows] == ["summer", "blue house", "house", "home"]


@pytest.mark.parametrize("count", [1, 4, 5, 40])
@pytest.mark.parametrize("tail", ["", " |||", " ||| ||| 1 1", " ||| ||| ||| dom_a 1 ||| {{Tree [x]}}"])
def test_any_number_of_scores_and_optional_columns(read, count, tail):
    assert read(f"a ||| b |||{' 0.5' * count}{tail}", scores=count) == [("a", "b", logs(0.5) * count, [], [])]


def test_odd_entries(read):
    rows = read("| a|b ||| |||| [X] ||| 0 1e-60\n\n ||| lost ||| 1 1\nde ||| ||| 1 1\r\nde\t|||\t||| 1 1")
    assert [row[:3] for row in rows] == [("| a|b", "|||| [X]", [-100, -100]), *[("de", "", [0, 0])] * 2]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a ||| b", "expected `source"),
        ("a ||| b |||", "expected 2 scores but found 0"),
        ("a ||| b ||| 1 1 1", "expected 2 scores but found 3"),
        ("a ||| b ||| 1 -0.5", "not '-0.5'"),
        ("a ||| b ||| 0,5 1", "not '0,5'"),
        ("a ||| b ||| 1 inf", "not 'inf'"),
        ("a ||| b ||| 1 1 ||| 0-", "not '0-'"),
        ("a ||| b ||| 1 1 ||| 0-1", "not '0-1'"),
        ("a ||| b ||| 1 1 ||| 4 3", "not '4'"),
        (f"a |||{' b' * 300} ||| 1 1 ||| 0-256", "not '0-256'"),
    ],
)
def test_faults_name_their_line(read, line, message):
    with pytest.raises(InputError, match=f"phrases, line 6: .*{message}"):
        read(f"{PHRASES}\n{line}")


def test_a_cut_inside_a_number_is_noticed(read):
    with pytest.raises(InputError, match=r"phrases, line 4: .*cut short"):
        read(PHRASES[: PHRASES.index("e-07")])
    with pytest.raises(InputError, match=r"reordering: .*cut short"):
        read(PHRASES, REORDERING[: REORDERING.index(".6\n")])
    assert read(PHRASES.rstrip(), REORDERING.rstrip()) == read(PHRASES, REORDERING)
    assert len(read(PHRASES + "added ||| later ||| 1 1\n", REORDERING)) == 5


def test_cr_as_a_line_end_is_refused(read):
    with pytest.raises(InputError, match="CR alone"):
        read(PHRASES.replace("\n", "\r"))


def test_an_empty_table_is_refused(read):
    with pytest.raises(InputError, match="phrases: the phrase table is empty"):
        read("\n")


def test_reordering_entries_are_matched_by_their_words(read, caplog):
    lines = REORDERING.splitlines(keepends=True)
    extra = "maison ||| castle ||| 1 1 1 1 1 1\nmaison ||| bleue blue house ||| 1 1 1 1 1 1\n"
    clean = read(PHRASES, REORDERING)
    assert read(PHRASES, "".join(lines[::-1]) + extra) == clean
    assert read(PHRASES * 2, REORDERING) == clean * 2
    assert not caplog.text
    assert read(PHRASES, REORDERING + extra) == clean
    assert "cut short?" in caplog.text
    assert [row[3] for row in read(PHRASES, lines[0] + lines[2])] == [
        clean[0][3],
        [0] * 6,
        clean[2][3],
        [0] * 6,
    ]
    assert "lacks 2 of 4" in caplog.text
    with pytest.raises(InputError, match="reordering: none of"):
        read(PHRASES, extra)


def test_reordering_may_fall_out_of_step_in_a_later_block(read):
    numbers = range(1, 30_000)
    phrases = "".join(f"s{number} ||| t ||| 1 1\n" for number in numbers)
    lines = [f"s{number} ||| t ||| {number}{' 0.5000' * 5}\n" for number in numbers]
    rows = read(phrases, "".join(lines[:-9] + lines[:-10:-1]))
    assert [row[3][0] for row in rows] == logs(*numbers)
    with pytest.raises(InputError, match="line 30000"):
        read(phrases, "".join(lines) + "s1 ||| t")


@given(SOURCES)
def test_the_trie_holds_each_phrase_with_its_options_in_order(sources):
    pairs, expected = numbered_pairs(sources), {}
    for source, *rest in rows_of(pairs):
        expected.setdefault(tuple(source), []).append(tuple(rest))
    table = build_table(pairs, WORDS)
    assert walk(table) == expected
    assert table.longest == max(map(len, sources), default=1)
    assert table.words[:WORDS].tolist() == list(range(WORDS))
    longer = {source[:size] for source in expected for size in range(2, len(source) + 1)}
    assert len(table.words) == WORDS + len(longer)
    for siblings in np.split(table.words, table.children):
        assert (np.diff(siblings) > 0).all()


@given(SOURCES, st.permutations(range(WORDS)))
def test_listing_sorts_by_source_and_is_stable(sources, ranks):
    pairs = numbered_pairs(sources)
    listed = [
        row for batch in list_pairs(build_table(pairs, WORDS), np.array(ranks)) for row in rows_of(batch)
    ]
    assert listed == sorted(rows_of(pairs), key=lambda row: [ranks[word] for word in (*row[0], 0)])
