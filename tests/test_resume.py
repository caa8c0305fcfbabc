"""Runs that are stopped and go on, and runs over many files. The oracle is one unbroken run."""

import errno
import gzip
import os
import resource
import shutil
import subprocess
import sys
import time

import pytest
from conftest import ROOT
from numbered import edit, numbered, tiny_model
from xopen import xopen

from phrasebeam import InputError, Translator, load_model
from phrasebeam.files import read_block
from phrasebeam.passes import Passes

LINES = 3000


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tiny_model(tmp_path_factory.mktemp("tiny"))


@pytest.fixture(scope="module")
def translator(folder):
    return Translator(folder, threads=2)


@pytest.fixture
def files(tmp_path):
    (tmp_path / "in").write_bytes(numbered(LINES))
    (tmp_path / "out").write_bytes(b"earlier")
    return tmp_path / "in", tmp_path / "out"


@pytest.fixture
def decoded(monkeypatch):
    """The size of each batch that has been decoded."""
    sizes, read = [], Passes._read
    monkeypatch.setattr(Passes, "_read", lambda *given: sizes.append(len(given[1].block)) or read(*given))
    return sizes


def unbroken(translator, source, **options):
    target = source.with_name("unbroken")
    translator.translate_file(source, target, **options)
    text = target.read_bytes()
    target.unlink()
    return text


def interrupt(run, *arguments, after=5, **options):
    """Ctrl-C, once so many blocks have been read."""
    shares = []

    def progress(share):
        shares.append(share)
        if len(shares) > after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(*arguments, progress=progress, **options)


def hidden(folder):
    return sorted(path.name for path in folder.glob(".*"))


@pytest.mark.parametrize(
    ("format", "suffix", "options"),
    [
        *(("text", suffix, {}) for suffix in ["", ".gz", ".xz", ".bz2", ".zst"]),
        ("text", "", {"nbest": 2}),
        ("text", "", {"format": "jsonl"}),
        *((format, "", {"nbest": 1}) for format in ["plf", "cn", "slf"]),
    ],
)
def test_a_run_goes_on_where_it_was_stopped(folder, tmp_path, decoded, format, suffix, options):
    translator = Translator(folder, threads=1, input_format=format)
    source, target = tmp_path / f"in{suffix}", tmp_path / f"out{suffix}"
    text = numbered(40_000 // len(numbered(1, format)), format)
    with xopen(source, "wb", threads=0) as file:
        file.write(b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n"))
    for after in (1, 3):
        interrupt(translator.translate_file, source, target, after=after, **options)
        assert not target.exists()
    translator.translate_file(source, target, **options)
    assert sum(decoded) == len(text)
    assert read_block(target) == unbroken(translator, source, **options)
    assert not hidden(tmp_path)


def test_kill_9_and_a_second_run_meanwhile(cli, folder, translator, files):
    source, target = files
    source.write_bytes(numbered(5 * LINES))
    slowly = (
        "import sys, time, phrasebeam; phrasebeam.Translator(sys.argv[1], threads=1)"
        ".translate_file(*sys.argv[2:], progress=lambda share: time.sleep(0.2))"
    )
    journal = target.with_name(".out.journal")
    with subprocess.Popen([sys.executable, "-c", slowly, folder, *files], cwd=ROOT) as process:
        try:
            while process.poll() is None and not (journal.exists() and b"position" in journal.read_bytes()):
                time.sleep(0.05)
            for restart in (False, True):
                with pytest.raises(InputError, match="another run"):
                    translator.translate_file(*files, restart=restart)
        finally:
            process.kill()
    assert target.read_bytes() == b"earlier"
    command = ["translate", folder, "-i", source, "-o", target, "--threads", 2]
    assert b"--beam was 32 and is now 8" in cli(*command, "--beam", 8, status=1).stderr
    assert b"Going on" in cli(*command).stderr
    assert target.read_bytes() == unbroken(translator, source)


@pytest.mark.parametrize("sync_seconds", [0, 1])
def test_a_full_disk(translator, files, decoded, monkeypatch, sync_seconds):
    def slow_sync(file, sync=os.fsync):
        time.sleep(sync_seconds)
        sync(file)

    monkeypatch.setattr(os, "fsync", slow_sync)
    monkeypatch.setattr("phrasebeam.jobs.partial.CHECKPOINT_SECONDS", 0)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    expected = unbroken(translator, files[0])
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(expected) // 2, limits[1]))
    try:
        with pytest.raises(OSError) as caught:
            translator.translate_file(*files)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (caught.value.errno, caught.value.filename) == (errno.EFBIG, str(files[1]))
    assert files[1].read_bytes() == b"earlier"
    assert hidden(files[1].parent) == [".out.journal", ".out.partial"]
    translator.translate_file(*files)
    assert files[1].read_bytes() == expected


@pytest.mark.parametrize("name", [".out.partial", ".out.journal"])
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:-9],
        lambda data: data + b"\0" * 99,
        lambda data: data + b'\n{"position": 5}',
        lambda data: data[:50] + bytes(50) + data[100:],
    ],
)
def test_what_a_power_cut_leaves_never_spoils_the_output(translator, files, name, damage):
    interrupt(translator.translate_file, *files)
    path = files[1].with_name(name)
    path.write_bytes(damage(path.read_bytes()))
    translator.translate_file(*files)
    assert files[1].read_bytes() == unbroken(translator, files[0])


