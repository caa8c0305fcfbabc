"""PLF and confusion networks, against Python's own parser."""

import ast
import json
import lzma
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_lattices import EPS, graphs_of, lattices, nested_of, sentences
from pytest import approx

from phrasebeam import InputError
from phrasebeam.formats import lattice_files
from phrasebeam.formats.lattice_files import batch_of, lattice_batches, parse_lattices, read_lattices
from phrasebeam.formats.lattice_graphs import Graphs
from phrasebeam.formats.lattice_words import respelled
from phrasebeam.formats.lattice_writing import format_cn, format_dot, format_plf
from phrasebeam.formats.lattices import Lattices

CLEAN = "((('a',0.5,1),('it\\'s',0.25,2),),(('é',1,1),),)"
NETWORKS = "a 0.75 *EPS* 0.25\n1 1\n\n\nb 1\n"


def parse(text, format="plf", **options):
    return parse_lattices(batch_of([text], format), format, **options)


@given(lattices(words=("a", "it's", '"', "\\", "(,)", "é\xa0\u200b", "<s>", EPS)))
def test_plf_is_read_and_written_with_the_same_paths(nested):
    read = graphs_of(nested).lattices()
    assert [sentences(one) for one in nested_of(read)] == [approx(sentences(one)) for one in nested]
    for first, limit in zip(read.offsets[:-1], read.offsets[1:], strict=True):
        sources = np.repeat(np.arange(read.words.rows), read.words.lengths)
        reached = (sources + read.jumps)[(first <= sources) & (sources < limit)]
        assert set(reached) == set(range(first + 1, limit + 1))


@pytest.mark.parametrize(
    "text",
    [
        """((("a", .5, 1), ("it's", 2.5e-1, 2)), (("é", 1.0, 1)))""",
        " ( (('a',0.5,1,),\t('it\\'s',0.25,2.0),),((u'\\xe9',1,1),),), ",
        CLEAN.replace("é", "\\xc3\\xa9"),
        json.dumps(ast.literal_eval(CLEAN)),
        "((('a',0.5,2),('it\\'s',0.25,3),),(),(('é',1,1),),)",
    ],
)
def test_spellings_of_one_lattice(text):
    assert format_plf(parse(text)).decode() == CLEAN + "\n"


@pytest.mark.parametrize("text", ["", "  ", "()"])
def test_empty_lattice(text):
    assert format_plf(parse(text)) == b"()\n"


def test_weights():
    assert parse("((('a',0,0.5,1),),)").scores.tolist() == [approx([-100, math.log(0.5)])]
    assert parse("((('a',-inf,3e-5,-2,1),),)", log_weights=True).scores.tolist() == [approx([-100, 3e-5, -2])]


def test_a_word_with_blanks_becomes_several():
    read = parse("((('new york\\ncity',0.5,1),(' ',0.25,1),),)")
    assert sentences(nested_of(read)[0]) == {("new", "york", "city"): 0.5, (): 0.25}


@pytest.mark.parametrize(
    ("format", "text", "cause"),
    [
        ("plf", "((('a',-0.5,1),),)", "--log-weights"),
        ("plf", "((('a',nan,1),),)", "not a number"),
        ("plf", "((('a',inf,1),),)", "too large"),
        ("plf", "((('a',1,0),),)", "cycle"),
        ("plf", "((('a',1,1),),(('a',1,-1),),)", "cycle"),
        ("plf", "((('a',1,2),),)", "past the end"),
        ("plf", "((('a',1,1e30),),)", "past the end"),
        ("plf", "((('a',1,1.5),),)", "whole number"),
        ("plf", "((('a',1,1),('b',1,2),),(),)", "node 1 .* dead end"),
        ("plf", "((('a',1),),)", "incomplete"),
        ("plf", "(((),),)", "incomplete"),
        ("plf", "((('a',1,1,1),),)", "must have 1"),
        ("plf", "((('a',1,1),)", "left open"),
        ("plf", "((('a\\", "left open"),
        ("plf", "()()", "character 3"),
        ("plf", "plain text", "character 1"),
        ("plf", f"{CLEAN}\r{CLEAN}", "CR alone"),
        ("cn", "a 0.5 b", "missing"),
        ("cn", "a b", "not a number"),
        ("cn", "a -1", "--log-weights"),
        ("cn", "a 1\rb 1", "CR alone"),
    ],
)
@pytest.mark.parametrize("size", [1, 1000])
def test_errors_name_the_line(tmp_path, monkeypatch, format, text, cause, size):
    monkeypatch.setattr(lattice_files, "BATCH_BYTES", size)
    (tmp_path / "in").write_text(f"{CLEAN if format == 'plf' else 'a 1'}\n\n{text}\n")
    with pytest.raises(InputError, match=f"in, line 3: .*{cause}"):
        read_lattices(tmp_path / "in", format)


