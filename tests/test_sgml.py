from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasebeam.errors import InputError
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.formats.sgml import format_translations, matched, open_source, read_segments

SOURCE = """<srcset setid="s" srclang="es">
<doc docid="a" genre="news"><p>
<seg id="1">Uno & dos &lt; tres</seg>
<seg id="2">Cuatro</seg>
</p></doc>
<doc docid="b"><seg id="1">Cinco</seg></doc>
</srcset>
"""
LINES = ["Uno & dos < tres", "Cuatro", "Cinco"]


@pytest.fixture
def read(tmp_path):
    def read(text, name="set.sgm"):
        (tmp_path / name).write_bytes(text.encode())
        return read_segments(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "text",
    [
        SOURCE,
        "\ufeff\n" + SOURCE.replace("\n", "\r\n"),
        SOURCE.replace("<doc", "<DOC").replace("</doc", "</DOC").replace("docid", "DocID"),
        SOURCE.replace('"', "'"),
        SOURCE.replace('"', ""),
        SOURCE.replace("Uno & dos", "\n  Uno &#38;\ndos").replace("Cinco", "<![CDATA[Cinco]]>"),
        SOURCE.replace("<p>", '<!-- <seg id="0">old</seg> -->'),
        f'<?xml version="1.0"?>\n<!DOCTYPE mteval SYSTEM "mteval.dtd">\n<mteval>\n{SOURCE}</mteval>',
    ],
)
def test_spellings_of_one_set(read, text):
    (version,) = read(text)
    assert (version.lines, version.ids) == (LINES, [("a", "1"), ("a", "2"), ("b", "1")])


def test_several_references_are_matched_by_id(read):
    references = read(
        """<refset><doc docid="b" sysid="x"><seg id="1">x3</seg></doc>
        <doc docid="b" sysid="y"><seg id="1">y3</seg></doc>
        <doc docid="a" sysid="x"><seg id="2">x2</seg><seg id="1">x1</seg></doc>
        <doc docid="a" sysid="y"><seg id="1">y1</seg><seg id="2"/></doc></refset>
        <refset refid="z"><doc docid="a"><seg id="1">z1</seg><seg id="2">z2</seg></doc>
        <doc docid="b"><seg id="1">z3</seg></doc></refset>"""
    )
    assert [version.name[-2:] for version in references] == [":x", ":y", ":z"]
    lines = matched([*read("p1\np2\np3\n"), *read(SOURCE), *references])
    assert lines == [["p1", "p2", "p3"], LINES, ["x1", "x2", "x3"], ["y1", "", "y3"], ["z1", "z2", "z3"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SOURCE.replace("tres</seg>", "tres"), "line 4: <seg> is out of place"),
        (SOURCE.partition("Cuatro")[0], "line 4: <seg> is never closed"),
        (SOURCE.replace('"2"', '"1"'), "line 4: segment 1 of document a occurs twice"),
        (SOURCE.replace(' docid="b"', ""), "line 6: an id is missing"),
        (SOURCE.replace('"b"', '"c"'), "segment 1 of document b is missing"),
        (SOURCE + SOURCE.replace("srcset", "refset"), "mixes refset and srcset"),
        ("<srcset></srcset>", "no segments"),
        ('<dataset id="t"><doc id="a"><src><seg id="1">Uno</seg></src></doc></dataset>', "not a NIST set"),
        ("one\ntwo\n", "it has 2 segments but .*set.sgm has 3"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        matched([*read(SOURCE), *read(text, "other.sgm")])


@pytest.mark.parametrize("first", [b"<b>Hola</b>\n", b"\n", b"<seg> is a tag\n"])
def test_plain_text_streams(first):
    blocks = iter([first, b"later\n"])
    source, plain = open_source(blocks, None)
    assert source is None
    assert next(plain) == first
    assert next(blocks) == b"later\n"


def test_a_set_may_arrive_line_by_line():
    _, plain = open_source(
        f"<?xml version='1.0'?>\n<mteval>\n{SOURCE}</mteval>\n".encode().splitlines(True), None
    )
    assert list(plain) == [block_of(LINES)]


@given(
    st.lists(
        st.lists(st.sampled_from(["a é", "&", "&amp;", "<", "</seg>", '"', "]]>"])).map("".join),
        min_size=3,
        max_size=3,
    )
)
def test_any_translation_survives_writing(translations):
    source, _ = open_source([SOURCE.encode()], None)
    written = format_translations(source, block_of(translations), "en")
    (whole,) = ElementTree.fromstring(written)
    assert whole.attrib == {"setid": "s", "srclang": "es", "trglang": "en", "sysid": "phrasebeam"}
    assert whole[0].attrib == {"docid": "a", "genre": "news", "sysid": "phrasebeam"}
    assert [segment.text or "" for segment in whole.iter("seg")] == translations
    again, _ = open_source([written], None)
    assert (again.lines, again.ids) == (translations, source.ids)


def test_real_sets(shared):
    (ted,) = read_segments(shared / "data/ted-en-fr/IWSLT16.TED.dev2010.fr-en.en.xml")
    assert ted.lines == [line.strip() for line in lines_of(read_block(shared / "data/ted-en-fr/dev.en"))]
    news = [
        read_segments(shared / f"data/news/newstest2014-fren-{kind}.en.sgm.gz")[0] for kind in ("src", "ref")
    ]
    source, reference = matched(news)
    assert len(source) == 3003
    assert source == reference


def test_cr_endings_are_refused_in_plain_text_only(tmp_path):
    path = tmp_path / "set"
    path.write_bytes(b"one\rtwo\r")
    with pytest.raises(InputError, match="line 1: lines end with CR alone"):
        read_segments(path)
    path.write_bytes(SOURCE.encode())
    expected = read_segments(path)
    path.write_bytes(SOURCE.replace("\n", "\r").encode())
    assert read_segments(path) == expected
