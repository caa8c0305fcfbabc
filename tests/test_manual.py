"""The manual's examples run, and all that it names exists. See docs/testing.md."""

import glob
import pkgutil
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import tomllib
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer
from conftest import ROOT
from manual_files import make_files, make_models
from manual_pages import Page, command_lines, pages, without_redirections

import phrasebeam
from phrasebeam.commands import app, moses
from phrasebeam.moses.parameters import NAMES

PROGRAMS = {"phrasebeam": typer.main.get_command(app), "phrasebeam-moses": typer.main.get_command(moses.app)}
MANUAL = pages("README.md", "docs/*.md")
PAGES = [*MANUAL, *pages("CHANGELOG.md", "models/*.md")]
EXAMPLES = [page for page in MANUAL if page.blocks("sh", "python") and page.path.name != "benchmarks.md"]
OTHER_PROGRAMS_OPTIONS = {
    "dask": ["--memory-limit", "--nthreads"],
    "lmplz": ["--limit_vocab_file", "--discount_fallback", "--skip_symbols"],
    "mert-moses.pl": ["--decoder-flags"],
}
RECIPE = "system.toml"
"""What the examples call a page's first block of TOML."""

each_page = pytest.mark.parametrize("page", PAGES, ids=str)


def commands_in(group, path=()):
    for name, command in group.commands.items():
        if hasattr(command, "commands"):
            yield from commands_in(command, (*path, name))
        else:
            yield (*path, name), command


def options_of(command):
    names = (name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts))
    return {name for name in names if name.startswith("-")} | {"--help"}


COMMANDS = dict(commands_in(PROGRAMS["phrasebeam"]))


def command_named(words):
    """The command that the words start with, and the rest of them."""
    for length in 1, 2:
        if command := COMMANDS.get(tuple(words[:length])):
            return command, words[length:]
    return None, words


def options_in(words):
    return {match[0] for word in words if (match := re.match(r"--?[a-z][\w-]*", word))}


@pytest.fixture(scope="module")
def stand_ins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand-ins")
    make_files(folder)
    return folder, make_models(folder)


def run_program(arguments, given):
    """Ours run in this process, which saves loading the kernels for each."""
    if arguments[0] not in PROGRAMS:
        return subprocess.run(arguments, input=given, stdout=subprocess.PIPE, check=True).stdout
    with tempfile.TemporaryFile("w+") as stdin, tempfile.TemporaryFile("w+") as stdout:
        stdin.buffer.write(given)
        stdin.seek(0)
        with pytest.MonkeyPatch.context() as patch, pytest.raises(SystemExit) as ending:
            patch.setattr(sys, "stdin", stdin)
            patch.setattr(sys, "stdout", stdout)
            PROGRAMS[arguments[0]].main(arguments[1:], arguments[0])
        assert ending.value.code == 0, shlex.join(arguments)
        stdout.seek(0)
        return stdout.buffer.read()


def run_shell(script):
    for pipeline in command_lines(script):
        text = b""
        for command in pipeline:
            words, files = without_redirections(command)
            arguments = [
                one for word in words for one in (sorted(glob.glob(word)) if "*" in word else [word])
            ]
            text = run_program(arguments, Path(files["<"]).read_bytes() if "<" in files else text)
            if ">" in files:
                Path(files[">"]).write_bytes(text)


def models_made(page):
    """Those that the page's own examples make before they use them."""
    code = "\n".join(block.content for block in page.blocks("sh", "python"))
    return set(re.findall(r"""(?:phrasebeam[ .]train[ (]"?|phrasebeam import \S+ )([\w-]+)""", code))


