"""Posteriors, cleaning, confusion networks and error rates, against the listing of all paths."""

import gzip
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from plain_lattices import expected_counts, graphs_of, lattices, nested_of, paths, sentences
from pytest import approx
from test_objective import levenshtein

from phrasebeam import InputError
from phrasebeam.formats.lattice_files import batch_of, read_lattices
from phrasebeam.formats.lattice_writing import format_plf, format_sentences
from phrasebeam.formats.slf_scores import Scales
from phrasebeam.lattice import quality
from phrasebeam.lattice.cleaning import Cleaning
from phrasebeam.lattice.confusion import confusion_networks
from phrasebeam.lattice.convert import convert_lattices
from phrasebeam.lattice.decoder_input import decoder_input
from phrasebeam.lattice.empty_arcs import without_empty_arcs
from phrasebeam.lattice.merging import merged
from phrasebeam.lattice.posteriors import best_paths, log_posteriors, pruned
from phrasebeam.lattice.quality import fewest_errors

REAL = Path(__file__).parent / "stored/lattices/pocketsphinx.slf.gz"


def before_and_after(nested, step):
    graphs = graphs_of(nested).normalized()
    return zip(nested_of(graphs.lattices()), nested_of(step(graphs).lattices()), strict=True)


def arc_posteriors(lattice):
    masses, total = Counter(), sum(sentences(lattice).values())
    for _, product, arcs in paths(lattice):
        masses.update(dict.fromkeys(arcs, product / total))
    return dict(sorted(masses.items()))


@given(lattices())
def test_posteriors(nested):
    expected = [posterior for one in nested for posterior in arc_posteriors(one).values()]
    assert np.exp(log_posteriors(graphs_of(nested).normalized())).tolist() == approx(expected, rel=1e-5)


@given(lattices())
def test_best_path(nested):
    for before, after in before_and_after(nested, best_paths):
        [(best, probability, _)] = paths(after)
        products = [(product, words) for words, product, _ in paths(before)]
        assert (approx(max(products)[0], rel=1e-5), best) in products
        assert probability == 1


@given(lattices(), st.sampled_from([0, 0.0513, 0.313]))
def test_pruning_keeps_the_paths_of_likely_arcs_and_the_best(nested, threshold):
    for before, after in before_and_after(nested, lambda graphs: pruned(graphs, threshold)):
        posteriors = arc_posteriors(before)
        best = max(product for _, product, _ in paths(before))
        spared = {arc for _, product, arcs in paths(before) if product > best * 0.9999 for arc in arcs}
        likely = {arc for arc, posterior in posteriors.items() if posterior >= threshold}
        least, most = (
            {words for words, _, arcs in paths(before) if allowed.issuperset(arcs)}
            for allowed in (likely, likely | spared)
        )
        assert least <= set(sentences(after)) <= most
        assert sum(sentences(after).values()) == approx(1, rel=1e-5)


@given(lattices())
def test_every_sentence_keeps_its_mass_without_empty_arcs(nested):
    for before, after in before_and_after(nested, without_empty_arcs):
        assert sentences(after) == approx(sentences(before), rel=1e-5)
        assert all(
            len(words) == len(arcs) or (not words and len(arcs) == 1) for words, _, arcs in paths(after)
        )


@pytest.mark.parametrize("step", [merged, confusion_networks, Cleaning(prune=0)])
@given(lattices(), st.booleans(), st.randoms(use_true_random=False))
def test_paths_and_expected_counts_remain(step, nested, timed, random):
    def with_times(graphs):
        times = np.array([node / 4 + random.random() for node in range(graphs.nodes)])
        return step(graphs._replace(times=times) if timed else graphs)

    for before, after in before_and_after(nested, with_times):
        old, new = sentences(before), sentences(after)
        assert set(old) <= set(new)
        assert sum(new.values()) == approx(1, rel=1e-5)
        assert expected_counts(new) == approx(expected_counts(old), rel=1e-4)


def test_merging_adds_up_a_word_at_one_time_only():
    text = """N=6 L=7
        I=0 t=0\nI=1 t=0.5\nI=2 t=0.52\nI=3 t=0.1\nI=4 t=0.51\nI=5 t=1
        J=0 S=0 E=1 W=no p=0.3\nJ=1 S=1 E=5 W=no p=0.3
        J=2 S=0 E=2 W=no(2) p=0.3\nJ=3 S=2 E=5 W=no p=0.3
        J=4 S=0 E=3 W=<sil> p=0.4\nJ=5 S=3 E=4 W=go p=0.4\nJ=6 S=4 E=5 W=no p=0.4"""
    [[first, second]] = nested_of(decoder_input(batch_of([text], "slf"), "slf", preprocess=bytes.upper))
    assert sorted(first) == [("GO", approx(0.4), 1), ("NO", approx(0.6), 1)]
    assert second == (("NO", 1, 1),)


def test_a_network_lines_up_rivals():
    nested = ((("a", 0.6, 1), ("x", 0.4, 3)), (("b", 1, 1),), (("c", 1, 2),), (("c", 1, 1),))
    [network] = nested_of(confusion_networks(graphs_of([nested]).normalized()).lattices())
    assert [column[0][:2] for column in network] == [("a", approx(0.6)), ("b", approx(0.6)), ("c", 1)]


