"""Awkward text through a model's pipeline."""

import random
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from phrasebeam.files import block_of, lines_of
from phrasebeam.text import cache as word_cache
from phrasebeam.text.pipeline import Pipeline
from phrasebeam.text.settings import TextSettings

TRUECASE = b"voir (9/9)\nle (9/10) Le (1)\nl&apos; (5/5)\nParis (3/3)\nb (2/2)\nwww.example.org (1/1)\n"
VARIANTS = [{}, {"normalize": False}, {"escape": False}, {"truecase": None, "lowercase": True}]


@cache
def make(**changes):
    return Pipeline(TextSettings("fr", "en", **{"truecase": TRUECASE, **changes}))


@pytest.fixture(params=VARIANTS, ids=str, scope="module")
def pipeline(request):
    return make(**request.param)


def tokens_of(pipeline, line):
    (tokens,) = lines_of(pipeline.preprocess(block_of([line])))
    return tokens


def round_trip(pipeline, line):
    (text,) = lines_of(pipeline.postprocess(pipeline.preprocess(block_of([line]))))
    return text


def test_settings():
    line = "Le « PARIS » d'ICI"
    assert tokens_of(make(), line) == "le &quot; Paris &quot; d&apos; ICI"
    assert tokens_of(make(normalize=False, escape=False), line) == "le « Paris » d' ICI"
    assert tokens_of(make(lowercase=True, escape=False), line) == 'le " paris " d\' ici'
    assert make().postprocess(b"it &apos;s ( so ) . yes\n") == b"It's (so). Yes\n"
    assert make(truecase=None).postprocess(b"so .\n") == b"so.\n"


def test_blank_lines(pipeline):
    assert pipeline.preprocess(b"") == pipeline.postprocess(b"") == b""
    assert pipeline.preprocess("\n \t\n\xa0\u200b\0\n".encode()) == b"\n\n\n"
    assert pipeline.postprocess(b"\n \n") == b"\n\n"


PLAIN = "L'été, M. Noël a 1 000 « idées » : etc. et 5 % d'eau !"


@pytest.mark.parametrize("space", ["\t", "  ", "\xa0", "\u2009", "\u202f", "\r", "\u2028", "\x85", "\f"])
def test_spaces(pipeline, space):
    assert tokens_of(pipeline, f" {PLAIN} ".replace(" ", space)) == tokens_of(pipeline, PLAIN)


@pytest.mark.parametrize(
    "line",
    [unicodedata.normalize("NFD", PLAIN), PLAIN.replace("'", "’"), "\ufeff" + PLAIN.replace("id", "i\xadd")],
)
def test_other_spellings(pipeline, line):
    assert tokens_of(pipeline, line) == tokens_of(pipeline, PLAIN)


@pytest.mark.parametrize(
    "text",
    [
        *["|", "|||", "a|b", "a|||b", "[sic]", "x[1]y", "<", "a<b", "<5", "->", "<<", "&", "R&D", "&amp;"],
        *["a&amp;b", "&lt;b&gt;", "&#124;", "&apos;", "<b>", "<B>", "<b>gras</b>,", "<b> gras </b>", "<br/>"],
        *["<s>", "</s>", "<unk>", "<s></s>", "<<b>>", "<a@example.org>", "￭"],
    ],
)
def test_special_characters_come_back(pipeline, text):
    line = f"Voir {text} ici"
    assert round_trip(pipeline, line) == line
    assert not {"<s>", "</s>", "<unk>", "|", "|||"} & set(tokens_of(pipeline, line).split())


def test_tags_do_not_hide_the_words_beside_them():
    assert tokens_of(make(), "<b>Le</b> l'<i>ami.</i>").split()[1::2] == [
        "le",
        "l&apos;",
        "ami",
        "￭&lt;/i&gt;",
    ]
    assert round_trip(make(), "<b>Le</b> x") == "<b>Le</b> x"


