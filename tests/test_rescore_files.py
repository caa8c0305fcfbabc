"""Reading n-best files, and `phrasebeam rescore`."""

import math
import shutil
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from moses_files import ARPA, PHRASES, write_moses

from phrasebeam import InputError, Translator, import_moses, rescore_file
from phrasebeam.files import lines_of
from phrasebeam.formats.arpa import read_arpa
from phrasebeam.formats.nbest_reader import read_nbest
from phrasebeam.model.folder import save_model
from phrasebeam.model.ngram_build import build_lm
from phrasebeam.rescore import Addition
from phrasebeam.training.second_pass import with_lm

FEATURES = "TM= -1 -2 LexicalReordering0= 0 0 0 0 0 0 KENLM0= {} Distortion0= 0 WordPenalty0= -1"


def line(number=0, text="house", lm=-3.166054, copies=0):
    """As Moses writes it for the tiny model, whose copies weigh 0.5."""
    return f"{number} ||| {text} ||| {FEATURES.format(lm)} ||| {0.5 + 0.75 * lm - 50 * copies}"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    """For raw text. Its second pass has an LM that likes "sky"."""
    home = tmp_path_factory.mktemp("lists")
    (home / "cases").write_text("maison (5/5)\n")
    (home / "sky.arpa").write_text(ARPA.replace("-1.5\tsky", "-0.01\tsky").replace("-0.75\t", "-3\t"))
    ini = write_moses(home / "moses", phrases=PHRASES + "maison ||| sky ||| 0.5 0.5\n")
    first = import_moses(
        ini, home / "model", source_lang="fr", target_lang="en", truecase_model=home / "cases"
    )
    return with_lm(first, build_lm(read_arpa(home / "sky.arpa")), replacing=True)


@pytest.fixture
def rescored(tmp_path):
    def run(model, lines, **options):
        (tmp_path / "in").write_text("".join(f"{line}\n" for line in lines))
        rescore_file(model, tmp_path / "in", tmp_path / "out", **options)
        return lines_of((tmp_path / "out").read_bytes())

    return run


def columns(lines):
    """Each line's id and text, and its values."""
    fields = [line.split(" |||") for line in lines]
    values = [[float(word) for word in (row[2] + row[3]).split() if "=" not in word] for row in fields]
    return [(int(row[0]), row[1].strip()) for row in fields], np.array(values)


entries = st.tuples(
    st.integers(0, 12),
    st.lists(st.sampled_from(["a", "é", "|", "||", "a|||", "0", "LM0="]), max_size=3).map(" ".join),
    st.lists(st.floats(-1e9, 1e9), min_size=4, max_size=4),
    st.sampled_from(["", " ||| 0-0 1-1", " ||| 0=0 1-2=1 ||| 0-0"]),
    st.sampled_from(["\n", " \r\n", "\n\n"]),
)


@given(st.lists(entries, max_size=20).map(sorted), st.integers(1, 400))
def test_whole_lists_are_read_at_any_block_size(tmp_path_factory, rows, size):
    path, form = tmp_path_factory.getbasetemp() / "lists", "{} ||| {} ||| A= {} {} B= {} ||| {}{}{}"
    path.write_bytes("".join(form.format(*row[:2], *row[2], *row[3:]) for row in rows).encode())
    found, sentences = [], 0
    for lists in read_nbest(path, size):
        values = np.column_stack([lists.features["A"], lists.features["B"], lists.scores])
        ids = np.repeat(lists.ids, np.diff(lists.offsets))
        found += zip(ids, lines_of(lists.texts), values.tolist(), lines_of(lists.tails), strict=True)
        sentences += len(lists.ids) + lists.skipped.sum()
    assert found == [(*row[:2], pytest.approx(row[2]), row[3]) for row in rows]
    assert sentences == (rows[-1][0] + 1 if rows else 0)


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ("a plain sentence", "expected `id"),
        (line(1)[:60], "cut short"),
        (line("x"), "a sentence number"),
        (line(0), "rising order"),
        (line(10**12), "out of place"),
        (line(1, "a ||| b"), "expected `id"),
        (line(1).replace("-2", "-2,5"), "not '-2,5'"),
        (line(1, lm=-math.inf), "finite number"),
        (line(1).replace("-2", "-2 -3"), "same names and number"),
        (line(1).replace("TM=", "XX="), "same names and number"),
    ],
)
def test_a_malformed_line_is_named(model, rescored, tmp_path, wrong, message):
    with pytest.raises(InputError, match=f"in, line 3: .*{message}"):
        rescored(model, [line(1), "", wrong, line(2)])
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([line().replace("KENLM0", "LM1")], "the model's first pass has .*KENLM0.*--no-rescore"),
        (["0 ||| a ||| d: 0 lm: -1 ||| -1"], "labelled lists"),
        ([line().replace("Distortion0", "KENLM0")], "twice"),
        ([f"{line()}\r{line()}"], "CR alone"),
    ],
)
def test_lists_of_another_kind_are_refused(model, rescored, lines, message):
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        rescored(model, lines)