@pytest.mark.parametrize("page", EXAMPLES, ids=str)
def test_the_examples_run(page, stand_ins, tmp_path, monkeypatch):
    blocks = page.blocks("sh", "python")
    for pipeline in re.findall(r"\w+_core_\w+", "".join(block.content for block in blocks)):
        if not find_spec(pipeline):
            pytest.skip(f"the spaCy pipeline {pipeline} is not installed")
    folder, models = stand_ins
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    for model in models & models_made(page):
        shutil.rmtree(tmp_path / model)
    for block in page.blocks("toml")[:1]:
        (tmp_path / RECIPE).write_text(block.content, "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("numba.config.NUMBA_DEFAULT_NUM_THREADS", 1)
    monkeypatch.setenv("PHRASEBEAM_CACHE", str(tmp_path / "cache"))
    names = {}
    for block in blocks:
        if block.info == "sh":
            run_shell(block.content)
        else:
            exec(compile("\n" * (block.map[0] + 1) + block.content, page.path, "exec"), names)


@each_page
def test_commands_and_toml_parse(page):
    for block in page.blocks("toml"):
        assert tomllib.loads(block.content)
    assert not [block for block in page.blocks("") if block.content.startswith("phrasebeam")]
    script = "".join(block.content for block in page.blocks("sh", "bash"))
    for command in (command for line in command_lines(script) for command in line):
        (program, *words), _ = without_redirections(command)
        if program == "phrasebeam":
            named, arguments = command_named(words)
            assert named, words
            named.make_context(program, [word.strip("[]") for word in arguments])
        elif program == "phrasebeam-moses":
            assert moses.parse_flags(words).keys() <= NAMES.keys()


@each_page
def test_the_options_in_the_text_exist(page):
    benchmarks = "".join(path.read_text("utf-8") for path in ROOT.glob("bench/*.py"))
    known = set(re.findall(r'"(--[\w-]+)"', benchmarks)).union(
        *map(options_of, COMMANDS.values()), *OTHER_PROGRAMS_OPTIONS.values()
    )
    for span in page.spans:
        command, words = command_named(span.removeprefix("phrasebeam ").split())
        if command:
            assert options_in(words) <= options_of(command), span
        elif span.startswith("--"):
            assert options_in(words) <= known, span
        elif span.startswith("phrasebeam "):
            assert any(path[0] == words[0] for path in COMMANDS), span


def test_the_manual_names_every_command_option_and_export():
    text = "".join(page.text for page in MANUAL)
    named = set(re.findall(r"(?<![\w-])--?[a-z][\w-]*", text))
    missing = [
        (path, parameter.opts)
        for path, command in COMMANDS.items()
        for parameter in command.params
        if parameter.opts[0].startswith("-") and not named & {*parameter.opts, *parameter.secondary_opts}
    ]
    missing += [path for path in COMMANDS if not re.search(rf"[` ]{path[-1]}[` ]", text)]
    missing += [name for name in phrasebeam.__all__ if name not in Page(ROOT / "docs/python.md").text]
    assert missing == []


def exists_in_python(name):
    try:
        pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        return False
    return True


@each_page
def test_python_names_and_paths_exist(page):
    """A table's heading may name the package that the names in its rows start from."""
    packages = [span for span in page.spans if re.fullmatch(r"phrasebeam(\.\w+)+", span)]
    assert [name for name in packages if not exists_in_python(name)] == []
    for package in re.findall(r"[Ii]n `(phrasebeam[\w.]*)` \|", page.text):
        table = page.text.partition(f"n `{package}` |")[2].partition("\n\n")[0]
        names = re.findall(r"`(?!phrasebeam)(\w+(?:\.\w+)+)(?<!\.perl)[(`]", table)
        assert [name for name in names if not exists_in_python(f"{package}.{name}")] == []
    paths = [span for span in page.spans if re.fullmatch(r"(?:[\w.]+/)+(\w+\.py)?|\w+\.py", span)]
    tree = [
        path.as_posix()
        for top in ("engine", "tests", "bench", "models")
        for path in (ROOT / top).glob("**/*")
    ]
    files = [*tree, *(path.as_posix() for path in ROOT.iterdir())]
    assert [path for path in paths if not any(one.endswith(f"/{path.rstrip('/')}") for one in files)] == []


@each_page
def test_links_lead_somewhere(page):
    for link in page.links:
        if not link.startswith("https://"):
            name, _, anchor = link.partition("#")
            target = page.path.parent / name if name else page.path
            assert target.exists(), link
            assert not anchor or anchor in Page(target).anchors, link


def test_the_readme_lists_every_page():
    assert set(map(str, pages("docs/*.md"))) <= set(Page(ROOT / "README.md").links)
