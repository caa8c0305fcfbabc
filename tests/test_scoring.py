import json
import random

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest

from phrasebeam.errors import InputError
from phrasebeam.files import block_of
from phrasebeam.tuning import standard
from phrasebeam.tuning.scoring import compare, score, score_files

HYPOTHESES = [
    "The cat sat on the mat.",
    "It is 0 degrees in Évora, 0 in Oslo",
    "",
    "We saw the the dog &amp; left",
]
REFERENCES = [
    [
        "The cat sat on a mat.",
        "It is 0 degrees in évora and 0 in Oslo.",
        "Good night.",
        "We saw the dog & then we left.",
    ],
    [
        "On the mat sat the cat.",
        "In Évora it is 0 degrees, in Oslo too.",
        "Sleep well!",
        "we saw the dog and left",
    ],
]


@pytest.fixture
def files(tmp_path):
    paths = [tmp_path / name for name in ("output", "first", "second")]
    for path, lines in zip(paths, [HYPOTHESES, *REFERENCES], strict=True):
        path.write_bytes(block_of(lines))
    return paths


@pytest.mark.parametrize(("lowercase", "printed_by_mteval"), [(False, 5.0952), (True, 5.1971)])
def test_nist_equals_mteval(lowercase, printed_by_mteval):
    assert round(score(HYPOTHESES, REFERENCES, "nist", lowercase)["nist"].score, 4) == printed_by_mteval


def test_the_moses_pipeline_gets_its_published_scores(shared):
    output, reference = shared / "moses/europarl/pipeline-output.en", shared / "data/europarl-fr-en/test.en"
    ((_, scores),) = score_files(output, reference, "bleu,nist")
    assert (round(scores["bleu"].score, 2), round(scores["nist"].score, 4)) == (28.34, 7.1145)


@pytest.mark.parametrize("metric", ["bleu", "chrf", "ter", "nist", "wer", "per"])
def test_case_counts_as_the_signature_says(metric):
    lines, shouted = ["the cat sat on the mat"], ["THE CAT sat on the mat"]
    for lowercase in None, False, True:
        result = score(shouted, lines, metric, lowercase)[metric]
        ignored = metric == "ter" if lowercase is None else lowercase
        assert (result == score(lines, lines, metric, lowercase)[metric]) == ignored
        assert ("case:lc" in result.signature) == ignored


PIECES = [*"ab1.,-É&<Σİ² \t\r\n\x85\xa0", " ", " a ", " b ", " c d ", "&amp;", "<skipped>"]
SEGMENT = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
ROWS = st.integers(2, 4).flatmap(
    lambda texts: st.lists(st.tuples(*[SEGMENT] * texts), min_size=1, max_size=5)
)


@given(ROWS, st.booleans())
@example([("a b c d-\ne", "a b c de")], False)
@example([("a b c d \ud800", "a b c d")], False)
@example([("a b", "a", "a b c"), ("a b", "a c", None)], False)
def test_the_kernels_give_sacrebleus_last_digit(rows, lowercase):
    lines, *sets = map(list, zip(*rows, strict=True))
    oracles = {
        "bleu": BLEU(lowercase=lowercase),
        "chrf": CHRF(lowercase=lowercase),
        "ter": TER(case_sensitive=not lowercase),
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(standard, "KERNELS_FROM", dict.fromkeys(oracles, 0))
        for name, oracle in oracles.items():
            expected = oracle.corpus_score(lines, sets)
            title, signature, values = standard.standard_scores(name, [lines], sets, lowercase)
            assert (title, values) == (expected.name, [expected.score])
            assert signature == str(oracle.get_signature())


def test_tokenised_translations_get_a_warning(caplog):
    lines = ["word " * 200 + "."] * 101
    assert score(lines, lines, "bleu")["bleu"].score == pytest.approx(100)
    assert "detokenise" in caplog.text


def test_the_bootstrap_equals_sacrebleus(monkeypatch):
    monkeypatch.delenv("SACREBLEU_SEED", raising=False)
    draw = random.Random(0)
    reference, *systems = [
        [" ".join(draw.choices("abcd", k=draw.randint(5, 14))) for _ in range(61)] for _ in range(3)
    ]
    oracles = {"bleu": BLEU(), "chrf": CHRF(), "ter": TER()}
    _, expected = PairedTest(list(zip("ab", systems, strict=True)), oracles, [reference], "bs")()
    baseline, other, same = compare([*systems, systems[0]], reference, list(oracles))
    for key, result in other.items():
        assert result.p_value == pytest.approx(expected[result.name][1].p_value, abs=0.002)
        assert result.margin == pytest.approx(expected[result.name][1].ci, abs=1e-4)
        assert (baseline[key].p_value, same[key].p_value) == (None, 1)


def test_mistakes_are_named():
    with pytest.raises(InputError, match="3 translations but the references have 4"):
        score(HYPOTHESES[:3], REFERENCES)
    with pytest.raises(InputError, match="score_files"):
        score("output.en", REFERENCES)
    with pytest.raises(InputError, match="nothing to score"):
        score([], [])
    with pytest.raises(InputError, match="segment 2 has more than the 1,000 words"):
        score(["a", "b " * 1001], ["a", "b"], "ter")


def test_the_command_scores_standard_input(cli, files):
    printed = cli("score", *files[1:], "--metrics", "BLEU, nist", "--lowercase", input=files[0].read_bytes())
    expected = score(HYPOTHESES, REFERENCES, ["bleu", "nist"], lowercase=True)
    assert printed.stdout.decode().splitlines() == [str(one) for one in expected.values()]


def test_the_command_compares_systems_in_json(cli, files):
    rows = json.loads(
        cli("score", "-i", files[0], "-i", files[1], files[1], "--metrics", "wer", "--json").stdout
    )
    assert [row["system"] for row in rows] == [str(path) for path in files[:2]]
    assert rows[0]["wer"]["score"] > rows[1]["wer"]["score"] == 0
    assert 0 < rows[1]["wer"]["p_value"] < 0.1


def test_the_command_gives_both_line_counts(cli, files):
    message = cli("score", files[1], input=b"one\n", status=1).stderr.decode()
    assert f"standard input: it has 1 segments but {files[1]} has 4" in message


def test_blank_lines_at_the_end_of_one_file_are_passed_over(tmp_path):
    for name, text in {
        "out": "a b c d e\nf\n",
        "clean": "a b c d\nf\n",
        "saved": "a b c d\nf\n \n\n",
    }.items():
        (tmp_path / name).write_text(text)
    assert score_files(tmp_path / "out", tmp_path / "saved") == score_files(
        tmp_path / "out", tmp_path / "clean"
    )
