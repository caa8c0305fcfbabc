"""Models with several phrase tables. `test_search.py` compares their search with brute force."""

from dataclasses import replace

import numpy as np
import pytest
from moses_files import write_moses
from random_models import random_model
from test_search import USUAL, random_lines

from phrasebeam import InputError, Translator, add_table, export_moses, load_model, tune
from phrasebeam.model.describe import describe_model
from phrasebeam.model.folder import save_model
from phrasebeam.model.moses import read_moses
from phrasebeam.text.settings import TextSettings

LINES = random_lines(40, 6)
INI = """[mapping]
{}
[decoding-graph-backoff]
{}
[distortion-limit]
0
[feature]
PhraseDictionaryMemory name=A path=a
PhraseDictionaryMemory name=B path=b
[weight]
A= 1
B= 1 1
"""


def lists_of(model):
    return Translator(model, device="cpu", beam=500).nbest(LINES, 20, details=True).details


def two_tables(folder, mapping, backoff=""):
    (folder / "a").write_text("p ||| A ||| 0.5\n")
    (folder / "b").write_text("p ||| B ||| 1 1\nq ||| B ||| 1 1\np q ||| BB ||| 1 1\n")
    (folder / "moses.ini").write_text(INI.format(mapping, backoff))
    return read_moses(folder / "moses.ini")


@pytest.mark.parametrize(
    ("mapping", "backoff", "expected"),
    [
        ("0 T 0\n1 T 1", "", {"A B", "B B", "BB"}),
        ("0 T 0\n1 T 1", "0\n1", {"A B"}),
        ("0 T 0\n1 T 1", "0\n2", {"A B", "BB"}),
        ("0 T 1\n1 T 0", "0\n1", {"B B", "BB"}),
    ],
)
def test_decoding_paths(tmp_path, mapping, backoff, expected):
    assert (
        set(Translator(two_tables(tmp_path, mapping, backoff), device="cpu").nbest(["p q"]).texts) == expected
    )


@pytest.mark.parametrize(
    ("mapping", "backoff", "message"),
    [
        ("0 T 0\n0 T 1", "", "line 3: .*only one step in each decoding path"),
        ("0 T 0\n0 G 0", "", "line 3: .*generation step"),
        ("0 T 0\n1 T 2", "", "line 3: .*name each of the 2"),
        ("0 T 0\n1 T 0", "", "line 3: .*name each of the 2"),
        ("0 T 0", "", "no decoding path uses B; add `1 T 1`"),
        ("0 T 0\n1 T 1", "0\n-1", "line 6: .*one whole number"),
        ("0 T 0\n1 T 1", "0\n1\n1", "line 7: .*one whole number"),
    ],
)
def test_other_paths_are_refused(tmp_path, mapping, backoff, message):
    with pytest.raises(InputError, match=message):
        two_tables(tmp_path, mapping, backoff)


def test_storing_and_exporting_change_nothing(tmp_path):
    model = random_model(3, **USUAL, more_tables=[(2, 2), (1, 0)]).model
    save_model(model, tmp_path / "model")
    export_moses(tmp_path / "model", tmp_path / "moses")
    assert (
        lists_of(tmp_path / "model") == lists_of(read_moses(tmp_path / "moses/moses.ini")) == lists_of(model)
    )
    description = describe_model(tmp_path / "model")
    assert "none, 2, 1" in description
    assert "Phrase table TM2" in description

    manifest = tmp_path / "model/model.toml"
    manifest.write_text(manifest.read_text().replace("    2,\n    1,\n", "    2,\n"))
    with pytest.raises(InputError, match="one for each of the 3 phrase tables"):
        load_model(tmp_path / "model")


def test_a_text_table_is_added_as_moses_would_use_it(cli, tmp_path):
    plain = random_model(3, **USUAL, more_tables=[(0, 0)])
    both, single = plain.model, random_model(3, **USUAL).model
    save_model(replace(single, unknown_weight=both.unknown_weight), tmp_path / "model")
    export_moses(both, tmp_path / "moses")
    cli("add-table", tmp_path / "model", tmp_path / "moses/phrase-table1.gz", tmp_path / "new")
    added = load_model(tmp_path / "new")
    assert added.weights[-1] == pytest.approx(single.weights[:2].sum())
    expected = lists_of(both)
    found = lists_of(added.with_weights(np.append(single.weights, plain.weights["TM1"])))
    assert [entry.score for entry in found] == pytest.approx([entry.score for entry in expected], abs=1e-3)


def test_the_new_model_keeps_the_restorer(tmp_path):
    model = random_model(3, **USUAL).model
    for folder in "model", "model/restore-before":
        save_model(model, tmp_path / folder)
    add_table(tmp_path / "model", tmp_path / "model", tmp_path / "new")
    assert load_model(tmp_path / "new/restore-before").features == model.features


def test_another_models_table_as_a_back_off(tmp_path):
    first, other = random_model(3, **USUAL).model, read_moses(write_moses(tmp_path))
    save_model(first, tmp_path / "first")
    save_model(other, tmp_path / "other")
    added = add_table(tmp_path / "first", tmp_path / "other", tmp_path / "new", backoff=1)
    assert added.table_limits == (0, other.table_limit)
    word = other.vocabulary[np.flatnonzero(np.diff(other.table.options))[0]]
    translator = Translator(tmp_path / "new", device="cpu")
    assert (
        set(translator.nbest([word]).texts)
        == set(Translator(other, device="cpu").nbest([word]).texts)
        != {word}
    )
    assert translator.translate(LINES) == Translator(first, device="cpu").translate(LINES)
    with pytest.raises(InputError, match="adds nothing"):
        add_table(tmp_path / "first", tmp_path / "first", tmp_path / "same", backoff=9)


def test_models_that_spell_differently_are_refused(tmp_path):
    model = random_model(3, **USUAL).model
    for name, escape in ("one", True), ("other", False):
        save_model(replace(model, text=TextSettings("fr", "en", escape=escape)), tmp_path / name)
    with pytest.raises(InputError, match="differ in escape"):
        add_table(tmp_path / "one", tmp_path / "other", tmp_path / "new")
    assert not (tmp_path / "new").exists()


def test_tuning_learns_which_table_to_trust(tmp_path):
    save_model(two_tables(tmp_path, "0 T 0\n1 T 1"), tmp_path / "model")
    (tmp_path / "source").write_text("p p p p p\n" * 3)
    (tmp_path / "reference").write_text("A A A A A\n" * 3)
    assert Translator(tmp_path / "model", device="cpu").translate(["p"]) == ["B"]
    tune(tmp_path / "model", [tmp_path / "source", tmp_path / "reference"], device="cpu", threads=1)
    assert Translator(tmp_path / "model", device="cpu").translate(["p"]) == ["A"]
