"""Training a whole system, on the demo corpus."""

import gzip
import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from conftest import ROOT

from phrasebeam import InputError, Translator, load_model, score, train
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.text.settings import TextSettings
from phrasebeam.training import first_stages
from phrasebeam.training.corpus import read_parallel, spell_out
from phrasebeam.training.prepare import prepare
from phrasebeam.tuning.devset import read_dev

DEMO = ROOT / "models/demo"
CORPUS, DEV = (DEMO / "train.es", DEMO / "train.en"), (DEMO / "dev.es", DEMO / "dev.en")
LANGUAGES = {"source_lang": "es", "target_lang": "en"}
OPTIONS = "--source-lang", "es", "--target-lang", "en"


def lines(path):
    return lines_of(read_block(path))


def write(folder, **texts):
    for name, text in texts.items():
        (folder / name).write_bytes(block_of(text))
    return tuple(folder / name for name in texts)


def stored(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir() if path.name != "report.json"}


def bleu(translator):
    return score(translator.translate(lines(DEMO / "test.es")), lines(DEMO / "test.en"), "bleu")["bleu"].score


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained") / "model"
    train(folder, CORPUS, DEV, threads=1, **LANGUAGES)
    return folder


def test_the_demo(cli, tmp_path):
    output = cli("demo", cwd=tmp_path).stdout.decode()
    assert float(output.partition("BLEU")[2].split()[0]) > 40
    assert not set(lines(DEMO / "test.es")) & set(lines(DEMO / "train.es") + lines(DEMO / "dev.es"))
    assert list(tmp_path.iterdir()) == []


def test_the_report_has_the_score_that_the_model_gets(trained):
    report = json.loads((trained / "report.json").read_text())
    decoded = score(Translator(trained).translate(lines(DEV[0])), lines(DEV[1]), "bleu")["bleu"].score
    scores = [iteration["score"] for iteration in report["tune"]["iterations"]]
    assert decoded == pytest.approx(max(scores))
    assert decoded > scores[0]
    assert report["prepare"]["pairs_read"] == len(lines(CORPUS[0]))
    assert all(stage["cpu_seconds"] >= 0 for stage in report.values())
    assert [path.name for path in trained.parent.iterdir()] == ["model"]


def test_threads_and_the_way_files_are_saved_do_not_change_the_model(cli, trained, tmp_path):
    (tmp_path / "es").write_bytes(b"\xef\xbb\xbf" + CORPUS[0].read_bytes().replace(b"\n", b"\r\n"))
    (tmp_path / "en.gz").write_bytes(gzip.compress(CORPUS[1].read_bytes().rstrip()))
    cli("train", "model", "--corpus", "es", "en.gz", "--dev", *DEV, *OPTIONS, "--threads", 3, cwd=tmp_path)
    assert stored(tmp_path / "model") == stored(trained)


def test_a_killed_run_goes_on_and_gives_the_same_model(cli, trained, tmp_path):
    arguments = "train", tmp_path / "model", "--corpus", *CORPUS, "--dev", *DEV, *OPTIONS
    with subprocess.Popen([sys.executable, ROOT / "cli.py", *arguments], stderr=subprocess.PIPE) as process:
        while process.poll() is None and not any(tmp_path.glob("model.training/align-*")):
            time.sleep(0.005)
        process.send_signal(signal.SIGSTOP)
        assert b"another run" in cli(*arguments, status=1).stderr
        process.kill()
    assert not (tmp_path / "model").exists()
    assert b"Aligning words: done in an earlier run" in cli(*arguments).stderr
    assert stored(tmp_path / "model") == stored(trained)
    assert [path.name for path in tmp_path.iterdir()] == ["model"]


def test_stages_of_other_inputs_are_not_reused(trained, tmp_path, monkeypatch):
    def full_disk(*arguments, **options):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(first_stages, "tune_weights", full_disk)
        train(tmp_path / "model", DEV, DEV, **LANGUAGES)
    train(tmp_path / "model", CORPUS, DEV, **LANGUAGES)
    assert stored(tmp_path / "model") == stored(trained)


