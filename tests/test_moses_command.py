"""`phrasebeam-moses`. Expected lines are those that Moses writes for the same model and flags."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import sacrebleu
from moses_files import INI, write_moses

from phrasebeam.commands.moses import USAGE, parse_flags
from phrasebeam.errors import InputError
from phrasebeam.formats.moses_ini import read_moses_ini
from phrasebeam.model.moses import checked_model
from phrasebeam.moses.options import translator_options
from phrasebeam.moses.parameters import NAMES, Parameters
from phrasebeam.moses.run import run_moses

PROGRAM = "from phrasebeam.commands.moses import main; main()"
COMMAND = [sys.executable, "-c", PROGRAM]
TEXT = "la maison bleue , l&apos; été 42\n\nmaison 100%\n"
NUMBER = re.compile(r"(?<= )-?\d[\d.e-]*(?=\s)")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PHRASEBEAM_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def moses(tmp_path, capfd):
    """Returns standard output. `ini` is the text of the tiny model's, or a path."""

    def run(*arguments, text=TEXT, ini=INI):
        path = ini if isinstance(ini, Path) else write_moses(tmp_path / "model", ini)
        Path("input").write_text(text, "utf-8")
        run_moses(path, parse_flags([*arguments, "-input-file", "input"]))
        return capfd.readouterr().out

    return run


def assert_same_lists(found, expected):
    assert NUMBER.sub("#", found) == NUMBER.sub("#", expected)
    numbers = [list(map(float, NUMBER.findall(text))) for text in (found, expected)]
    assert numbers[0] == pytest.approx(numbers[1], rel=2e-5, abs=1e-5)


def test_flags_are_spelt_as_in_moses():
    arguments = "--config a -distortion-limit 3 -dl -1 -t --n-best-list - 5 -f b -f c"
    assert parse_flags(arguments.split()) == {
        "config": ["b"],
        "distortion-limit": ["-1"],
        "report-segmentation": [],
        "n-best-list": ["-", "5"],
    }
    assert all(re.search(rf"(-{short}, )?-{name}\b", USAGE) for name, short in NAMES.items())


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", "la blue house , summer 42 \n\n100% house \n"),
        ("-t", "la |0-0| blue house |1-2| , |3-3| summer |4-5| 42 |6-6| \n\n100% |1-1| house |0-0| \n"),
        (
            "-print-alignment-info",
            "la blue house , summer 42 ||| 0-0 1-2 2-1 3-3 5-4 6-5 \n||| \n100% house ||| 1-0 0-1 \n",
        ),
        (
            "-du -t -print-alignment-info",
            "blue house |1-2| summer |4-5| 42 |6-6| ||| 1-1 2-0 5-2 6-3 \n"
            "||| \n100% |1-1| house |0-0| ||| 1-0 0-1 \n",
        ),
        ("-dl 0", "la blue house , summer 42 \n\nhouse 100% \n"),
    ],
)
def test_translations(moses, flags, expected):
    assert moses(*flags.split()) == expected


def test_no_phrase_moves_across_punctuation(moses):
    text = "42 maison , 7\n"
    assert moses(text=text) == "42 , 7 house \n"
    assert moses("-mp", text=text) == "42 house , 7 \n"


def test_lists_go_to_a_file_or_replace_the_translations(moses):
    expected = (
        "0 ||| house |0-0|  ||| LexicalReordering0= -0.693147 0 0 0 0 0 Distortion0= 0"
        " KENLM0= -3.16605 WordPenalty0= -1 TM= -0.287682 -0.693147 ||| -1.60242\n"
        "0 ||| home |0-0|  ||| LexicalReordering0= -2.30259 0 0 0 0 0 Distortion0= 0"
        " KENLM0= -8.05905 WordPenalty0= -1 TM= -1.38629 -15.2018 ||| -7.52134\n"
    )
    assert moses("-t", "-n-best-list", "list", "2", "distinct", text="maison\n") == "house |0-0| \n"
    assert_same_lists(Path("list").read_text(), expected)
    assert_same_lists(moses("-t", "-n-best-list", "- 2", text="maison\n"), expected)


def test_lists_are_numbered_across_batches(moses):
    lists = moses("-n-best-list", "-", "1000", "-threads", "2", text="l&apos; été\n" * 3000)
    assert list(dict.fromkeys(line.split()[0] for line in lists.splitlines())) == list(map(str, range(3000)))