@given(lattices(), st.lists(st.lists(st.sampled_from("abd"), max_size=5), min_size=3, max_size=3))
def test_oracle_errors(nested, lines):
    pairs = list(zip(nested, lines, strict=False))
    transcript = "".join(" ".join(line).upper() + "\n" for _, line in pairs).encode()
    expected = [min(levenshtein(words, line) for words in sentences(one)) for one, line in pairs]
    assert fewest_errors(graphs_of(nested), transcript).tolist() == expected


def test_fillers_go_and_words_stay():
    text = b"<s> !SENT_START SIL the(2) [noise] ++UM++ <unk> silk (2) ! c++ </s>\n"
    assert Cleaning().spell(text).split() == [b"the", b"<unk>", b"silk", b"(2)", b"!", b"c++"]


def test_a_real_lattice_gives_the_recognisers_words():
    cleaned = decoder_input(batch_of([gzip.decompress(REAL.read_bytes()).decode()], "slf"), "slf")
    [nested] = nested_of(cleaned)
    assert max(paths(nested), key=lambda path: path[1])[0] == ("we", "don't", "know", "where")
    assert len(cleaned.jumps) < len(read_lattices(REAL, "slf").jumps) / 20


def test_fisher_best_paths_are_the_recognisers(shared, tmp_path):
    data = shared / "data/fisher-es-en"
    report = convert_lattices(
        data / "dev.plf.xz", tmp_path / "out.plf", log_weights=True, transcript=data / "dev.es"
    )
    assert report.before.lattices == read_lattices(tmp_path / "out.plf", "plf").count == 3979
    assert report.before.wer < 0.2
    assert report.after.oracle_wer <= report.before.oracle_wer
    assert report.after.density < 0.7 * report.before.density


def test_command_with_several_files_and_a_transcript(cli, tmp_path):
    (tmp_path / "more.cn").write_text("\nyes 0.6 no 0.4\n")
    (tmp_path / "said").write_text("We don't know where\n[noise]\nno\n")
    result = cli(
        "lattice", REAL, tmp_path / "more.cn", "--output-format", "best", "--transcript", tmp_path / "said"
    )
    assert result.stdout == b"we don't know where\n\nyes\n"
    assert result.stderr.split()[-2:] == [b"20.00", b"0.00"]


def test_command_spells_words_as_the_model(cli, tmp_path):
    model = Path(__file__).parent / "stored/format-1"
    plf = b"((('l\\'a,b',1,1),),)\n"
    result = cli("lattice", "--input-format", "plf", "--output-format", "best", "-m", model, input=plf)
    assert result.stdout == b"l&apos; a , b\n"


@pytest.mark.parametrize(
    ("names", "options", "cause"),
    [
        (["two.plf"], {"transcript": "one.txt"}, "2 lattices but 1 lines"),
        (["two.plf", "empty.slf"], {}, "empty.slf: there is no lattice"),
        (["one.txt"], {}, "--input-format"),
        (["one.txt"], {"input_format": "slf"}, "one.txt, line 1: an SLF lattice starts"),
        (["two.plf"], {"scales": Scales(lm_weight=2)}, "only SLF"),
        (["two.plf"], {"output_format": "slf"}, "no output format"),
        (["out.plf"], {}, "one of the inputs"),
    ],
)
def test_refusals_leave_the_output_alone(tmp_path, monkeypatch, names, options, cause):
    monkeypatch.chdir(tmp_path)
    for name, text in {"two.plf": "()\n()\n", "empty.slf": "", "one.txt": "a\n", "out.plf": "old"}.items():
        Path(name).write_text(text)
    with pytest.raises(InputError, match=cause):
        convert_lattices(names, "out.plf", **options)
    assert Path("out.plf").read_text() == "old"


def test_nearly_empty_columns_keep_their_words_and_leave_their_neighbours_alone():
    short = ((("a", 0.5, 1), ("*EPS*", 0.5, 1)), (("b", 1, 1),))
    sparse = tuple(((f"w{column}", 0.01, 1), ("*EPS*", 0.99, 1)) for column in range(3000))
    cleaned = Cleaning()(graphs_of([short, sparse, short]))
    first, _, last = nested_of(cleaned.lattices())
    assert [first] == [last] == nested_of(Cleaning()(graphs_of([short])).lattices())
    counts = np.bincount(cleaned.words, np.exp(log_posteriors(cleaned)))
    words = [cleaned.vocabulary.number_of(f"w{column}") for column in range(3000)]
    assert counts[words] == approx(0.01, rel=1e-4)


def test_very_many_paths():
    graphs = graphs_of([((("a", 0.5, 1), ("b", 0.3, 1), ("*EPS*", 0.2, 1)),) * 2000])
    cleaned = Cleaning()(graphs)
    assert len(cleaned.words) < 10 * len(graphs.words)
    assert set(format_sentences(best_paths(cleaned).lattices()).split()) == {b"a"}
    assert b"nan" not in format_plf(cleaned.lattices())


def test_a_lattice_too_long_for_its_transcript_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(quality, "MAX_CELLS", 10)
    (tmp_path / "in.cn").write_text("a 1\n\n" + "a 1\n" * 4)
    (tmp_path / "said").write_text("a\na a a a\n")
    with pytest.raises(InputError, match=r"in\.cn, line 3: the lattice is too long"):
        convert_lattices(tmp_path / "in.cn", tmp_path / "out", transcript=tmp_path / "said")
