"""The search against Moses's own answers."""

import re

import numpy as np
import pytest

from phrasebeam import Translator
from phrasebeam.files import lines_of, read_block


def read_nbest(lines):
    """For each sentence, maps each text to its feature names, values and score."""
    lists = {}
    for line in lines:
        number, text, features, score = (field.strip() for field in line.split("|||")[:4])
        names = [word for word in features.split() if word.endswith("=")]
        values = [float(word) for word in features.split() if word not in names]
        lists.setdefault(int(number), {}).setdefault(text, (names, values, float(score)))
    return lists


@pytest.mark.parametrize("name", ["small", "irstlm"])
def test_regression_models(cli, shared, tmp_path, name):
    folder = shared / "moses" / name
    cli("import", folder / "moses.ini", tmp_path / "model")
    translate = "translate", tmp_path / "model", "-i", folder / "input.txt", "--beam", 2000
    best = lines_of(cli(*translate).stdout)
    assert best == [line.strip() for line in lines_of(read_block(folder / "expected.txt"))]

    found = read_nbest(lines_of(cli(*translate, "--nbest", 200).stdout))
    for number, entries in read_nbest(lines_of(read_block(folder / "expected.nbest"))).items():
        scores = [score for *_, score in entries.values()]
        assert [score for *_, score in found[number].values()][: len(scores)] == pytest.approx(
            scores, abs=0.01
        )
        for text, (names, values, score) in entries.items():
            assert found[number][text] == (
                names,
                pytest.approx(values, abs=0.01),
                pytest.approx(score, abs=0.01),
            )


@pytest.fixture(scope="module")
def europarl(moses_model, shared):
    folder = shared / "moses/europarl"
    answers = [
        re.match(r"(\S+) (.*?) *$", line) for line in lines_of(read_block(folder / "moses2-pop400.txt"))
    ]
    sources = lines_of(read_block(folder / "test.tok.fr"))
    lists = Translator(moses_model("europarl")).nbest(sources, 1)
    return (
        sources,
        lists,
        [answer[2] for answer in answers],
        np.array([float(answer[1]) for answer in answers]),
    )


def test_default_settings_score_as_well_as_moses2_at_pop_limit_400(europarl):
    _, lists, _, scores = europarl
    assert lists.scores.mean() >= scores.mean()


def test_moses2s_translations_have_its_scores(europarl, moses_model):
    sources, lists, texts, scores = europarl
    same = np.array(lists.texts) == np.array(texts)
    exceptions = np.flatnonzero(same & (np.abs(lists.scores - scores) > 0.002))
    assert same.mean() > 0.85
    assert len(exceptions) < 0.1 * same.sum()
    # One search or the other missed that string's best derivation: a wide one never does worse than Moses2.
    exceptions = exceptions[lists.scores[exceptions] < scores[exceptions]]
    wide = Translator(moses_model("europarl"), beam=2000).nbest([sources[index] for index in exceptions], 500)
    for own, index in zip(wide, exceptions, strict=True):
        assert own.scores[own.texts.index(texts[index])] >= scores[index] - 0.002


def test_lists_of_ten_thousand(europarl, moses_model):
    lists = Translator(moses_model("europarl")).nbest(europarl[0][:3], 10_000)
    assert [len(set(own.texts)) for own in lists] == [10_000] * 3
    assert all((np.diff(own.scores) <= 0).all() for own in lists)
