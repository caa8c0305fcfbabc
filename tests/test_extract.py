import gzip
from collections import Counter, defaultdict
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from plain_phrases import instances, pair_counts, plain_table

from phrasebeam import InputError, Translator
from phrasebeam.files import block_of
from phrasebeam.formats.pharaoh import read_alignments
from phrasebeam.formats.phrase_pairs import PhrasePairs
from phrasebeam.model.assemble import assemble_model
from phrasebeam.model.features import Feature, Kind
from phrasebeam.model.phrases_build import build_table, widen_table
from phrasebeam.model.phrases_list import list_pairs
from phrasebeam.ragged import Ragged
from phrasebeam.training.corpus import Corpus
from phrasebeam.training.phrases.extract import extract_phrases

PLAIN = {"smoothing": "none", "max_options": None, "max_singleton_length": None}
SMOOTHINGS = ["good-turing", "kneser-ney"]


@st.composite
def sentence_pairs(draw):
    source, target = (draw(st.lists(st.sampled_from(words), max_size=6)) for words in ("abc", "axy"))
    if not (source and target):
        return source, target, set()
    link = st.tuples(st.integers(0, len(source) - 1), st.integers(0, len(target) - 1))
    diagonal = {(place, place) for place in range(min(len(source), len(target))) if draw(st.booleans())}
    return source, target, diagonal | draw(st.sets(link, max_size=4))


corpora = st.lists(sentence_pairs(), min_size=1, max_size=8)


def arrays_of(pairs):
    corpus = Corpus.from_blocks(*(block_of(" ".join(pair[side]) for pair in pairs) for side in (0, 1)))
    links = np.array([link for *_, links in pairs for link in sorted(links)], np.int16).reshape(-1, 2)
    return corpus, Ragged.from_lengths(links, [len(links) for *_, links in pairs])


def rows_of(table, words):
    """Like `plain_table`."""
    rows, spellings = {}, words.tolist()
    for batch in list_pairs(table, np.arange(len(words))):
        numbers = np.exp(np.hstack([batch.scores, batch.reordering]).astype(float)).tolist()
        columns = batch.sources.tolist(), batch.targets.tolist(), numbers, batch.alignments.tolist()
        for *phrases, scores, links in zip(*columns, strict=True):
            rows[tuple(tuple(spellings[word] for word in phrase) for phrase in phrases)] = scores, links
    assert len(rows) == len(table.scores)
    return rows


def extracted(pairs, **options):
    corpus, alignments = arrays_of(pairs)
    return rows_of(extract_phrases(corpus, alignments, **PLAIN | options), corpus.words)


def assert_same_rows(found, wanted, tolerance=1e-5):
    assert {pair: links for pair, (_, links) in found.items()} == {
        pair: links for pair, (_, links) in wanted.items()
    }
    np.testing.assert_allclose(*([rows[pair][0] for pair in wanted] for rows in (found, wanted)), tolerance)


def assert_same_tables(one, other):
    for left, right in zip(one, other, strict=True):
        for arrays in zip(left, right, strict=True) if isinstance(left, Ragged) else [(left, right)]:
            np.testing.assert_array_equal(*arrays, strict=True)


@pytest.fixture(scope="module")
def files(shared):
    return [
        shared / "moses/extract" / name for name in ("corpus.fr", "corpus.en", "grow-diag-final-and.align")
    ]


@pytest.fixture(scope="module")
def europarl(files):
    return Corpus.read(*files[:2]), read_alignments(files[2])


def fields_of(path):
    return [line.split(" ||| ") for line in gzip.decompress(path.read_bytes()).decode().splitlines()]


def read_tables(folder):
    reordering = {
        (source, target): rest for source, target, rest in fields_of(folder / "reordering-table.gz")
    }
    return {
        (source, target): (list(map(float, f"{scores} {reordering[source, target]}".split())), links)
        for source, target, scores, links, *_ in fields_of(folder / "phrase-table.gz")
    }


