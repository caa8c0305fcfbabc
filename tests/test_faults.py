"""kill -9 and a full disk leave what was there before, and the next run leaves no litter."""

import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT
from damage import EFFORT
from moses_files import write_moses

from phrasebeam.batches import Batch
from phrasebeam.errors import InputError
from phrasebeam.inputs import Text

DEMO = ROOT / "models/demo"
COMMANDS = {
    "import": "import moses/moses.ini new",
    "translate": "translate model -i dev.fr -o out --threads 1",
    "tune": "tune model --dev dev.fr dev.en --threads 1",
    "train": "train new --corpus train.es train.en --tokenized --threads 1",
}
KILLED_AT_A_RENAME = """
import itertools, os, signal, sys
from phrasebeam.commands import main

fatal, renames = int(sys.argv.pop(1)), itertools.count(1)

def watch(event, arguments):
    if event == "os.rename" and "__pycache__" not in str(arguments[0]) and next(renames) == fatal:
        os.kill(os.getpid(), signal.SIGKILL)

sys.addaudithook(watch)
main()
"""


def files_in(folder):
    """The report is left out, as it holds times."""
    paths = [path for path in folder.rglob("*") if path.name != "report.json"]
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in paths}


@pytest.fixture(scope="module", params=COMMANDS)
def job(request, tmp_path_factory, cli):
    """A command, a folder to run it in, and the files that an undisturbed run leaves there."""
    command, folder = COMMANDS[request.param].split(), tmp_path_factory.mktemp("before")
    write_moses(folder / "moses")
    shutil.copytree(ROOT / "tests/stored/format-1", folder / "model")
    (folder / "dev.fr").write_text("maison bleue maison maison\n" * 50)
    (folder / "dev.en").write_text("Blue house home home\n" * 50)
    (folder / "out").write_text("an earlier result\n")
    for name in "train.es", "train.en":
        (folder / name).write_bytes(b"".join((DEMO / name).read_bytes().splitlines(True)[:200]))
    done = shutil.copytree(folder, tmp_path_factory.mktemp("after") / "copy")
    cli(*command, cwd=done)
    assert files_in(done) != files_in(folder)
    return command, folder, files_in(done)


def assert_whole(folder, before, after):
    """Each result is as it was, or as it should become."""
    for name in map(Path, ("out", "model", "new")):
        now, old, new = (
            {path: data for path, data in files.items() if path.is_relative_to(name) and path.name[0] != "."}
            for files in (files_in(folder), before, after)
        )
        assert now in (old, new)


def test_faults_lose_nothing(job, cli, tmp_path):
    command, original, after = job
    folder, before = shutil.copytree(original, tmp_path / "work"), files_in(original)

    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    said = cli(*command, cwd=folder, preexec_fn=fill_the_disk, status=1).stderr.decode().splitlines()[-1]
    assert said.endswith("File too large; make room there, and run the command again")
    assert ".tmp" not in said and any(name in said for name in ("out:", "model/", "new"))
    assert_whole(folder, before, before)

    statuses = []
    for fatal in range(1, 1 + min(2 * EFFORT, 12)):
        killed = [sys.executable, "-c", KILLED_AT_A_RENAME, str(fatal), *command]
        statuses.append(subprocess.run(killed, cwd=folder, capture_output=True).returncode)
        assert_whole(folder, before, after)
        if statuses[-1] == 0:
            break
    else:
        cli(*command, cwd=folder)
    assert statuses[0] == -signal.SIGKILL
    assert files_in(folder) == after


def test_training_names_its_folder_on_a_disk_that_is_full_from_the_start(cli, tmp_path):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    command = "train", "new", "--corpus", DEMO / "dev.es", DEMO / "dev.en", "--tokenized"
    said = cli(*command, cwd=tmp_path, preexec_fn=fill_the_disk, status=1).stderr
    assert b"new.training: File too large; make room there" in said


def test_a_line_of_too_many_words_is_refused_before_it_is_tokenised():
    with pytest.raises(InputError, match="line 8: it has 11 words, and the limit is 10"):
        Text().tokens_of(Batch(b"short\n" + b"word " * 11 + b"\n", 6), pytest.fail, 10)


def test_only_the_beginning_of_a_huge_line_without_spaces_is_tokenised():
    sizes = []

    def tokenize(block):
        sizes.append(len(block))
        return block.replace(b",", b" , ")

    with pytest.raises(InputError, match=r"line 8: it has \d+ words or more, and the limit is 10"):
        Text().tokens_of(Batch(("short\n" + "été," * 1000 + "\n").encode(), 6), tokenize, 10)
    assert sum(sizes) < 100
    one_word = ("é" * 1000 + "\n").encode()
    assert Text().tokens_of(Batch(one_word, 0), tokenize, 10) == one_word