@pytest.mark.parametrize(
    "word",
    [
        *["हिन्दी", "क्\u200dष", "ज़्यादा", "น้ำที่นี่", "مُحَمَّدٌ", "می\u200cخواهم", "한국어"],
        *["👨‍👩‍👧‍👦", "🇫🇷", "👍🏽", "❤️", "1️⃣", "🏳️‍🌈", "🏴󠁧󠁢󠁳󠁣󠁴󠁿"],
        *["https://example.org/A_(b)?x=1&y=%20#z", "http://example.org/l'eau/", "www.Example.org"],
        *["example.org", "example.fr/A", "jean.Dupont+x@mail.example.org", "mailto:a@example.org"],
    ],
)
def test_words_that_stay_whole(pipeline, word):
    assert len(tokens_of(pipeline, word).split()) == 1
    assert len(tokens_of(pipeline, f"({word}), {word}.").split()) == 6
    for line in (word, f"{word} ici", f"Voir ({word}), {word}."):
        assert round_trip(pipeline, line) == line


@pytest.mark.parametrize(
    "unit", ["Le mot, etc. ", "a", ".", "a.", "a@", "<a", "a&", "'", "(", "www.", "🇫", "é\u0301"]
)
def test_a_document_on_one_line(unit):
    line = unit * 20_000
    assert round_trip(make(truecase=None, normalize=False), line).replace(" ", "") == line.replace(" ", "")


@pytest.mark.parametrize(
    ("code", "tokens"),
    [
        ("FR", "l' a"),
        ("fr-CA", "l' a"),
        ("French", "l' a"),
        ("en_GB", "l 'a"),
        ("pt_BR", "l ' a"),
        ("tlh", "l ' a"),
    ],
)
def test_language_codes(code, tokens):
    assert tokens_of(Pipeline(TextSettings(code, code, escape=False)), "l'a") == tokens


ANY_TEXT = st.text() | st.text("aÉ5 .,'\"«’`()<>|&;@/:￭\u2126\x80\xad\u0301\u200d👍🏽")


@given(st.lists(ANY_TEXT, max_size=6))
def test_lines_are_independent(pipeline, lines):
    for step in (pipeline.preprocess, pipeline.postprocess):
        together = lines_of(step(block_of(lines)))
        assert together == [lines_of(step(block_of([line])))[0] for line in lines]
    assert all(line == " ".join(line.split()) for line in lines_of(pipeline.preprocess(block_of(lines))))


@given(st.lists(ANY_TEXT, max_size=6))
def test_chunks_described_together_or_apart(lines):
    settings = TextSettings("fr", "en")
    apart = b"".join(make(truecase=None).preprocess(block_of([line])) for line in reversed(lines))
    assert Pipeline(settings).preprocess(block_of(reversed(lines))) == apart


def test_threads_share_a_cache_that_keeps_filling_up(monkeypatch):
    choose = random.Random(0).choice
    chunks = [
        f"{start}{number}{end}" for start in ("Le", "l'", "(") for number in range(200) for end in ".,x"
    ]
    blocks = [block_of(" ".join(choose(chunks) for _ in range(9)) for _ in range(9)) for _ in range(200)]
    expected = [make().postprocess(make().preprocess(block)) for block in blocks]
    monkeypatch.setattr(word_cache, "MAX_WORDS", 300)
    shared = Pipeline(TextSettings("fr", "en", truecase=TRUECASE))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda block: shared.postprocess(shared.preprocess(block)), blocks)) == expected


def test_a_full_cache_forgets(monkeypatch):
    monkeypatch.setattr(word_cache, "MAX_WORDS", 2)
    asked = []
    words = word_cache.WordCache(lambda new: asked.extend(new) or [(0, [word]) for word in new])
    for block in (b"a b a\n", b"a c\n", b"a\n"):
        words.look_up(block)
    assert asked == ["a", "b", "c", "a"]