@pytest.mark.parametrize(
    ("change", "settings", "options", "message"),
    [
        (("in", b" 7 ", b" 8 "), {}, {}, "the input changed"),
        (("in", b" 2999 ", b" "), {}, {}, "the input changed"),
        (("model/model.toml", b"limit = 4", b"limit = 5"), {}, {}, "the model changed"),
        (("model/model.toml", b"0.75", b"0.5"), {}, {}, "weights changed"),
        (None, {"glossary": {"maison": "hut"}}, {}, "the glossary changed"),
        (None, {"tokenized": True}, {}, "--tokenized was off and is now on"),
        (None, {}, {"nbest": 1}, "--nbest was off and is now 1"),
    ],
)
def test_a_changed_run_is_refused(folder, translator, files, tmp_path, change, settings, options, message):
    interrupt(translator.translate_file, *files)
    kept = (tmp_path / ".out.partial").read_bytes()
    shutil.copytree(folder, tmp_path / "model")
    if change:
        edit(tmp_path / change[0], *change[1:])
    other = Translator(tmp_path / "model", threads=1, **settings)
    for _ in range(2):
        with pytest.raises(InputError, match=f"{message}.*--restart"):
            other.translate_file(*files, **options)
    assert (tmp_path / ".out.partial").read_bytes() == kept
    other.translate_file(*files, restart=True, **options)
    assert files[1].read_bytes() == unbroken(other, files[0], **options)


def test_moved_files_and_other_threads_are_no_change(folder, translator, files, tmp_path, decoded):
    interrupt(translator.translate_file, *files)
    moved = Translator(shutil.copytree(folder, tmp_path / "model"), threads=1, device="cpu")
    moved.translate_file(shutil.copy(files[0], tmp_path / "copy"), files[1])
    assert sum(decoded) == files[0].stat().st_size


def test_a_run_goes_on_after_its_bad_lines_are_mended(translator, files, decoded):
    source, target = files
    faults = {1500: b" \xe9 ", 2500: b" \xff "}
    for number, fault in faults.items():
        edit(source, b" %d " % number, fault)
    for number, fault in faults.items():
        with pytest.raises(InputError, match=f"in, line {number + 1}:"):
            translator.translate_file(*files)
        edit(source, fault, b" mended ")
    translator.translate_file(*files)
    assert sum(decoded) == source.stat().st_size
    assert target.read_bytes() == unbroken(translator, source)


@pytest.mark.parametrize("correction", ["input", "settings"])
def test_a_plain_error_never_makes_the_corrected_run_fail(folder, translator, files, correction):
    source, target = files
    edit(source, b" 2500 ", b" </a> ")
    with pytest.raises(InputError, match="line 2501"):
        Translator(folder, markup="exclusive", threads=1).translate_file(*files)
    if correction == "input":
        source.write_bytes(numbered(LINES, first=5))
        translator = Translator(folder, markup="exclusive", threads=1)
    translator.translate_file(*files)
    assert target.read_bytes() == unbroken(translator, source)


def test_a_model_in_memory_and_an_early_error_leave_nothing(folder, translator, files, tmp_path):
    interrupt(Translator(load_model(folder), threads=1).translate_file, *files)
    files[0].write_bytes(b"\xe9\n")
    with pytest.raises(InputError):
        translator.translate_file(*files)
    assert not hidden(tmp_path)


def test_an_output_keeps_its_mode_and_link_and_may_have_a_long_name(translator, files):
    source, target = files
    real = target.rename(target.with_name("x" * 255))
    real.chmod(0o640)
    target.symlink_to(real)
    interrupt(translator.translate_file, *files)
    translator.translate_file(*files)
    assert (real.read_bytes(), real.stat().st_mode & 0o777) == (unbroken(translator, source), 0o640)
    with pytest.raises(FileNotFoundError, match="missing/out"):
        translator.translate_file(source, target.with_name("missing") / "out")