def test_without_a_dev_set_pairs_are_held_out(cli, tmp_path):
    said = cli("train", tmp_path / "model", "--corpus", *CORPUS, *OPTIONS).stderr
    facts = json.loads((tmp_path / "model/report.json").read_text())
    held = len(lines(CORPUS[0])) // 10
    assert f"{held} pairs are held out".encode() in said
    assert (facts["prepare"]["pairs"], facts["tune"]["sentences"]) == (len(lines(CORPUS[0])) - held, held)
    assert facts["tune"]["score"] < 80  # Sentences that stayed in training would come back whole.


@pytest.mark.parametrize("copies", [1, 500])
def test_a_tiny_or_repetitive_corpus(tmp_path, copies):
    corpus = write(tmp_path, es=["el gato", "", "el perro"] * copies, en=["the cat", "", "the dog"] * copies)
    train(tmp_path / "model", corpus, **LANGUAGES)
    assert Translator(tmp_path / "model").translate(["el perro"]) == ["The dog"]


def test_empty_dev_lines_markers_and_monolingual_text(tmp_path):
    source, target, more, dev_source, reference = write(
        tmp_path,
        es=[*lines(CORPUS[0]), "Escribe <s> o ||| o <unk> en el papel."],
        en=[*lines(CORPUS[1]), "Write <s> or ||| or <unk> on the paper."],
        more=["", "The zeppelin is here."],
        dev_es=["", *lines(DEV[0])[:20], "Hola."],
        dev_en=["Hello.", *lines(DEV[1])[:20], " "],
    )
    facts = train(
        tmp_path / "model", (source, target), (dev_source, reference), monolingual=[more], **LANGUAGES
    )
    assert facts["tune"]["sentences"] == 20
    assert "zeppelin" in load_model(tmp_path / "model").lms[0].words.tolist()
    assert Translator(tmp_path / "model").translate(lines(source)[-1:]) == lines(target)[-1:]


def test_bad_pairs_are_counted_by_reason():
    pairs = {
        ("una casa", "a house"): None,
        ("sí", "yes, I suppose so"): None,
        ("ñ" * 21, "n" * 83): None,
        ("Es <b>muy</b> importante.", "It is <b>very</b> important."): None,
        ("", "nothing"): "empty",
        ("nada", "\u200b"): "empty",
        ("a " * 101, "b " * 100): "too long",
        ("<td class='x'>1</td>", "<td class='x'>1</td>"): "mostly markup",
        ("sí", "n" * 20): "uneven lengths",
        ("ñ" * 21, "n" * 84): "uneven lengths",
    }
    prepared = prepare(*([block_of(side)] for side in zip(*pairs, strict=True)), TextSettings("es", "en"))
    assert prepared.kept.tolist() == [0, 1, 2, 3]
    assert prepared.dropped == {"empty": 2, "too long": 1, "mostly markup": 1, "uneven lengths": 2}


def test_only_rare_hyphenated_words_with_known_parts_are_split():
    text = [block_of(["el norte y el sur", "norte-sur", "norte-xyz", *["el sur-norte"] * 4])]
    words, source, _ = prepare(text, text, TextSettings("es", "es")).corpus
    assert lines_of(b"".join(spell_out(words, source)))[1:4] == ["norte @-@ sur", "norte-xyz", "el sur-norte"]


def test_hyphens_come_back_and_unknown_words_are_untouched(trained):
    translator = Translator(trained)
    assert translator.translate(["perro-gato"]) in (["Dog-cat"], ["Cat-dog"])
    names = [
        "Zyx-perro",
        "iPhone",
        "McDonnell",
        "Łódź",
        "ÅNGSTRÖM",
        "O'Brien",
        "N'Diaye",
        "R&D",
        "C++",
        "김 민수",
    ]
    assert translator.translate(names) == names
    assert translator.translate([f"Mi hermano vive en {name}." for name in names]) == [
        f"My brother lives in {name}." for name in names
    ]


