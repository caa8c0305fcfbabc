import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from moses_files import contents, logs, options_of, write_moses
from safetensors.numpy import load_file, save_file

from phrasebeam import Translator
from phrasebeam.errors import InputError
from phrasebeam.formats.tensors import TensorFile
from phrasebeam.model.folder import load_model, save_model, save_weights
from phrasebeam.model.moses import read_moses
from phrasebeam.model.ngram_score import score_sentences
from phrasebeam.ragged import Ragged
from phrasebeam.strings import split
from phrasebeam.text.settings import TextSettings

# Never make these folders again: they stand for the models that users have stored.
FORMAT_1 = Path(__file__).parent / "stored" / "format-1"
FILES = [f"{name}.safetensors" for name in ("vocabulary", "phrases", "lm0", "truecase")]


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FORMAT_1, tmp_path / "model")


def edit(folder, old, new):
    text = (folder / "model.toml").read_text()
    assert old in text
    (folder / "model.toml").write_text(text.replace(old, new))


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_format_1_still_loads(tmp_path):
    model = load_model(str(FORMAT_1))
    text = TextSettings("fr", "en", truecase=b"maison (3/4) Maison (1)\n")
    assert contents(model) == contents(replace(read_moses(write_moses(tmp_path)), text=text))
    assert options_of(model)["l&apos; été"] == [
        ("summer", logs(0.5, 0.25), logs(0.6, 0.2, 0.2, 0.2, 0.2, 0.6), [[1, 0]])
    ]
    # Look-ups depend on the hash functions, which the stored tables have fixed.
    tokens = split(b"blue house\nsky maison\n")
    words = model.lm_words[0, model.vocabulary.find(tokens.text, tokens.starts, tokens.ends)]
    assert score_sentences(model.lms[0], Ragged(words, tokens.lines)) / np.log(10) == pytest.approx(
        [-0.875, -5]
    )


@pytest.mark.parametrize(
    ("format", "source"), [("text", "maison bleue"), ("plf", "((('maison', 1, 1),), (('bleue', 1, 1),),)")]
)
def test_a_stored_second_pass_of_format_1_still_scores_the_same(format, source):
    lists = Translator(FORMAT_1.with_name("format-1-second-pass"), input_format=format).nbest([source], 2)
    assert lists.texts == ["Blue house", "Bleue house"]
    assert [feature.name for feature in lists.layout[-2:]] == ["LM1", "CSLM0"]
    assert lists.scores == pytest.approx([-1.2747, -60.8091], abs=1e-3)


@pytest.mark.parametrize(
    ("name", "source", "texts", "scores", "last_feature"),
    [
        ("characters", "vnthal", ["untal", "unthal"], [-0.0926, -100.6795], 2),
        ("tables", "chat bleue", ["Cat azure", "Azure cat"], [-7.8123, -8.7123], np.log(0.8 * 0.5)),
        (
            "tags",
            "la|DET fleur|NOUN bleue|ADJ",
            ["the blue flower", "the blue house"],
            [-0.0022, -0.2502],
            -2.194,
        ),
    ],
)
def test_stored_characters_tables_and_tags_still_score_the_same(name, source, texts, scores, last_feature):
    lists = Translator(FORMAT_1.with_name(f"format-1-{name}")).nbest([source], 2)
    assert lists.texts == texts
    assert [*lists.scores, lists.features[0, -1]] == pytest.approx([*scores, last_feature], abs=1e-3)


def test_saving_keeps_everything_and_is_repeatable(tmp_path):
    model = replace(read_moses(write_moses(tmp_path)), early_distortion=True, table_limit=0)
    save_model(model, tmp_path / "first")
    save_model(load_model(tmp_path / "first"), tmp_path / "second")
    assert contents(load_model(tmp_path / "second")) == contents(model)
    assert files_of(tmp_path / "first") == files_of(tmp_path / "second")
    for path in (tmp_path / "first").glob("*.safetensors"):
        for name, tensor in load_file(path).items():
            assert np.array_equal(TensorFile(path).get(name, tensor.dtype, *tensor.shape), tensor)

    loaded = load_model(tmp_path / "first")
    assert loaded.lms[0].automaton.buckets.ctypes.data % 64 == 0
    for array in (*loaded.lms[0].automaton, *loaded.table[:3], *loaded.table.alignments, loaded.lm_words):
        assert type(array) is np.ndarray and array.flags.carray and not array.flags.owndata


