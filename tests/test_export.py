import gzip
from dataclasses import replace

import pytest
from moses_files import ARPA, INI, PHRASES, contents, options_of, write_moses

from phrasebeam.errors import InputError
from phrasebeam.model.export import export_moses
from phrasebeam.model.moses import import_moses, read_moses
from phrasebeam.text.settings import TextSettings

AWKWARD = "| a|b ||| <s> [X] ||| 1 1\nl' ||| [ </s> ||| 1 1\n"


@pytest.fixture
def again(tmp_path):
    def again(model):
        export_moses(model, tmp_path / "export")
        return read_moses(tmp_path / "export/moses.ini")

    return again


def lines_in(path):
    return gzip.decompress(path.read_bytes()).splitlines()


@pytest.mark.parametrize("name", ["irstlm", "tiny-lattice"])
def test_real_models_come_back_exactly(shared, tmp_path, again, name):
    model = read_moses(shared / "moses" / name / "moses.ini")
    assert contents(again(model)) == contents(model)
    sources = [line[: line.index(b" ||| ") + 5] for line in lines_in(tmp_path / "export/phrase-table.gz")]
    assert sources == sorted(sources)


def test_odd_models_come_back_exactly(tmp_path, again):
    ini = INI.replace("[weight]", "KENLM path=lm.arpa\n[weight]") + "KENLM1= 1e-7\n[max-phrase-length]\n30\n"
    phrases = "de ||| ||| 0 1\n" + PHRASES * 2 + "a " * 30 + "||| b ||| 1 1 ||| 29-0\n"
    model = read_moses(write_moses(tmp_path, ini, phrases))
    assert contents(again(model)) == contents(model)


def test_tables_are_those_that_moses_wrote(shared, tmp_path):
    ini = INI.replace("num-features=2", "num-features=4").replace("0.25 0.125", "1 1 1 1")
    ini = ini.replace("path=phrase", f"path={shared}/moses/extract/phrase")
    ini = ini.replace("path=reordering", f"path={shared}/moses/extract/reordering")
    export_moses(read_moses(write_moses(tmp_path, ini)), tmp_path / "export")
    for name in ("phrase-table.gz", "reordering-table.gz"):
        written = (lines_in(folder / name) for folder in (tmp_path / "export", shared / "moses/extract"))
        for ours, theirs in zip(*written, strict=True):
            ours, theirs = ours.split(b" ||| "), theirs.split(b" ||| ")[:4]
            assert ours[:2] + ours[3:] == theirs[:2] + theirs[3:]


def test_kenlm_loads_an_exported_unigram_model(tmp_path):
    export_moses(
        read_moses(write_moses(tmp_path, INI.replace("KENLM", "SRILM").replace("order=2", "order=1"))),
        tmp_path / "export",
    )
    oracle = pytest.importorskip("kenlm").Model(str(tmp_path / "export/lm0.arpa.gz"))
    assert oracle.score("blue house") == pytest.approx(-3)


def test_words_that_moses_would_misread_are_escaped(tmp_path, again, caplog):
    model = again(
        read_moses(write_moses(tmp_path, phrases=PHRASES + AWKWARD, arpa=ARPA.replace("sky", "|||")))
    )
    options = options_of(model)
    assert options["&#124; a&#124;b"][0][0] == "&lt;s&gt; &#91;X&#93;"
    assert options["l'"][0][0] == "[ &lt;/s&gt;"
    assert "l&apos; été" in options
    assert model.lms[0].words.tolist() == ["<unk>", "<s>", "</s>", "house", "blue", "&#124;" * 3]
    assert "XML entities" in caplog.text


def test_an_unescaped_model_is_escaped_whole_if_at_all(tmp_path):
    model = read_moses(write_moses(tmp_path, phrases=PHRASES.replace("&apos;", "'") + AWKWARD))
    text = TextSettings("fr", "en", escape=False, truecase=b"l' (1/1)\n")
    export_moses(replace(model, text=text), tmp_path / "export")
    options = {"source_lang": "fr", "target_lang": "en", "truecase_model": tmp_path / "export/truecase-model"}
    model = import_moses(tmp_path / "export/moses.ini", tmp_path / "model", **options)
    assert model.text == replace(text, escape=True, truecase=b"l&apos; (1/1)\n")
    assert options_of(model)["l&apos;"][0][0] == "&#91; &lt;/s&gt;"


def test_an_existing_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="already exists"):
        export_moses(read_moses(write_moses(tmp_path)), tmp_path)