@pytest.fixture
def inputs(tmp_path):
    """A folder with many small files, a large one, and awkward ones."""
    folder = tmp_path / "inputs"
    (folder / "deep").mkdir(parents=True)
    for number in range(40):
        (folder / f"{number:02}.fr").write_bytes(numbered(number % 4, first=number).rstrip())
    (folder / "20 large").write_bytes(numbered(LINES))
    (folder / "deep/a.gz").write_bytes(gzip.compress(numbered(2)))
    (folder / "set.sgm").write_text('<srcset><doc docid="d"><seg id="1">maison</seg></doc></srcset>')
    (folder / ".DS_Store").write_bytes(b"\0\xff")
    return folder


def contents(folder):
    return {
        str(path.relative_to(folder)): read_block(path) for path in folder.rglob("[!.]*") if path.is_file()
    }


@pytest.mark.parametrize("options", [{}, {"nbest": 2}])
def test_many_files_are_translated_as_each_alone(translator, inputs, tmp_path, options):
    shares = []
    translator.translate_files(inputs, tmp_path / "new/outputs", progress=shares.append, **options)
    alone = {name: unbroken(translator, inputs / name, **options) for name in contents(inputs)}
    assert contents(tmp_path / "new/outputs") == alone
    assert (shares, shares[-1]) == (sorted(shares), 1)


def test_a_rerun_does_only_what_is_left(folder, translator, inputs, decoded):
    outputs = inputs / "outputs"
    translator.translate_files(inputs, outputs)
    expected, size = contents(outputs), sum(decoded)
    shutil.rmtree(outputs)
    decoded.clear()
    interrupt(translator.translate_files, inputs, outputs, after=20)
    assert "19.fr" in contents(outputs)
    translator.translate_files(inputs, outputs)
    assert (contents(outputs), sum(decoded)) == (expected, size)

    decoded.clear()
    (inputs / "01.fr").write_text("maison\n")
    (outputs / "02.fr").unlink()
    (outputs / "03.fr").write_text("edited\n")
    os.utime(inputs / "03.fr", (0, 0))
    translator.translate_files(inputs, outputs)
    assert contents(outputs) == expected | {"01.fr": b"House\n", "03.fr": b"edited\n"}
    assert sum(decoded) == len(b"maison\n" + numbered(2, first=2))

    Translator(folder, threads=1, glossary={"maison": "hut"}).translate_files([inputs / "01.fr"], outputs)
    assert contents(outputs)["01.fr"] == b"Hut\n"
    translator.translate_files(inputs, outputs, restart=True)
    assert contents(outputs) == expected | {"01.fr": b"House\n"}


@pytest.mark.parametrize("fault", [b"\xe9", b"</a>\n"])
def test_a_fault_among_many_files_is_named(folder, inputs, tmp_path, fault):
    (inputs / "07.fr").write_bytes(b"maison\n\n" + fault)
    with pytest.raises(InputError, match=r"07\.fr, line 3:"):
        Translator(folder, markup="exclusive", threads=1).translate_files(inputs, tmp_path / "outputs")


def test_no_input_is_written_over(translator, inputs, tmp_path):
    before = contents(inputs)
    (tmp_path / "links").mkdir()
    (tmp_path / "links/01.fr").symlink_to(inputs / "02.fr")
    shutil.copy(inputs / "01.fr", tmp_path)
    for sources, target, message in [
        (inputs, inputs, "one of the inputs"),
        (inputs, tmp_path / "links", "one of the inputs"),
        ([inputs, tmp_path / "01.fr"], tmp_path / "outputs", "both it and"),
        (inputs, tmp_path / "01.fr", "need a folder"),
    ]:
        with pytest.raises(InputError, match=message):
            translator.translate_files(sources, target)
    assert contents(inputs) == before


def test_many_files_on_the_command_line(cli, folder, inputs, tmp_path):
    given = [inputs / "01.fr", inputs / "02.fr", "-i", inputs / "deep"]
    assert b"name it with -o" in cli("translate", folder, "-i", *given, status=1).stderr
    cli("translate", folder, "-i", *given, "-o", tmp_path / "outputs", "--threads", 1)
    assert contents(tmp_path / "outputs").keys() == {"01.fr", "02.fr", "a.gz"}