def test_only_tuned_weights_are_shown_and_listed(moses):
    ini = INI.replace("name=TM", "name=TM tuneable-components=0,1").replace(
        "Distortion\n", "Distortion tuneable=false\n"
    )
    ini = ini.replace("UnknownWordPenalty\n", "UnknownWordPenalty tuneable=true\n")
    flags = "-weight-overwrite", "TM= x -2 KENLM0= 1e-2 UnknownWordPenalty0= 0"
    assert moses("-show-weights", *flags, ini=ini) == (
        "LexicalReordering0= 0.100000 0.200000 0.300000 0.400000 0.500000 0.600000\n"
        "Distortion0 UNTUNEABLE\n"
        "KENLM0= 0.010000\n"
        "UnknownWordPenalty0= 0.000000\n"
        "WordPenalty0= -1.000000\n"
        "TM= UNTUNEABLECOMPONENT -2.000000\n"
    )
    assert not Path("cache").exists()
    assert_same_lists(
        moses("-n-best-list", "-", "1", *flags, ini=ini, text="maison x\n"),
        "0 ||| home x  ||| LexicalReordering0= -2.30259 0 0 -1.38629 0 0"
        " KENLM0= -12.6642 UnknownWordPenalty0= -100 WordPenalty0= -2 TM= -15.2018 ||| 31.1456\n",
    )


def test_sections_count_unless_a_flag_overrides_them(moses, caplog):
    sections = "[drop-unknown]\n[report-segmentation]\n[n-best-list]\nlist\n2\n[distortion-limit]\n0\n"
    ini = INI.replace("[distortion-limit]\n4\n", "") + sections + "[weight-overwrite]\nTM= 1 -1\n"
    flags = "-du", "-t", "-dl", "0", "-weight-overwrite", "TM= 1 -1"
    assert moses(ini=ini) == moses(*flags, "-n-best-list", "other", "2") != moses()
    assert Path("list").read_bytes() == Path("other").read_bytes()
    assert moses("-du", "false", ini=INI + "[drop-unknown]\n") == moses()
    assert moses(ini=INI + "[du]\n[v]\n0\n[mark-unknown]\nfalse\n[n-best-trees]\n") == moses()
    assert "[du] is ignored; write [drop-unknown]" in caplog.text and "[v]" not in caplog.text


@pytest.mark.parametrize(
    ("flags", "beam"),
    [
        ("", 32),
        ("-s 200", 100),
        ("-s 0", 1024),
        ("-cbp 5000", 32),
        ("-search-algorithm 1", 32),
        ("-search-algorithm 1 -cbp 1200 -s 5000", 100),
        ("-search-algorithm 1 -cbp 1200 -s 5", 5),
        ("-search-algorithm 1 -cbp 1000000", 1024),
    ],
)
def test_search_effort_sets_the_beam(tmp_path, flags, beam):
    ini = read_moses_ini(write_moses(tmp_path))
    options = translator_options(Parameters(ini, parse_flags(flags.split())), checked_model(ini))
    assert (options["beam"], options["threads"]) == (beam, 1)


@pytest.mark.parametrize(
    ("flags", "section", "message"),
    [
        ("-mbr -b 0.1", "", "-mbr, -b: not supported"),
        ("stray", "", "'stray' follows no flag"),
        ("-threads 0", "", "-threads: give a number of threads"),
        ("-dl far", "", "-distortion-limit: give one whole number"),
        ("-t input", "", "-report-segmentation: give true, false or no value"),
        ("-search-algorithm 3", "", "-search-algorithm: '3' is not supported"),
        ("-xml-input constraint", "", "-xml-input: 'constraint' is not supported"),
        ("-inputtype 2", "", "-inputtype: lattices need a weight"),
        ("-inputtype 1 -t", "", "-report-segmentation: this is supported only for text"),
        ("-n-best-list list", "", "-n-best-list: give a file and a size"),
        ("-n-best-list input 5", "", "this is one of the inputs"),
        ("-weight-overwrite 0.5", "", "give names and weights"),
        ("-weight-overwrite LM= 1", "", "LM is none of"),
        ("-weight-overwrite TM= 1", "", r"TM needs 2 weight\(s\), not 1"),
        ("-weight-overwrite TM= 1 nan", "", "'nan' is not a number"),
        ("", "[mark-unknown]\n", r"line 25: \[mark-unknown\]: this is not supported"),
        ("-n-best-list - 1", "[labeled-n-best-list]\nfalse\n", r"line 25: \[labeled-n-best-list\]"),
        ("", "[stack]\nmany\n", r"line 25: \[stack\]: give one whole number"),
    ],
)
def test_refusals_name_the_cause_before_any_import(moses, flags, section, message):
    with pytest.raises(InputError, match=message):
        moses(*flags.split(), ini=INI + section)
    assert not Path("cache").exists()


