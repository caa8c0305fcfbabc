"""Translating and tuning on real Dask workers. The oracle is one process."""

import logging
import queue
import shutil
from dataclasses import replace

import numpy as np
import pytest
from local_cluster import LocalCluster
from moses_files import ARPA
from numbered import edit, numbered, tiny_model

from phrasebeam import InputError, Translator, load_model, tune
from phrasebeam.files import lines_of
from phrasebeam.formats.arpa import read_arpa
from phrasebeam.model.folder import save_model, save_second_pass
from phrasebeam.model.ngram_build import build_lm
from phrasebeam.training.second_pass import with_lm

dask = pytest.importorskip("dask")
psutil = pytest.importorskip("psutil")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with LocalCluster(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_worker()
        yield cluster


def both(cluster, folder, **settings):
    return [
        Translator(folder, threads=1, scheduler=address, **settings) for address in (None, cluster.address)
    ]


def assert_same_files(translators, folder, text, **options):
    (folder / "in").write_bytes(text)
    for name, translator in zip(["own", "theirs"], translators, strict=True):
        translator.translate_file(folder / "in", folder / name, **options)
    assert (folder / "theirs").read_bytes() == (folder / "own").read_bytes() != b""


@pytest.mark.parametrize(
    ("settings", "options"),
    [
        ({}, {}),
        ({"tokenized": True, "beam": 1}, {"nbest": 3}),
        ({"input_format": "cn", "log_weights": True}, {"nbest": 2}),
        ({"markup": "inclusive", "drop_unknown": True, "monotone_at_punctuation": True}, {"format": "jsonl"}),
    ],
)
def test_every_setting_travels(cluster, folder, tmp_path, settings, options):
    text = numbered(1000, settings.get("input_format", "text"))
    text = text.replace(b"Maison bleue 7 ", b'<a translation="hut">maison</a> , x ')
    assert_same_files(both(cluster, folder, **settings), tmp_path, text, **options)


def test_a_glossary_and_a_restorer_travel(cluster, folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = load_model(folder)
    save_model(replace(model, text=replace(model.text, source_lang="en", restorer=True)), "restorer")
    (tmp_path / "terms").write_text("bleue\tazure\nbleue\tsky\n")
    translators = both(cluster, folder, glossary="terms", restore_after="restorer")
    (tmp_path / "terms").unlink()
    assert_same_files(translators, tmp_path, numbered(10), nbest=3)


def test_the_python_results_are_the_same(cluster, folder):
    own, theirs = (one.with_weights(one.model.weights[::-1]) for one in both(cluster, folder))
    lines = lines_of(numbered(700))
    assert theirs.translate(lines) == list(theirs.stream(lines)) == own.translate(lines)
    assert theirs.translate([]) == []
    assert theirs.details(lines[:5]) == own.details(lines[:5])
    assert theirs.candidates(lines, 2).block == own.candidates(lines, 2).block


def test_a_lone_line_is_answered_at_once(cluster, folder):
    typed = queue.Queue()
    results = Translator(folder, scheduler=cluster.address).stream(iter(typed.get, None))
    for _ in range(2):
        typed.put("maison")
        assert next(results) == "House"
    typed.put(None)
    assert list(results) == []


def test_an_error_names_its_line_and_one_process_goes_on(cluster, folder, tmp_path, caplog):
    own, theirs = both(cluster, folder, markup="exclusive")
    files = tmp_path / "in", tmp_path / "out"
    files[0].write_bytes(numbered(2000).replace(b" 1900 ", b" </a> "))
    with pytest.raises(InputError, match="in, line 1901:"):
        theirs.translate_file(*files)
    files[0].write_bytes(numbered(2000))
    with caplog.at_level(logging.INFO, "phrasebeam"):
        own.translate_file(*files)
    assert "Going on" in caplog.text
    assert lines_of(files[1].read_bytes()) == own.translate(lines_of(numbered(2000)))


def test_the_command_line_with_many_files(cli, cluster, folder, tmp_path):
    for name in "ab":
        (tmp_path / name).write_text(f"{name} maison")
    cli("translate", folder, "-i", "a", "b", "-o", "out", "--scheduler", cluster.address, cwd=tmp_path)
    assert [(tmp_path / "out" / name).read_text() for name in "ab"] == ["A house\n", "B house\n"]


def test_tuning_gives_the_same_weights_and_loads_the_model_once(cluster, folder, tmp_path):
    (tmp_path / "lm").write_text(ARPA.replace("-0.75\thouse", "-9\thouse"))
    (tmp_path / "dev.fr").write_text("".join(f"maison {n} b c maison\n" for n in range(9)))
    (tmp_path / "dev.en").write_text("".join(f"Home {n} b c home\n" for n in range(9)))
    copies = [shutil.copytree(folder, tmp_path / name) for name in ("own", "theirs")]
    for copy in copies:
        save_second_pass(
            copy, with_lm(load_model(copy), build_lm(read_arpa(tmp_path / "lm")), replacing=True)
        )
    for copy, address in zip(copies, (None, cluster.address), strict=True):
        # After the first round the table is gone, so a second load would fail.
        def hide(share, table=copy / "phrases.safetensors"):
            table.unlink(missing_ok=True)

        dev = [tmp_path / "dev.fr", tmp_path / "dev.en"]
        tune(copy, dev, optimizer="mert", metric="chrf", threads=1, scheduler=address, progress=hide)
        shutil.copy(folder / "phrases.safetensors", copy)
    own, theirs = map(load_model, copies)
    assert not np.array_equal(own.weights, load_model(folder).weights)
    assert np.array_equal(own.weights, theirs.weights)
    assert np.array_equal(own.second_pass.weights, theirs.second_pass.weights)


def test_workers_use_the_clients_weights_even_if_the_folder_is_tuned_meanwhile(cluster, folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "model")
    translators = both(cluster, copy)
    edit(copy / "model.toml", b"0.75", b"-5")
    assert_same_files(translators, tmp_path, numbered(5), nbest=2)


def test_a_worker_with_another_model_or_version_says_so(cluster, folder, tmp_path, monkeypatch):
    copy = shutil.copytree(folder, tmp_path / "model")
    translator = Translator(copy, scheduler=cluster.address)
    edit(copy / "model.toml", b"limit = 4", b"limit = 5")
    with pytest.raises(InputError, match=r"the worker on .* the model differs from the client's"):
        translator.translate(["maison"])
    shutil.rmtree(copy)
    with pytest.raises(InputError, match=r"the worker on .*no such model folder.*same path"):
        translator.translate(["maison"])
    monkeypatch.setattr("phrasebeam.jobs.cluster.own_version", lambda: "0.0.1")
    with pytest.raises(InputError, match=r"the client has 0\.0\.1"):
        translator.translate(["maison"])
    with pytest.raises(InputError, match="give its folder"):
        Translator(load_model(folder), scheduler=cluster.address)


def test_nothing_listens_beyond_this_machine(cluster, folder):
    Translator(folder, scheduler=cluster.address).translate(["maison"])
    sockets = [one for process in cluster.processes for one in psutil.Process(process.pid).net_connections()]
    assert {one.laddr.ip for one in sockets} == {"127.0.0.1"}


def test_workers_join_late_and_die_and_so_does_the_scheduler(folder, tmp_path):
    lines = lines_of(numbered(40_000))
    expected = Translator(folder, threads=1).translate(lines)
    with LocalCluster(tmp_path) as cluster, pytest.MonkeyPatch.context() as patch:
        notices = []
        patch.setattr(
            "phrasebeam.jobs.cluster.log.warning", lambda text: notices.append(text) or cluster.add_worker()
        )
        translator = Translator(folder, scheduler=cluster.address)
        results = translator.stream(lines)
        first = next(results)
        cluster.processes[1].kill()
        assert [first, *results] == expected
        assert ["has no workers" in notice for notice in notices] == [True, True]

        with dask.config.set({"distributed.comm.timeouts.connect": "1s"}):
            results = translator.stream(lines)
            next(results)
            cluster.processes[0].kill()
            with pytest.raises(InputError, match="connection to the scheduler is lost"):
                list(results)
            with pytest.raises(InputError, match="no Dask scheduler answers"):
                translator.translate(["maison"])
