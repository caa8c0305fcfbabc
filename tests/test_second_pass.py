"""A model with a second pass: translating with it, storing it, tuning it, and rescoring from Python."""

import logging
import math
import shutil
from dataclasses import replace

import numpy as np
import pytest
from conftest import ROOT
from moses_files import ARPA, write_moses

from phrasebeam import InputError, Translator, add_cslm, export_moses, import_moses, load_model, train, tune
from phrasebeam.files import lines_of, read_block
from phrasebeam.formats.arpa import read_arpa
from phrasebeam.model import folder as model_folder
from phrasebeam.model.describe import describe_model
from phrasebeam.model.folder import save_model, save_second_pass
from phrasebeam.model.ngram_build import build_lm
from phrasebeam.model.report import read_report
from phrasebeam.model.second_pass import Extra, second_weights
from phrasebeam.training import second_stages
from phrasebeam.training.cslm.settings import CslmSettings
from phrasebeam.training.second_pass import model_perplexities, with_cslm, with_lm
from phrasebeam.tuning.scoring import score

DEMO = ROOT / "models/demo"
DEV = [DEMO / "dev.es", DEMO / "dev.en"]
SMALL = CslmSettings(projections=(16,), hidden=24, epochs=6, learning_rate=0.02)
SOURCES = [*lines_of(read_block(DEMO / "test.es"))[:12], "", "Zork vive en <s> Xyzzy."]