def test_bad_input_leaves_the_earlier_list(moses):
    Path("list").write_text("earlier")
    with pytest.raises(InputError, match="input, line 2: <x> is not closed"):
        moses("-xi", "exclusive", "-n-best-list", "list", "5", text="maison\n<x> maison\n")
    assert Path("list").read_text() == "earlier"


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("1", "maison 1\nbleue 0.9 été 0.1\n"),
        ("2", "((('maison',1,1),),(('bleue',0.9,1),('été',0.1,1),),)\n"),
    ],
)
def test_lattices(moses, kind, text):
    ini = INI.replace("\n\n[weight]", "\nInputFeature num-features=1\n\n[weight]") + "InputFeature0= 1\n"
    assert moses("-inputtype", kind, "-n-best-list", "list", "1", ini=ini, text=text) == "blue house \n"
    assert " InputFeature0= -0.10536" in Path("list").read_text()


@pytest.mark.parametrize("mode", ["exclusive", "inclusive"])
def test_markup_on_a_real_model(moses, shared, mode):
    small = shared / "moses" / "small"
    text, ini = (small / "markup.txt").read_text("utf-8"), small / "moses.ini"
    found = moses("-xml-input", mode, "-n-best-list", "-", "1", text=text, ini=ini)
    assert_same_lists(found, (small / f"markup.{mode}.nbest").read_text("utf-8"))


def test_ignored_markup_keeps_its_walls(moses):
    text = '<x translation="hut">maison</x> bleue\nmaison <wall /> 42\nmaison 42\n'
    assert moses("-xi", "ignore", text=text) == "blue house \nhouse 42 \n42 house \n"


def test_a_pipe_is_answered_line_by_line(tmp_path):
    command = [*COMMAND, "-f", write_moses(tmp_path / "model"), "-v", "0"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, bufsize=0, **pipes) as process:
        for line, answer in ((b"maison bleue\n", b"blue house \n"), (b"\n", b"\n")):
            process.stdin.write(line)
            assert process.stdout.readline() == answer
        assert process.communicate() == (b"", b"")
    assert process.returncode == 0


def test_the_executable_refuses_without_a_traceback():
    result = subprocess.run([*COMMAND, "-f", "moses.ini", "--mbr"], capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.startswith("error: -mbr: not supported")


def test_mert_moses_tunes_with_it(shared, tmp_path):
    folder = Path(os.environ.get("PHRASEBEAM_MOSES", "")).resolve()
    script = folder / "scripts" / "training" / "mert-moses.pl"
    if not script.is_file():
        pytest.skip("needs Moses's scripts and bin/mert; set PHRASEBEAM_MOSES to its folder")
    small, decoder = shared.resolve() / "moses" / "small", tmp_path / "decoder"
    decoder.write_text(f"#!{sys.executable}\n{PROGRAM}\n")
    decoder.chmod(0o755)
    Path("moses.ini").write_text((small / "moses.ini").read_text().replace("path=", f"path={small}/"))

    def translate(ini, *flags):
        command = [decoder, "-f", ini, "-i", small / "input.txt", *flags]
        return subprocess.run(command, capture_output=True, check=True).stdout

    # References that other weights can reach.
    references = translate("moses.ini", "-weight-overwrite", "KENLM0= 0.1 WordPenalty0= 0.5")
    Path("references").write_bytes(references)
    options = (
        "--mertdir",
        folder / "bin",
        "--predictable-seeds",
        "--maximum-iterations=3",
        "--random-restarts=2",
    )
    command = [script, small / "input.txt", "references", decoder, "moses.ini", *options]
    subprocess.run(command, capture_output=True, check=True)
    before, after = (
        sacrebleu.corpus_bleu(translate(ini).decode().splitlines(), [references.decode().splitlines()]).score
        for ini in ("moses.ini", "mert-work/moses.ini")
    )
    assert after > before + 5
    assert len(list(Path("cache").glob("moses/*/model.toml"))) == 2