def test_stage_by_stage_with_the_users_own_alignments(cli, tmp_path):
    cli("corpus", "prepare", *CORPUS, "-o", "es", "en", *OPTIONS, cwd=tmp_path)
    cli("align", "es", "en", "-o", "links", cwd=tmp_path)
    train_options = "--corpus", "es", "en", "--alignments", "links", *OPTIONS
    assert b"--tokenized" in cli("train", "model", *train_options, cwd=tmp_path, status=1).stderr
    cli("train", "model", *train_options, "--tokenized", cwd=tmp_path)
    assert "align" not in json.loads((tmp_path / "model/report.json").read_text())
    assert bleu(Translator(tmp_path / "model")) > 40


def test_an_export_imports_to_the_same_translations(cli, trained, tmp_path):
    cli("export", trained, "moses", cwd=tmp_path)
    cli("import", "moses/moses.ini", "again", cwd=tmp_path)
    sources = [*lines(DEMO / "test.es"), "perro-gato"]
    first, second = (Translator(model).nbest(sources, 1) for model in (trained, tmp_path / "again"))
    assert first.texts == second.texts
    np.testing.assert_allclose(first.scores, second.scores, atol=1e-4)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"corpus": (CORPUS[0], DEV[1])}, r"1,218 lines but .* has 120"),
        ({"dev": (DEV[0], CORPUS[1])}, r"1218 segments but .* has 120"),
        ({"source_lang": None, "target_lang": None}, "--source-lang"),
        ({"lm_order": 0}, "order"),
        ({"metric": "meteor"}, "choose from"),
    ],
)
def test_mistakes_are_named_and_leave_nothing_behind(tmp_path, changes, message):
    with pytest.raises(InputError, match=message):
        train(tmp_path / "model", **{"corpus": CORPUS, "dev": DEV} | LANGUAGES | changes)
    assert list(tmp_path.iterdir()) == []


def test_other_folders_are_never_touched(trained, tmp_path):
    shutil.copytree(trained, tmp_path / "model.training")
    for name, message in ("model.training", "already exists"), ("model", "move the folder away"):
        with pytest.raises(InputError, match=message):
            train(tmp_path / name, CORPUS, DEV, **LANGUAGES)
    assert stored(tmp_path / "model.training") == stored(trained)


@pytest.mark.parametrize("metric", ["bleu", "chrf", "ter", "wer"])
def test_tuning_mends_bad_weights(cli, trained, tmp_path, metric):
    model = shutil.copytree(trained, tmp_path / "model")
    settings = (model / "model.toml").read_text()
    (model / "model.toml").write_text(settings.replace("WordPenalty0 = ", "WordPenalty0 = -3 # "))
    sources, references = lines(DEV[0]), [lines(DEV[1]), [line.upper() for line in lines(DEV[1])]]
    before = score(Translator(model).translate(sources), references, metric)[metric].score
    cli("tune", model, "--dev", *DEV, "--ref", *write(tmp_path, upper=references[1]), "--metric", metric)
    after = score(Translator(model).translate(sources), references, metric)[metric].score
    facts = json.loads((model / "report.json").read_text())["tune"]
    assert (facts["iterations"][0]["score"], facts["score"]) == (pytest.approx(before), pytest.approx(after))
    assert (after - before) * (1 if metric in ("bleu", "chrf") else -1) > 30
    assert -3 in facts["iterations"][0]["weights"]


def test_blank_lines_at_the_end_of_one_file_do_no_harm_but_elsewhere_they_do(tmp_path):
    target, padded, shifted = write(
        tmp_path, en=["a", "b", ""], padded=["c", "d", " ", "", ""], shifted=["c", "", "d", ""]
    )
    assert read_parallel(padded, target) == ([b"c\nd\n"], [b"a\nb\n"])
    assert read_dev([padded, target]) == (["c", "d"], [["a", "b"]])
    with pytest.raises(InputError, match=r"4 lines but .* has 3"):
        read_parallel(shifted, target)
    with pytest.raises(InputError, match=r"3 segments but .* has 4"):
        read_dev([shifted, target])