# It prefers "home" to "house", and knows a word that the first pass can only copy.
HOME_ARPA = ARPA.replace("1=6", "1=8").replace("-1.5\tsky", "-1.5\tsky\n-0.01\thome\n-0.3\tZork")
HOME_ARPA = HOME_ARPA.replace("-0.75\thouse", "-9\thouse")


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.fixture(scope="module", autouse=True)
def brief_condor():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("phrasebeam.tuning.condor.RADII", [0.5])
        patch.setattr("phrasebeam.tuning.condor.RUNS", 1)
        yield


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The 2007 set-up. Its training is stopped once, before the last stage."""
    folder, corpus = tmp_path_factory.mktemp("second") / "model", (DEMO / "train.es", DEMO / "train.en")
    options = {"source_lang": "es", "target_lang": "en", "lm_order": 3, "rescore_order": 4, "cslm": SMALL}
    options["threads"] = 1
    with pytest.MonkeyPatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(second_stages, "tune_second_pass", lambda *arguments, **options: 1 / 0)
        train(folder, corpus, DEV, **options)
    with pytest.MonkeyPatch.context() as patch:
        patch.delattr(second_stages, "train_cslm")
        train(folder, corpus, DEV, **options)
    return folder


@pytest.fixture
def copied(trained, tmp_path):
    """With short lists, for speed."""
    folder = shutil.copytree(trained, tmp_path / "copy")
    edit(folder, "nbest = 1000", "nbest = 30")
    return folder


@pytest.fixture
def tiny(tmp_path):
    """An imported model whose second pass has HOME_ARPA in the place of its LM."""
    folder = tmp_path / "tiny"
    model = import_moses(write_moses(tmp_path / "moses"), folder)
    (tmp_path / "home.arpa").write_text(HOME_ARPA)
    save_second_pass(folder, with_lm(model, build_lm(read_arpa(tmp_path / "home.arpa")), replacing=True))
    return folder


def edit(folder, old, new):
    text = (folder / "model.toml").read_text()
    assert old in text
    (folder / "model.toml").write_text(text.replace(old, new, 1))


def test_training_builds_and_tunes_both_passes(trained):
    model, report = load_model(trained), read_report(trained)
    assert [lm.order for lm in model.backoff_lms.values()] == [3, 4]
    assert [name for name, *_ in second_weights(model.weighted, model.second_pass).layout[-2:]] == [
        "LM1",
        "CSLM0",
    ]
    sources, references = (lines_of(read_block(path)) for path in DEV)
    bleu = score(Translator(trained).translate(sources), references, "bleu")["bleu"].score
    assert bleu == pytest.approx(report["tune_second_pass"]["score"])
    perplexities = model_perplexities(trained, DEV[1])
    assert perplexities.mixture < perplexities.backoff


def test_the_second_pass_chooses_unless_turned_off(cli, tiny):
    assert cli("translate", tiny, input=b"maison\n\n").stdout == b"home\n\n"
    assert cli("translate", tiny, "--no-rescore", input=b"maison\n\n").stdout == b"house\n\n"
    translator = Translator(tiny)
    assert list(translator.stream(iter(["maison"]))) == translator.nbest(["maison"], 1).texts == ["home"]
    assert translator.translate([]) == translator.nbest([], 3).texts == []


def test_its_lms_know_copied_words_but_not_markers(tiny):
    lists = Translator(tiny, tokenized=True).nbest(["Zork", "other", "</s>"], 1)
    assert lists.layout[-1].name == "LM1"
    assert lists.features[:, -1] / math.log(10) == pytest.approx([-1.8, -3.5, -3.5])


def test_lists_start_with_the_translation_whatever_the_batch(copied):
    translator = Translator(copied, threads=2)
    lists, weights = translator.nbest(SOURCES, 5), translator.model.second_pass.weights
    assert [own.texts[0] for own in lists] == translator.translate(SOURCES)
    assert translator.translate(SOURCES * 3) == [translator.translate([line])[0] for line in SOURCES] * 3
    assert lists.scores == pytest.approx(lists.features @ weights + lists.fixed, abs=1e-4)
    assert translator.nbest(SOURCES[:1], 50).sizes.tolist() == [50]


def test_a_very_long_line_gets_a_shorter_list(tiny):
    translator, sources = Translator(tiny), ["maison", "maison " * 20_000, "maison Zork"]
    before, long, after = translator.translate(sources)
    assert (before, len(long.split()), after) == ("home", 20_000, "home Zork")
    assert "home" in long
    assert np.diff(translator.candidates(sources).offsets).tolist() == [2, 52, 4]


def test_a_joining_lm_changes_nothing_until_it_is_tuned(tiny):
    model = load_model(tiny)
    joined = with_lm(model, model.second_pass.lms[0])
    assert Translator(joined).translate(["maison"]) == ["house"]


def test_an_untuned_cslm_shares_its_back_off_lms_weight(trained):
    model = load_model(trained)
    weight, cslm = model.weighted.by_name()["LM0"][0], model.second_pass.lms[-1]
    for replacing, expected in (False, [weight / 2, weight / 2]), (True, [model.weights[-1], weight]):
        second = with_cslm(model, cslm, replacing).second_pass
        assert second_weights(model.weighted, second).weights[-2:].tolist() == expected
    with pytest.raises(InputError, match="another back-off LM"):
        with_cslm(replace(model, second_pass=None), cslm)


def test_tuning_the_first_pass_alone_unties_the_second(copied, caplog):
    edit(
        copied,
        "[first_pass.weights]\nTranslationModel0 = [\n    ",
        "[first_pass.weights]\nTranslationModel0 = [\n-1,#",
    )
    tune(copied, DEV, passes="first", optimizer="condor", nbest=10)
    assert load_model(copied).second_pass.weights is None
    assert "until it is tuned again" in caplog.text
    assert "not tuned yet" in describe_model(copied)
    first = load_model(copied).weights
    tuning = tune(copied, DEV, passes="second", optimizer="mert")
    assert load_model(copied).second_pass.weights.tolist() == tuning.best.weights
    assert load_model(copied).weights.tolist() == first.tolist()


def test_tuning_takes_both_passes_by_default(cli, copied):
    (copied / "report.json").unlink()
    cli("tune", copied, "--dev", *DEV, "--nbest", 10, "--optimizer", "mert", "--threads", 1)
    model, report = load_model(copied), read_report(copied)
    assert model.weights.tolist() == report["tune"]["weights"]
    assert model.second_pass.weights.tolist() == report["tune_second_pass"]["weights"]


def test_it_is_saved_described_and_left_out_of_an_export(copied, tmp_path, caplog):
    save_model(load_model(copied), tmp_path / "saved")
    assert (
        Translator(tmp_path / "saved").nbest(SOURCES, 2).block == Translator(copied).nbest(SOURCES, 2).block
    )
    assert "projection x hidden 16 x 24; short-list 997; mixed with LM1" in describe_model(copied)
    with caplog.at_level(logging.WARNING):
        export_moses(copied, tmp_path / "moses")
    assert "only the first pass" in caplog.text
    assert "CSLM" not in (tmp_path / "moses/moses.ini").read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("nbest = 30", "nbest = 0", "second_pass.nbest must be from 1"),
        ('replaces = "LM0"', 'replaces = "LM7"', "no feature 'LM7' to replace"),
        ('replaces = "LM0"', 'replaces = "TranslationModel0"', "has 4 column"),
        ('replaces = "LM0"', 'replace = "LM0"', "replace is not known"),
        ('backoff = "LM1"', 'backoff = "LM0"', "trained for another back-off LM"),
        ('backoff = "LM1"', 'backoff = "Distortion0"', "must name a back-off LM"),
        ('name = "LM1"', 'name = "LM0"', "must be used once"),
        ('checksum = "', 'checksum = "../', "8 hexadecimal digits"),
        ("CSLM0 = ", "CSLM = ", "second_pass.weights.CSLM0 is missing"),
    ],
)
def test_a_wrong_edit_is_named(copied, old, new, message):
    edit(copied, old, new)
    with pytest.raises(InputError, match=message):
        load_model(copied)


def test_a_new_cslm_takes_the_place_of_the_old(cli, copied):
    text, sizes = DEMO / "train.en", ["--projection", 8, "--projection", 4, "--hidden", 8, "--epochs", 1]
    texts = ["--text", text, "--share", 1, "--text", text, "--share", 0.1, "--dev", DEV[1]]
    old = contents(copied)
    cli("cslm", "train", copied, *texts, *sizes, "--threads", 1, "--lm-order", 5, "--replace")
    model = load_model(copied)
    assert model.second_pass.extras == (Extra("LM1", "LM0"), Extra("CSLM0", "LM1", "LM1"))
    assert (model.second_pass.nbest, model.second_pass.weights, model.backoff_lms["LM1"].order) == (
        30,
        None,
        5,
    )
    assert len(list(copied.iterdir())) == len(old)
    assert b"network 1:" in cli("cslm", "perplexity", copied, DEV[1]).stdout


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"settings": replace(SMALL, learning_rate=1e6)}, "diverged"),
        ({"texts": DEMO / "train.es"}, "the LM's language"),
        ({"shares": [1, 1]}, "one for each"),
        ({"lm": DEV[0]}, "ARPA"),
        ({"nbest": 0}, "from 1 to"),
    ],
)
def test_a_failed_run_leaves_the_model_alone(copied, options, message):
    before = contents(copied)
    with pytest.raises(InputError, match=message):
        add_cslm(
            copied, **{"texts": DEMO / "train.en", "dev": DEV[1], "settings": SMALL, "threads": 1} | options
        )
    assert contents(copied) == before


def test_the_old_model_loads_until_the_last_moment(copied, monkeypatch):
    before, model = contents(copied), load_model(copied)

    def interrupted(*arguments):
        assert len(contents(copied)) > len(before)
        assert load_model(copied).second_pass.extras == model.second_pass.extras
        raise KeyboardInterrupt

    monkeypatch.setattr(model_folder, "write_second_pass", interrupted)
    with pytest.raises(KeyboardInterrupt):
        save_second_pass(copied, with_lm(model, model.lms[0]))
    assert contents(copied) == before


def test_a_model_without_one_says_how_to_add_it(tiny):
    save_second_pass(tiny, replace(load_model(tiny), second_pass=None))
    for work in (lambda: tune(tiny, DEV, passes="second")), (lambda: model_perplexities(tiny, DEV[1])):
        with pytest.raises(InputError, match="phrasebeam cslm train"):
            work()


def test_features_added_from_python_equal_the_second_passs(copied, monkeypatch):
    monkeypatch.setattr("phrasebeam.search.candidates.PART_WORDS", 500)
    monkeypatch.setattr("phrasebeam.kernels.cpu.backend.CpuBackend.batch_bytes", lambda backend, n: 700)
    translator, sources = Translator(copied, threads=2), [*SOURCES * 4, "Otro Quux"]
    (lm, cslm), weights = translator.model.second_pass.lms, translator.model.second_pass.weights
    lists = translator.without_rescoring().candidates(sources, 30)
    lists = lists.with_feature("LM1", lm, replaces="LM0").with_feature("CSLM0", cslm).with_weights(weights)
    assert np.abs(lists.features - translator.candidates(sources).features).max() < 1e-3
    assert lists.top(1).texts == translator.translate(sources)


def test_lms_and_functions_see_tokens(trained):
    translator = Translator(trained, rescore=False)
    lists = translator.candidates(SOURCES[:1], 10).with_feature("Again", translator.model.lms[0])
    assert (lists.tokens[0][-7:], lists.top(1).texts[0][-6:]) == ("river .", "river.")
    assert lists.features[:, -1] == pytest.approx(lists.features[:, 10])
    last = lists.tokens[-1]
    chosen = lists.with_feature(
        "Last", lambda own: [[line == last, 0] for line in own.tokens], weight=[99, 1]
    )
    assert chosen.ranking(1).values.tolist() == [9]


@pytest.mark.parametrize(
    ("name", "values", "options", "message"),
    [
        ("Mine", [1], {}, "all 2 entries"),
        ("Mine", [1, np.nan], {}, "finite"),
        ("KENLM0", [1, 2], {}, "one new word"),
        ("Mine", [1, 2], {"replaces": "LM9"}, "choose from"),
        ("Mine", [1, 2], {"weight": [1, 2]}, "finite weights"),
    ],
)
def test_a_feature_that_does_not_fit_is_refused(tiny, name, values, options, message):
    lists = Translator(tiny, rescore=False).candidates(["maison"], 2)
    with pytest.raises(InputError, match=message):
        lists.with_feature(name, lambda lists: values, **options)
