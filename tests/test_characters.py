"""Characters as tokens, and the metrics that count them."""

import shutil
import unicodedata

import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasebeam import InputError, Translator, add_lm, export_moses, import_moses, rescore_file, train
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.model.text_toml import read_text_settings, write_text_settings
from phrasebeam.text.pipeline import Pipeline
from phrasebeam.text.rules import unescape
from phrasebeam.text.settings import character_settings
from phrasebeam.tuning.scoring import score

PIPELINE = Pipeline(character_settings())
AWKWARD = [
    " ",
    "▁",
    "&",
    "&amp;",
    "&#9601;",
    "&#10;",
    "|||",
    "<s>",
    "\t",
    "\r",
    "\0",
    "\xa0",
    "\u3000",
    "\ufeff",
]
pieces = st.sampled_from([*AWKWARD, "e\u0301", "uͤ", "a"]) | st.characters(
    codec="utf-8", exclude_characters="\n"
)
lines = st.lists(pieces, max_size=8).map("".join)
short = st.text("ab é", max_size=90)


@settings(max_examples=400)
@given(st.lists(lines, max_size=4))
def test_any_line_comes_back(texts):
    composed = [unicodedata.normalize("NFC", text) for text in texts]
    tokens = PIPELINE.preprocess(block_of(texts))
    assert lines_of(PIPELINE.postprocess(tokens)) == composed
    assert [len(line.split()) for line in lines_of(tokens)] == [
        len(text) + 2 * bool(text) for text in composed
    ]


def test_tokens_are_code_points_escaped_as_in_moses():
    tokens = PIPELINE.preprocess("Zuͤ e\u0301|<\n".encode())
    assert tokens.decode() == "▁ Z u ͤ ▁ é &#124; &lt; ▁\n"
    assert unescape(tokens).decode() == "▁ Z u ͤ ▁ é | < ▁\n"


def test_output_may_lack_the_marks_at_its_ends():
    assert lines_of(PIPELINE.postprocess("a ▁ b\n▁\n▁ a\n".encode())) == ["a b", "", "a"]


def test_the_unit_is_stored_and_checked(tmp_path):
    write_text_settings(character_settings(), path := tmp_path / "text.toml")
    assert read_text_settings(path) == (character_settings(), False)
    path.write_text(path.read_text().replace('"char"', '"byte"'))
    with pytest.raises(InputError, match="unit must be one of word, char"):
        read_text_settings(path)


def test_a_character_model_respells_sentences(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("phrasebeam.tuning.loop.MAX_ITERATIONS", 1)
    new = [f"{line} [&|]" for line in lines_of(read_block(ROOT / "models/demo/train.en"))[:420]]
    old = [line.replace("th", "þ").replace("s", "ſ") for line in new]
    for name, rows in (("train", slice(400)), ("dev", slice(400, 410))):
        (tmp_path / f"{name}.old").write_bytes(block_of(old[rows]))
        (tmp_path / f"{name}.new").write_bytes(block_of(new[rows]))
    corpus, dev = ((tmp_path / f"{name}.old", tmp_path / f"{name}.new") for name in ("train", "dev"))
    train(model := tmp_path / "model", corpus, dev, unit="char", device="cpu", threads=1)
    sources, wanted = [*old[410:], "þe ▁\tЖ", ""], [*new[410:], "the ▁\tЖ", ""]
    assert Translator(model).translate(sources) == wanted

    said = cli("tune", shutil.copytree(model, tmp_path / "copy"), "--dev", *dev, "--nbest", 2, "--threads", 1)
    assert b"dev CER" in said.stderr
    assert (
        b"choose from bleu, chrf, ter, nist"
        in cli("tune", model, "--dev", *dev, "--metric", "x", status=1).stderr
    )

    export_moses(model, tmp_path / "moses")
    import_moses(tmp_path / "moses/moses.ini", tmp_path / "back")
    assert Translator(tmp_path / "back").translate(sources) == wanted

    add_lm(model, corpus[1], order=9, nbest=5)
    Translator(model, rescore=False).translate_file(dev[0], tmp_path / "lists", nbest=5)
    rescore_file(model, tmp_path / "lists", tmp_path / "rescored")
    Translator(model).translate_file(dev[0], tmp_path / "direct", nbest=5)
    rescored, direct = (
        [float(line.split(" ||| ")[2].split()[-1]) for line in lines_of(read_block(tmp_path / name))]
        for name in ("rescored", "direct")
    )
    assert sum(rescored) == pytest.approx(sum(direct), rel=0.05)


def distance(text, reference):
    row = range(len(reference) + 1)
    for character in text:
        last, row = row, [row[0] + 1]
        for index, wanted in enumerate(reference):
            row.append(min(row[-1] + 1, last[index + 1] + 1, last[index] + (character != wanted)))
    return row[-1]


@given(st.lists(st.tuples(short, short), max_size=5))
def test_cer_and_accuracy_equal_their_definitions(pairs):
    pairs = [*pairs, ("a b", "a b"), ("ab", "ba")]
    found = score(*zip(*pairs, strict=True), "cer,accuracy")
    pairs = [(text.strip(), reference.strip()) for text, reference in pairs]
    errors, length = sum(distance(*pair) for pair in pairs), sum(len(reference) for _, reference in pairs)
    assert found["cer"].score == pytest.approx(100 * errors / length)
    assert found["accuracy"].score == pytest.approx(100 * sum(a == b for a, b in pairs) / len(pairs))


def test_accuracy_takes_any_reference_and_either_form_of_an_accent():
    texts, references = ["e\u0301", "b", "ΟΣ", ""], [["é", "x", "ος", ""], ["y", "b", "z", "z"]]
    assert score(texts, references, "accuracy")["accuracy"].score == 75
    assert score(texts, references, "accuracy", lowercase=True)["accuracy"].score == 100


def test_cer_refuses_a_huge_line():
    with pytest.raises(InputError, match="200,000 characters"):
        score(["a" * 200_001], ["a"], "cer")