@given(st.integers(0, len(CLEAN)), st.integers(0, 3), st.text("(),'\"\\ 1-.eaé", max_size=3))
def test_damaged_plf_loads_or_is_refused(place, removed, added):
    try:
        assert parse(CLEAN[:place] + added + CLEAN[place + removed :]).count == 1
    except InputError as error:
        assert error.line == 1


def test_each_blank_line_ends_a_network(tmp_path):
    (tmp_path / "in").write_text(NETWORKS)
    read = read_lattices(tmp_path / "in", "cn")
    assert [sentences(one) for one in nested_of(read)] == [
        {("a", "1"): 0.75, ("1",): 0.25},
        {(): 1},
        {("b",): 1},
    ]
    assert format_cn(read) == b"a 0.75 *EPS* 0.25\n1 1\n\n*EPS* 1\n\nb 1\n\n"
    assert nested_of(parse("1 0.5 0.25", "cn", score_count=2)) == [((("1", 0.5, 0.25, 1),),)]


@pytest.mark.parametrize(
    ("format", "text", "ends"),
    [
        ("plf", f"{CLEAN}\n\n{CLEAN}\n", [1, 2, 3]),
        ("cn", NETWORKS, [3, 4, 5]),
        ("slf", "# one\nN=1 L=0\nI=0\n\nNODES=2\nLINKS=1\nI=0\nI=1\nJ=0 S=0 E=1\n# over\n", [3, 9]),
    ],
)
def test_a_batch_comes_as_soon_as_it_is_whole(format, text, ends):
    read = []
    blocks = (read.append(line) or line for line in text.encode().splitlines(keepends=True))
    seen = [(len(read), one.line_of(0), one.lattices_before) for one in lattice_batches(blocks, format, 1000)]
    assert seen == [(end, [0, *ends][index] + 1, index) for index, end in enumerate(ends)]
    assert [one.count for one in lattice_batches([text.encode()], format, 1)] == [1] * len(ends)


def test_a_lattice_without_end_is_refused(monkeypatch):
    monkeypatch.setattr(lattice_files, "MAX_LATTICE_BYTES", 100)
    with pytest.raises(InputError, match="line 2: the lattice is larger"):
        list(lattice_batches([b"\n"] + [b"a 1\n"] * 100, "cn", 10))


@given(lattices(), lattices(words=("c", "d")))
def test_concatenate_and_take(first, second):
    parts = [graphs_of(nested).lattices() for nested in (first, second)]
    whole = Lattices.concatenate(parts)
    taken = whole.take(np.arange(whole.count)[::-1])
    assert nested_of(taken)[::-1] == nested_of(parts[0]) + nested_of(parts[1])


@given(lattices())
def test_tokenizing_splits_and_empties_arcs(nested):
    def step(block):
        return block.replace(b"a", b"x y z").replace(b"b", b"")

    result = nested_of(respelled(Graphs.of(graphs_of(nested).lattices()), step).lattices())
    for before, after in zip(nested, result, strict=True):
        expected = {}
        for words, mass in sentences(before).items():
            tokens = tuple(step(" ".join(words).encode()).decode().split())
            expected[tokens] = expected.get(tokens, 0) + mass
        assert sentences(after) == approx(expected)


def test_words_stay_text_in_graphviz():
    assert rb'0 -> 1 [label="\"]\\N&amp;lt;\n0.5"]' in format_dot(parse(r"""((('"]\\N&lt;',0.5,1),),)"""))


@pytest.mark.parametrize("name", ["data/fisher-es-en/test.plf.xz", "moses/tiny-lattice/input.plf"])
def test_real_lattices_keep_their_nodes_and_arcs(shared, name):
    logs = name.endswith(".xz")
    with (lzma.open if logs else open)(shared / name, "rt", encoding="utf-8") as file:
        nested = [ast.literal_eval(line.strip() or "()") for line in file]
    read = read_lattices(shared / name, "plf", log_weights=logs)
    words, weights, jumps = zip(*(arc for one in nested for node in one for arc in node), strict=True)
    assert np.diff(read.offsets).tolist() == list(map(len, nested))
    assert tuple(np.array(read.vocabulary.tolist())[read.words.values]) == words
    assert tuple(read.jumps) == jumps
    np.testing.assert_allclose(read.scores[:, 0], weights if logs else np.log(weights), rtol=1e-6)
