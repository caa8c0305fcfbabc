import gzip
import subprocess
import sys
from subprocess import PIPE

import pytest

TOKENIZE = [sys.executable, "-c", "from phrasebeam.commands import main; main()", "text", "tokenize"]


@pytest.mark.parametrize(
    ("arguments", "text", "expected"),
    [
        ("normalize -l fr", "« Oui… »  non\n", '" Oui... " non\n'),
        ("tokenize -l fr", "\ufeffL'eau <b>!\r\n\nfin", "L&apos; eau &lt;b&gt;￭ !\n\nfin\n"),
        ("tokenize --no-escape --no-protect", "it's <b>\n", "it 's < b >\n"),
        ("escape", "a|b &amp;\n", "a&#124;b &amp;amp;\n"),
        ("unescape", "a&#124;b &amp;amp;\n", "a|b &amp;\n"),
        ("detruecase", "&quot; été . oui\n", "&quot; Été . Oui\n"),
        ("detokenize -l fr", "l&apos; eau , oui !\n", "l'eau, oui !\n"),
    ],
)
def test_filters(cli, arguments, text, expected):
    assert cli("text", *arguments.split(), input=text.encode()).stdout.decode() == expected


def test_train_then_truecase_in_place(cli, tmp_path):
    (text := tmp_path / "text.gz").write_bytes(gzip.compress(b"The cat , the Cat , the cat\n"))
    cli("text", "train-truecaser", "-i", text, "-o", model := tmp_path / "model")
    assert model.read_bytes() == b"cat (2/3) Cat (1)\nthe (2/2)\n"
    cli("text", "truecase", "--model", model, "-i", text, "-o", text)
    assert gzip.decompress(text.read_bytes()) == b"the cat , the Cat , the cat\n"


def test_bad_input_replaces_nothing(cli, tmp_path):
    (output := tmp_path / "out").write_bytes(b"old\n")
    result = cli("text", "escape", "-o", output, input=b"a\n\xe9t\xe9\n", status=1)
    assert b"standard input, line 2: not UTF-8" in result.stderr
    assert output.read_bytes() == b"old\n"


def test_answers_each_line_and_ends_quietly_on_a_closed_pipe():
    with subprocess.Popen(TOKENIZE, stdin=PIPE, stdout=PIPE, stderr=PIPE, bufsize=0) as process:
        process.stdin.write(b"a!\n")
        assert process.stdout.readline() == b"a !\n"
        process.stdout.close()
        process.stdin.write(b"b!\n")
        assert all(line.startswith(b"Compiling") for line in process.stderr)
