"""`Translator` and `phrasebeam translate`, as users call them."""

import gzip
import itertools
import os
import pty
import queue
import signal
import subprocess
import sys
import time
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from conftest import ROOT
from moses_files import PHRASES, write_moses

from phrasebeam import InputError, Translator, import_moses
from phrasebeam.files import lines_of, read_block


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A tiny model for raw French."""
    home = tmp_path_factory.mktemp("tiny")
    ini = write_moses(home / "moses", phrases=PHRASES + "maison ||| House ||| 0.5 0.5\n")
    (home / "cases").write_text("maison (5/5)\nl&apos; (3/3)\n")
    import_moses(ini, home / "model", source_lang="fr", target_lang="en", truecase_model=home / "cases")
    return home / "model"


@pytest.fixture(scope="module")
def translator(folder):
    return Translator(folder, threads=2)


def start(folder, *options, **streams):
    command = [sys.executable, ROOT / "cli.py", "translate", folder, *options]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command, **pipes | streams)


def test_raw_text_in_and_out(translator, folder):
    assert translator.translate(["Maison bleue.", "", " \t", "L'été"]) == ["Blue house.", "", "", "Summer"]
    assert Translator(folder, tokenized=True).translate(["l&apos; été", "L'été"]) == ["summer", "L'été"]
    assert translator.translate([]) == []
    assert len(translator.nbest([], 5)) == 0


def test_each_string_is_one_line(translator):
    assert translator.translate(["maison\nbleue\r\n", "maison\u2028bleue"]) == ["Blue house"] * 2
    with pytest.raises(TypeError, match="list of sentences"):
        translator.translate("maison")


@pytest.mark.parametrize("form", ["L’été", unicodedata.normalize("NFD", "L'été"), "\u00a0L'été\t\u2009"])
def test_typed_forms_translate_like_the_plain_one(translator, form):
    assert translator.translate([form]) == ["Summer"]


@pytest.mark.parametrize(
    "text",
    ["|", "|||", "[", "<", "&", "&amp;", "<b>", "<s>", "</s>", "<unk>", "नमस्ते", "👩‍🔬", "http://a.b/c?d=E"],
)
def test_odd_words_come_out_as_they_went_in(translator, text):
    assert translator.translate([f"maison bleue {text}"]) == [f"Blue house {text}"]


def test_markers_score_as_unknown_words(folder):
    lists = Translator(folder, tokenized=True).nbest(["<s>", "</s>", "<unk>", "other"], 1)
    assert lists.texts == ["<s>", "</s>", "<unk>", "other"]
    assert len(set(lists.scores)) == 1


def test_lists_are_distinct_after_text_processing(translator, folder):
    assert sorted(Translator(folder, tokenized=True).nbest(["maison"], 9).texts) == ["House", "home", "house"]
    lists = translator.nbest(["maison", "", "maison"], 2)
    assert [own.texts for own in lists] == [["House", "Home"], [""], ["House", "Home"]]
    assert lists.features.shape == (5, 11)
    assert lists.offsets.tolist() == [0, 2, 3, 5]
    assert lists[-1].scores.tolist() == lists[0].scores.tolist()


@pytest.mark.parametrize("options", [[], ["--tokenized"]])
def test_bars_never_break_a_list(cli, folder, options):
    lines = lines_of(
        cli("translate", folder, "--nbest", 3, *options, input=b"\nmaison ||| a|||||b |\n").stdout
    )
    assert [line.split("|||")[0] for line in lines] == ["0 ", "1 ", "1 ", "1 "]
    assert {line.count("|||") for line in lines} == {3}


def test_other_weights_leave_the_translator_alone(translator):
    weights = translator.model.weights.copy()
    weights[1:3] = -5
    assert translator.with_weights(weights).translate(["maison"]) == ["Home"]
    assert translator.translate(["maison"]) == ["House"]
    for wrong in weights[1:], weights * np.nan:
        with pytest.raises(InputError, match="11 finite weights"):
            translator.with_weights(wrong)


def test_threads_may_share_a_translator(translator):
    jobs = [[f"maison bleue {job} {line}" for line in range(700)] for job in range(8)]
    with ThreadPoolExecutor(8) as workers:
        results = list(workers.map(translator.translate, jobs))
    assert results == [[line.replace("maison bleue", "Blue house") for line in job] for job in jobs]


def test_a_stream_reads_only_so_far_ahead(translator):
    numbers = itertools.count()
    results = translator.stream(f"maison bleue {number}" for number in numbers)
    assert list(itertools.islice(results, 3000)) == [f"Blue house {number}" for number in range(3000)]
    time.sleep(0.5)
    assert next(numbers) < 10_000


def test_a_stream_answers_before_the_next_line_comes(translator):
    lines = queue.Queue()
    results = translator.stream(iter(lambda: lines.get(timeout=60), None))
    for line, expected in ("maison", "House"), ("", ""), ("l'été", "Summer"):
        lines.put(line)
        assert next(results) == expected
    lines.put(None)
    assert list(results) == []


def test_a_stream_passes_on_its_sources_error(translator):
    results = translator.stream(f"maison bleue {6 // number}" for number in (2, 1, 0))
    assert [next(results), next(results)] == ["Blue house 3", "Blue house 6"]
    with pytest.raises(ZeroDivisionError):
        next(results)


def test_piped_lines_are_answered_one_at_a_time(folder):
    with start(folder) as process:
        for line, expected in (b"\n", b"\n"), (b"maison\n", b"House\n"), (b"maison bleue\n", b"Blue house\n"):
            process.stdin.write(line)
            process.stdin.flush()
            assert process.stdout.readline() == expected
    assert process.returncode == 0


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"", b""),
        (b"maison\n\nmaison", b"House\n\nHouse\n"),
        (b"\xef\xbb\xbfmaison\r\n \r\nmaison\rbleue\x0c\r\n", b"House\n\nBlue house\n"),
        (gzip.compress(b"maison\n"), b"House\n"),
    ],
)
def test_files_as_users_save_them_even_in_place(translator, tmp_path, content, expected):
    path = tmp_path / "text"
    path.write_bytes(content)
    translator.translate_file(path, path)
    assert path.read_bytes() == expected


def test_a_nist_set_gives_a_nist_set(translator, tmp_path):
    body = '<doc docid="d">\n<seg id="7">maison bleue &amp;</seg>\n</doc>'
    (tmp_path / "in").write_text(f'<srcset setid="s" srclang="fr">\n{body}\n</srcset>\n')
    translator.translate_file(tmp_path / "in", tmp_path / "out")
    assert '<seg id="7">Blue house &amp;</seg>' in lines_of(read_block(tmp_path / "out"))


@pytest.mark.parametrize(
    ("last", "message"),
    [(b"\xe9t\xe9", b"iconv"), (b"maison " * 131_073, b"limit is 131,072")],
    ids=["bytes", "long"],
)
def test_a_bad_line_is_named_and_the_output_kept(cli, folder, tmp_path, last, message):
    (tmp_path / "in").write_bytes(b"maison\n" * 5000 + last)
    (tmp_path / "out").write_bytes(b"earlier")
    error = cli("translate", folder, "-i", tmp_path / "in", "-o", tmp_path / "out", status=1).stderr
    assert f"{tmp_path / 'in'}, line 5001".encode() in error
    assert message in error
    assert {path.name: path.stat().st_size for path in tmp_path.glob("o*")} == {"out": 7}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"beam": 0}, "beam"),
        ({"threads": 0}, "threads"),
        ({"device": "gpu"}, "auto, cpu"),
        ({"device": "cuda:99"}, "cuda:99"),
    ],
)
def test_wrong_settings(folder, options, message):
    with pytest.raises(InputError, match=message):
        Translator(folder, **options)


@pytest.mark.parametrize("n", [0, 100_001])
def test_wrong_list_sizes(translator, n):
    with pytest.raises(InputError, match="from 1 to 100,000"):
        translator.nbest(["maison"], n)


def test_a_full_disk(cli, folder):
    assert b"No space" in cli("translate", folder, "-o", "/dev/full", input=b"maison\n", status=1).stderr


def test_a_closed_pipe_ends_quietly_while_input_is_still_open(folder):
    with start(folder) as process:
        process.stdout.close()
        process.stdin.write(b"maison\n")
        process.stdin.flush()
        assert process.wait(120) == 1
        assert b"rror" not in process.stderr.read()


def test_ctrl_c_keeps_the_earlier_output(folder, tmp_path):
    (tmp_path / "out").write_bytes(b"earlier")
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A shell's background jobs ignore it.
    with start(folder, "-o", tmp_path / "out", preexec_fn=heed) as process:
        process.stdin.write(b"maison\n")
        process.stdin.flush()
        while process.poll() is None and sum(path.stat().st_size for path in tmp_path.iterdir()) == 7:
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 130
        assert b"Traceback" not in process.stderr.read()
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


def test_a_terminal_shows_progress(folder, tmp_path):
    (tmp_path / "in").write_bytes(b"maison\n" * 100)
    screen, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    with start(folder, "-i", tmp_path / "in", stderr=terminal, env=environment) as process:
        assert process.stdout.read() == b"House\n" * 100
    assert b"Translating" in os.read(screen, 1 << 16)


def test_the_cpu_path_does_not_import_torch(folder):
    program = f"import sys, phrasebeam; phrasebeam.Translator({str(folder)!r}, device='cpu').translate(['a'])"
    subprocess.run([sys.executable, "-c", f"{program}; assert 'torch' not in sys.modules"], check=True)