@pytest.mark.parametrize("tokenized", [False, True])
def test_our_own_lists_come_out_as_translate_gives_them(model, rescored, tmp_path, tokenized):
    (tmp_path / "source").write_text("maison\n\nmaison bleue, Zork\nmaison ||| <s>\n")
    lists = []
    for rescore in False, True:
        translator = Translator(model, tokenized=tokenized, rescore=rescore)
        translator.translate_file(tmp_path / "source", tmp_path / "lists", nbest=1000)
        lists.append(lines_of((tmp_path / "lists").read_bytes()))
    found, expected = (dict(zip(*columns(own), strict=True)) for own in (rescored(model, lists[0]), lists[1]))
    assert found.keys() == expected.keys()
    assert np.array([found[key] for key in expected]) == pytest.approx(
        np.array([*expected.values()]), abs=1e-4
    )
    sources = lines_of((tmp_path / "source").read_bytes())
    assert rescored(model, lists[0], best=True) == translator.translate(sources)


def test_further_columns_stay_and_segments_are_not_words(model, rescored):
    lines = [line(0, "house |0-0|") + " ||| 0=0 ||| 0-0", line(0, "sky |0-0|", -6.9) + " ||| other"]
    found = rescored(model, lines)
    assert [own.split(" ||| ", 4)[1::3] for own in found] == [
        ["sky |0-0|", "other"],
        ["house |0-0|", "0=0 ||| 0-0"],
    ]
    assert columns(found)[1][0, -2] == pytest.approx(-1.51 * math.log(10))


def test_a_sentence_without_a_list_gets_an_empty_line(model, rescored):
    assert rescored(model, [line(1), line(4)], best=True) == ["", "house", "", "", "house"]
    assert rescored(model, []) == []


def test_copies_keep_their_cost_when_the_model_has_been_tuned_since(model, rescored):
    lines = [line(0, "house", copies=1), line(0, "sky", -6.9, copies=2)]
    listed = [
        own.replace("TM=", f"UnknownWordPenalty0= {-100 * copies} TM=") for copies, own in enumerate(lines, 1)
    ]
    for system in model, model.with_weights(model.weights / 3):
        assert rescored(system, lines) == rescored(system, listed)
        assert rescored(system, lines, best=True) == ["house"]


@pytest.mark.parametrize("name", ["small", "irstlm", "fisher", "tiny-lattice"])
def test_moses_lists_keep_their_scores_under_the_same_lm(shared, moses_model, rescored, name):
    model, lines = moses_model(name), lines_of((shared / "moses" / name / "expected.nbest").read_bytes())
    found = rescored(with_lm(model, model.lms[0], replacing=True), lines)
    (keys, values), (expected_keys, expected) = columns(found), columns(lines)
    assert sorted(keys) == sorted(expected_keys)
    assert values[:, -1] == pytest.approx(expected[:, -1], rel=1e-5, abs=1e-4)


def test_an_escaped_bar_is_read_as_the_lm_spells_it(rescored, tmp_path):
    model = import_moses(write_moses(tmp_path / "moses", arpa=ARPA.replace("sky", "a|b")), tmp_path / "model")
    score = -3 * math.log(10)
    found = rescored(with_lm(model, model.lms[0]), [line(0, "a&#124;b", score)])
    assert columns(found)[1][0, -2] == pytest.approx(score)


def test_a_function_rescores_a_file(model, rescored):
    length = Addition("Length", lambda lists: list(map(len, lists.tokens)), weight=9)
    assert rescored(model, [line(0, "sky", -6.9), line()], additions=[length], best=True) == ["house"]


def test_the_command_takes_an_arpa_file(cli, model, tmp_path):
    save_model(replace(model, second_pass=None), folder := tmp_path / "model")
    (tmp_path / "lm").write_text(ARPA.replace("-0.75\t", "-9\t"))
    lists = f"{line()}\n{line(0, 'sky', -6.9)}\n".encode()
    options = "--lm", tmp_path / "lm", "--best"
    assert cli("rescore", folder, *options, "--replace", "KENLM0", input=lists).stdout == b"sky\n"
    assert b"--weight" in cli("rescore", folder, *options, status=2).stderr
    assert b"no second pass" in cli("rescore", folder, status=1).stderr


def test_a_kenlm_binary_scores_as_its_arpa_file(model, tmp_path):
    pytest.importorskip("kenlm")
    if not shutil.which("build_binary"):
        pytest.skip("KenLM's build_binary is not on the PATH")
    (tmp_path / "arpa").write_text(ARPA)
    subprocess.run(["build_binary", tmp_path / "arpa", tmp_path / "binary"], check=True, capture_output=True)
    lists = Translator(model, tokenized=True).candidates(["maison bleue </s> maison", ""], 9)
    lists = lists.with_feature("A", tmp_path / "arpa").with_feature("B", tmp_path / "binary")
    assert lists.features[:, -1] == pytest.approx(lists.features[:, -2])


def test_a_kenlm_binary_that_cannot_be_used_says_why(model, tmp_path, monkeypatch):
    (tmp_path / "binary").write_text("mmap lm http://kheafield.com/code format version 5\n")
    lists = Translator(model).candidates(["maison"])
    with pytest.raises(InputError, match=r"(?i)binary: .*kenlm"):
        lists.with_feature("Big", tmp_path / "binary")
    monkeypatch.setitem(sys.modules, "kenlm", None)
    with pytest.raises(InputError, match="pip install"):
        lists.with_feature("Big", tmp_path / "binary")
