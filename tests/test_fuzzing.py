"""Damaged text gives a result or an InputError. docs/limits.md says how to run this for longer."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from damage import damaged_text, survive
from moses_files import write_moses

from phrasebeam import Translator
from phrasebeam.formats.pharaoh import format_alignments, read_alignments
from phrasebeam.formats.sgml import matched, read_segments
from phrasebeam.lattice.convert import convert_lattices
from phrasebeam.model.describe import describe_model
from phrasebeam.model.folder import load_model, save_model
from phrasebeam.model.moses import read_moses
from phrasebeam.rescore import rescore_file
from phrasebeam.text.truecase import read_truecase_model, truecaser

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

MODEL = Path(__file__).parent / "stored" / "format-1-second-pass"
SENTENCES = ["maison bleue l&apos; été", "ciel maison", ""]

LATTICES = {
    "plf": b"""\
((('maison', 0.5, 1), ("l\\'\\xc3\\xa9t\\u00e9", 0.5, 2),), (('bleue', 1, 1), ('*EPS*', 2e-1, 1)),)
()
((('ciel', 1.0, 1),),)
""",
    "cn": b"maison 0.5 *EPS* 0.25 ciel 0.25\nbleue 1\n\n*EPS* 1\nmaison 0.9 bleue 1e-1\n\n",
    "slf": b"""\
VERSION=1.0
UTTERANCE=one
base=10 lmscale=9.5 wdpenalty=-1 acscale=1
start=0 end=3
N=4 L=5
I=0 t=0.00 W=!NULL
I=1 t=0.25 W=maison v=1
I=2 t=0.50 W="bleue(2)"
I=3 t=1.00 W=</s>
J=0 S=0 E=1 a=-10.5 l=-1
J=1 S=0 E=2 a=-20 l=-2.5
J=2 S=1 E=2 a=-9 l=-1 r=-0.5
J=3 S=1 E=3 a=-30 l=-1
J=4 S=2 E=3 a=-1 l=0
# Words on links, with posteriors
VERSION=1.0
NODES=3 LINKS=3
I=0 time=0
I=1 time=1
I=2 time=2
J=0 START=0 END=1 WORD=l\\'\\303\\251t\\303\\251 p=0.75
J=1 START=0 END=1 WORD=[noise] p=0.25
J=2 START=1 END=2 WORD=maison p=1
""",
}
SGML = b"""\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE mteval SYSTEM "mteval.dtd">
<mteval><srcset setid="test" srclang="fr">
<doc docid="a" genre='news'><!-- a comment -->
<p><seg id="1">maison &amp; bleue &#233;</seg>
<seg id=2> ciel <b>bleu</b>
</seg></p></doc>
<DOC docid="b"><seg id="1"/><seg id="2"><![CDATA[a < b]]></seg></DOC>
</srcset></mteval>
"""


@pytest.fixture(scope="module")
def model():
    return load_model(MODEL)


def fuzz(path, text, use, trials=150):
    def damage(chance):
        path.write_bytes(damaged_text(text, chance))
        return path

    path.write_bytes(text)
    use(path)
    assert survive(trials, damage, use) > 0


def translate(model):
    assert np.isfinite(Translator(model, device="cpu").nbest(SENTENCES, 3).scores).all()


@pytest.mark.parametrize("name", ["moses.ini", "phrase-table", "reordering-table", "lm.arpa"])
def test_what_is_imported_also_loads_and_translates(tmp_path, name):
    ini, folder = write_moses(tmp_path), tmp_path / "model"

    def use(path):
        shutil.rmtree(folder, ignore_errors=True)
        save_model(read_moses(ini), folder)
        try:
            translate(folder)
        except ValueError as error:
            raise AssertionError from error

    fuzz(tmp_path / name, (tmp_path / name).read_bytes(), use)


def test_model_toml(tmp_path):
    folder = shutil.copytree(MODEL, tmp_path / "model")

    def use(path):
        describe_model(folder)
        translate(folder)

    fuzz(folder / "model.toml", (MODEL / "model.toml").read_bytes(), use, 300)


@pytest.mark.parametrize("format", LATTICES)
@pytest.mark.parametrize("output", ["plf", "cn"])
def test_cleaned_lattices_can_be_read_again(tmp_path, format, output):
    def use(path):
        report = convert_lattices(path, tmp_path / f"out.{output}", output_format=output, threads=1)
        try:
            again = convert_lattices(tmp_path / f"out.{output}", os.devnull, threads=1)
        except ValueError as error:
            raise AssertionError from error
        assert again.before.lattices == report.before.lattices

    fuzz(tmp_path / f"in.{format}", LATTICES[format], use, 60)


@pytest.mark.parametrize("format", LATTICES)
def test_translating_lattices(tmp_path, model, format):
    translator = Translator(model, device="cpu", threads=1, input_format=format, log_weights=format == "cn")
    fuzz(tmp_path / "in", LATTICES[format], lambda path: translator.translate_file(path, os.devnull), 100)


def test_nbest_lists(tmp_path, model):
    source, lists = tmp_path / "source", tmp_path / "lists"
    source.write_text("maison bleue\nmaison\n")
    Translator(model, device="cpu", rescore=False).translate_file(source, lists, nbest=2)
    fuzz(lists, lists.read_bytes(), lambda path: rescore_file(model, path, os.devnull, device="cpu"))


def test_sgml(tmp_path, model):
    translator = Translator(model, device="cpu", threads=1, rescore=False)

    def use(path):
        translator.translate_file(path, tmp_path / "out")
        matched(read_segments(path) + read_segments(tmp_path / "out"))

    fuzz(tmp_path / "in", SGML, use)


def test_pharaoh(tmp_path):
    text = b"0-0 1-2 2-1\n\n10-3 0-0\n"
    fuzz(tmp_path / "links", text, lambda path: list(format_alignments(read_alignments(path))), 300)


def test_truecase_models(tmp_path):
    text = "the (9/10) The (1)\nÉté (2.5/3) été (0.5)\nl&apos; (1/1)\n".encode()
    fuzz(tmp_path / "case", text, lambda path: truecaser(read_truecase_model(path)), 300)
