import gzip
import json
from dataclasses import replace

import pytest
from moses_files import ARPA, INI, write_moses

from phrasebeam import InputError
from phrasebeam.model.folder import save_model
from phrasebeam.model.moses import read_moses
from phrasebeam.text.settings import TextSettings
from phrasebeam.training.lm.perplexity import file_perplexity, perplexity
from phrasebeam.training.lm.train import train_arpa, train_lm


def stored_model(folder, lm_text, settings):
    ini = write_moses(folder / "moses")
    (folder / "corpus").write_text(lm_text)
    train_arpa(folder / "corpus", ini.with_name("lm.arpa"), order=2)
    save_model(replace(read_moses(ini), text=settings), folder / "model")
    return folder / "model"


def test_equals_kenlm(shared, tmp_path):
    text, lm = shared / "moses/europarl/test.tok.en", tmp_path / "lm.arpa"
    lm.write_bytes(gzip.decompress((shared / "moses/lmplz/order4.arpa.gz").read_bytes()))
    oracle = pytest.importorskip("kenlm").Model(str(lm))
    scores = [score for line in text.read_text().splitlines() for score in oracle.full_scores(line)]
    everything = [score for score, _, _ in scores]
    known = [score for score, _, unknown in scores if not unknown]
    (result,) = file_perplexity(lm, text).values()
    assert result[:2] == pytest.approx([10 ** -(sum(part) / len(part)) for part in (everything, known)])
    assert result.words + result.sentences == len(everything)
    assert result.unknown_words == len(everything) - len(known) > 0


def test_the_command_prints_text_or_json(cli, tmp_path):
    (tmp_path / "lm.arpa").write_text(ARPA)
    text = b"blue house\r\n\r\nred"
    (result,) = json.loads(cli("lm", "perplexity", "lm.arpa", "--json", input=text, cwd=tmp_path).stdout)
    assert result == pytest.approx(
        {
            "lm": "lm.arpa",
            "with_unknown": 10 ** (4.375 / 5),
            "without_unknown": 10 ** (1.875 / 4),
            "log10_probability": -4.375,
            "sentences": 2,
            "words": 3,
            "unknown_words": 1,
        }
    )
    printed = cli("lm", "perplexity", "lm.arpa", input=text, cwd=tmp_path).stdout
    assert b"with unknown words: 7.4989\n" in printed and b"Unknown words: 1 (33.33%)" in printed


def test_markers_in_the_text_are_words():
    lm = train_lm(b"a <s> b\n")
    assert perplexity(lm, b"a <s> b\n").unknown_words == 0
    assert perplexity(lm, b"a </s> b\n") == perplexity(lm, b"a unseen b\n")


def test_a_text_without_words_is_refused():
    with pytest.raises(InputError, match="no text"):
        perplexity(train_lm(b"a\n"), b"\n")


@pytest.mark.parametrize(
    ("casing", "tokens"),
    [
        ({"truecase": b"le (1/1)\n"}, "the Bank isn &apos;t open .\nParis has the bank , The End .\n"),
        ({"lowercase": True}, "the bank isn &apos;t open .\nparis has the bank , the end .\n"),
        ({"lowercase": True}, "The Bank isn &apos;t open .\nParis has the bank , The End .\n"),
        ({"escape": False}, "The Bank isn 't open .\nParis has the bank , The End .\n"),
    ],
)
def test_a_model_folder_takes_raw_target_text(tmp_path, casing, tokens):
    model = stored_model(tmp_path, tokens, TextSettings("fr", "en", **casing))
    (tmp_path / "raw").write_text("The Bank isn’t open.\nParis has the bank, The End.\n")
    expected = file_perplexity(model, tmp_path / "corpus", tokenized=True)
    assert expected["KENLM0"].unknown_words == 0
    assert file_perplexity(model, tmp_path / "raw") == expected


def test_a_model_without_text_settings_takes_tokens_and_reports_each_lm(tmp_path):
    ini = INI.replace("[weight]", "KENLM name=News path=news.arpa\n[weight]\nNews= 1")
    ini = write_moses(tmp_path, ini)
    (tmp_path / "text").write_text("Blue sky.\nblue house\n")
    train_arpa(tmp_path / "text", tmp_path / "news.arpa")
    save_model(read_moses(ini), tmp_path / "model")
    results = file_perplexity(tmp_path / "model", tmp_path / "text")
    assert {name: result.unknown_words for name, result in results.items()} == {"KENLM0": 2, "News": 0}