def test_the_command_writes_the_tables_of_moses(cli, files, tmp_path):
    outputs = "-o", tmp_path / "phrase-table.gz", "--reordering-table", tmp_path / "reordering-table.gz"
    cli("extract", *files, *outputs, "--smoothing", "none", "--max-options", 0)
    assert_same_rows(read_tables(tmp_path), read_tables(files[0].parent), 2e-5)
    for name in ("phrase-table.gz", "reordering-table.gz"):
        ours, theirs = (
            [row[0] for row in fields_of(folder / name)] for folder in (tmp_path, files[0].parent)
        )
        assert ours == theirs


@settings(max_examples=200)
@given(corpora, st.integers(1, 7), st.sampled_from([1, 3, 1000]))
def test_equals_brute_force(pairs, max_length, shard_size):
    wanted = plain_table(pairs, max_length)
    assume(wanted)
    with patch("phrasebeam.training.phrases.suffixes.SHARD_SIZE", shard_size):
        assert_same_rows(extracted(pairs, max_length=max_length), wanted)


@given(corpora, st.integers(1, 3), st.integers(1, 3))
def test_pruning_only_drops_rows(pairs, max_options, max_singleton_length):
    counts = pair_counts(pairs, 7)
    assume(counts)
    whole = extracted(pairs, smoothing="kneser-ney")
    pruned = extracted(
        pairs, smoothing="kneser-ney", max_options=max_options, max_singleton_length=max_singleton_length
    )
    allowed = {pair for pair, count in counts.items() if count > 1 or len(pair[0]) <= max_singleton_length}
    assert pruned == {pair: whole[pair] for pair in allowed & pruned.keys()}
    sizes = Counter(source for source, _ in allowed)
    assert Counter(source for source, _ in pruned) == {
        source: min(size, max_options) for source, size in sizes.items()
    }


def test_the_cap_keeps_the_best_options():
    pairs = [("a", word, {(0, 0)}) for word in "wxxyyyzzzz"]
    assert extracted(pairs, max_options=2).keys() == {(("a",), ("y",)), (("a",), ("z",))}
    tied = [("a", "x", {(0, 0)}), ("a", "y", {(0, 0)}), ("b", "x", {(0, 0)})]
    assert extracted(tied, max_options=1).keys() == {(("a",), ("y",)), (("b",), ("x",))}


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@given(corpora)
def test_reordering_leans_toward_the_corpus(smoothing, pairs):
    counts = defaultdict(lambda: np.zeros(6))
    for source, target, _, columns in instances(pairs, 7):
        counts[source, target][list(columns)] += 1
    assume(counts)
    overall = sum(counts.values()) + 0.5
    for pair, (scores, _) in extracted(pairs, smoothing=smoothing).items():
        wanted = counts[pair] + 2 * overall / overall[:3].sum()
        assert scores[4:] == pytest.approx(wanted / wanted[:3].sum(), 1e-5)


@given(corpora, st.integers(1, 2), st.integers(0, 2))
def test_the_trie_is_that_of_the_listed_pairs(pairs, max_singleton_length, new_words):
    corpus, alignments = arrays_of(pairs)
    assume(any(len(source) == 1 for source, _ in pair_counts(pairs, 7)))
    table = extract_phrases(corpus, alignments, max_singleton_length=max_singleton_length)
    (listed,) = list_pairs(table, np.arange(len(corpus.words)))
    size = len(corpus.words) + new_words
    assert_same_tables(widen_table(table, size), build_table(PhrasePairs(*listed), size))


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@given(corpora, st.sampled_from([1, 2, 3, 12]))
def test_smoothing_gives_probabilities_on_any_corpus(smoothing, pairs, repeats):
    assume(pair_counts(pairs, 7))
    totals = defaultdict(float)
    for (source, target), (scores, _) in extracted(pairs * repeats, smoothing=smoothing).items():
        assert min(scores) > 0
        assert [sum(scores[4:7]), sum(scores[7:])] == pytest.approx([1, 1], 1e-5)
        totals["target", target] += scores[0]
        totals["source", source] += scores[2]
    assert max(totals.values()) < 1 + 1e-5


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_smoothing_follows_the_formulas(smoothing, files, europarl):
    """The counts are those in the last column of Moses's table."""
    counts = {
        (tuple(row[0].split()), tuple(row[1].split())): int(row[4].split()[2])
        for row in fields_of(files[0].parent / "phrase-table.gz")
    }
    tally = Counter(counts.values())

    def discount(count):
        if smoothing == "good-turing":
            return count - (count + 1) * tally[count + 1] / tally[count] if count < 10 else 0
        count = min(count, 3)
        return count - (count + 1) * tally[1] / (tally[1] + 2 * tally[2]) * tally[count + 1] / tally[count]

    rows = rows_of(extract_phrases(*europarl, **PLAIN | {"smoothing": smoothing}), europarl[0].words)
    # Between these counts, so small a corpus gives Good-Turing no sound estimates.
    checked = [pair for pair, count in counts.items() if smoothing == "kneser-ney" or not 3 < count < 10]
    for column, side in ((0, 1), (2, 0)):
        totals, freed, partners = Counter(), Counter(), Counter()
        for pair, count in counts.items():
            totals[pair[side]] += count
            if smoothing == "kneser-ney":
                freed[pair[side]] += discount(count)
                partners[pair[1 - side]] += 1 / len(counts)
        wanted = [
            (counts[pair] - discount(counts[pair]) + freed[pair[side]] * partners[pair[1 - side]])
            / totals[pair[side]]
            for pair in checked
        ]
        np.testing.assert_allclose([rows[pair][0][column] for pair in checked], wanted, 1e-5)