def test_loading_imports_no_torch_and_runs_no_kernel():
    code = f"""
import sys
from phrasebeam import ragged, strings
from phrasebeam.model.folder import load_model
load_model({str(FORMAT_1)!r})
used = [value for value in (vars(ragged) | vars(strings)).values() if getattr(value, "signatures", 0)]
print(used, "torch" in sys.modules, "sacremoses" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[] False False"


def test_save_weights_changes_only_the_weights(folder):
    model, before = load_model(folder), files_of(folder)
    edit(folder, "table_limit = 7", "table_limit = 50")
    tuned = replace(model, weights=model.weights / 3)
    save_weights(folder, tuned)
    assert contents(load_model(folder)) == contents(replace(tuned, table_limit=50))
    assert [name for name, data in files_of(folder).items() if data != before[name]] == ["model.toml"]

    before = files_of(folder)
    for unfit in (
        replace(model, weights=model.weights * np.nan),
        replace(model, features=model.features[::-1]),
    ):
        with pytest.raises(InputError, match=r"model\.toml"):
            save_weights(folder, unfit)
    assert files_of(folder) == before


def test_edits_from_any_editor_are_taken(folder):
    edit(folder, "KENLM0 = 0.75", "KENLM0 = [2]  # louder")
    (folder / "model.toml").write_bytes(
        b"\xef\xbb\xbf" + (folder / "model.toml").read_bytes().replace(b"\n", b"\r\n")
    )
    assert load_model(folder).weights[-1] == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2\nnovelty = 1", "format 2.*upgrade"),
        ("KENLM0 = 0.75", "KENLM0 = 0,75", r"not valid TOML.*line \d+"),
        ("KENLM0 = 0.75", "KENLM0 = nan", "KENLM0 must be a number"),
        ("KENLM0 = 0.75", 'KENLM0 = "0.75"', "KENLM0 must be a number"),
        ("KENLM0 = 0.75", "", "first_pass.weights.KENLM0 is missing"),
        ("KENLM0 = 0.75", "KENLM0 = 0.75\nLM1 = 1", "LM1 is not known"),
        ("0.125,", "", "TM must be a list of 2 numbers"),
        ("distortion_limit = 4", "distortion_limit = 64", "from 0 to 63"),
        ("table_limit = 7", "table_limit = true", "must be a whole number"),
        ('"fr"', '""', "text.source_lang must name a language"),
        ("[search]", "[search]\nbeem = 3", "search.beem is not known"),
        ('"word-penalty"', '"osm"', "kind must be one of"),
        ('"word-penalty"', '"distortion"', "only tables and LMs may come more than once"),
        ('"word-penalty"', '"lm"', "lacks lm1"),
        ("size = 6", "size = 8", "size must be"),
    ],
)
def test_bad_edits_are_explained(folder, old, new, message):
    edit(folder, old, new)
    with pytest.raises(InputError, match=f"model.toml: .*{message}"):
        load_model(folder)


@pytest.mark.parametrize("name", ["model.toml", *FILES])
def test_a_cut_or_missing_file_is_named(folder, name):
    whole = (folder / name).read_bytes()
    for size in (*range(0, len(whole) - 2, len(whole) // 40), len(whole) - 2):
        (folder / name).write_bytes(whole[:size])
        with pytest.raises(InputError, match=name):
            load_model(folder)
    (folder / name).unlink()
    with pytest.raises(InputError, match=name):
        load_model(folder)


def test_a_file_of_another_model_is_named(folder, tmp_path):
    model = load_model(folder)
    save_model(replace(model, table=model.table._replace(scores=model.table.scores * 2)), tmp_path / "other")
    shutil.copy(folder / "lm0.safetensors", tmp_path / "other/phrases.safetensors")
    with pytest.raises(InputError, match=r"phrases\.safetensors: this is not the file"):
        load_model(tmp_path / "other")
    shutil.copy(folder / "phrases.safetensors", tmp_path / "other")
    with pytest.raises(InputError, match=r"phrases\.safetensors: this is not the file"):
        load_model(tmp_path / "other")


@pytest.mark.parametrize("name", FILES[:3])
@pytest.mark.parametrize("change", [lambda x: x[:0], lambda x: x[None], lambda x: x.astype(np.float16)])
def test_wrong_shapes_and_dtypes_are_refused(folder, name, change):
    tensors, label = load_file(FORMAT_1 / name), {"checksum": TensorFile(FORMAT_1 / name).checksum}
    for key, tensor in tensors.items():
        with np.errstate(over="ignore"):
            save_file(tensors | {key: change(tensor)}, folder / name, label)
        with pytest.raises(InputError, match=name):
            load_model(folder)


def test_other_things_are_no_models(tmp_path):
    for path, message in (
        (tmp_path, "not a model"),
        (write_moses(tmp_path), "not a model"),
        ("typo", "no such"),
    ):
        with pytest.raises(InputError, match=message):
            load_model(path)