def test_threads_and_shards_change_nothing(europarl):
    shares = []
    table = extract_phrases(*europarl, max_options=5, threads=1, progress=shares.append)
    with patch("phrasebeam.training.phrases.suffixes.SHARD_SIZE", 100):
        assert_same_tables(extract_phrases(*europarl, max_options=5, threads=4), table)
    assert shares == sorted(shares) and shares[0] > 0 and shares[-1] == 1


def test_counts_of_characters_pass_sixteen_bits():
    rows = extracted([("a" * 100, "x" * 99 + "y", {(place, place) for place in range(100)})] * 1000)
    assert len(rows) == 14
    assert rows[("a",), ("x",)][0][:4] == pytest.approx([1, 1, 0.99, 0.99])


def test_a_model_translates_with_the_table():
    corpus, alignments = arrays_of([("ab", "yx", {(0, 1), (1, 0)}), ("c", "z", {(0, 0)})])
    table = extract_phrases(corpus, alignments, reordering=False)
    corpus.words.add(np.frombuffer(b"new", np.uint8), np.array([0]), np.array([3]))
    features = [Feature("Table", Kind.PHRASE_TABLE, 4), Feature("Phrases", Kind.PHRASE_PENALTY, 1)]
    model = assemble_model(corpus.words, table, [], features, [0, 0, 0, 0, -1], distortion_limit=0)
    assert Translator(model, device="cpu").translate(["a b c new"]) == ["y x z new"]


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([], {}, "no phrase pair"),
        ([("", "", set())], {}, "no phrase pair"),
        ([("a", "x", set())], {}, "no phrase pair"),
        ([("a", "x", {(0, 1)})], {}, "line 1: link 0-1 lies outside"),
        ([("a", "x", {(0, 0)})], {"max_length": 65}, "from 1 to 64"),
        ([("a", "x", {(0, 0)})], {"max_options": 0}, "1 or more"),
        ([("a", "x", {(0, 0)})], {"smoothing": "kn"}, "choose from"),
    ],
)
def test_bad_input(pairs, options, message):
    with pytest.raises(InputError, match=message):
        extracted(pairs, **options)


def test_the_command_escapes_separators_and_spares_its_inputs(cli, tmp_path):
    inputs = {tmp_path / "source": "|||\n", tmp_path / "target": "x\n", tmp_path / "links": "0-0\n"}
    for path, text in inputs.items():
        path.write_text(text)
    assert (
        cli("extract", *inputs, "--smoothing", "none").stdout
        == b"&#124;&#124;&#124; ||| x ||| 1 1 1 1 ||| 0-0\n"
    )
    assert b"one of the inputs" in cli("extract", *inputs, "-o", tmp_path / "links", status=1).stderr
    twice = "-o", tmp_path / "table", "--reordering-table", tmp_path / "table"
    assert b"a file of its own" in cli("extract", *inputs, *twice, status=1).stderr
    assert {path: path.read_text() for path in tmp_path.iterdir()} == inputs
