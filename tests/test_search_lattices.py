"""Lattice decoding against brute force, and against Moses."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest
from brute_force import all_translations
from hypothesis import given, settings
from hypothesis import strategies as st
from moses_files import write_moses
from random_models import SOURCE_WORDS, models, random_model
from test_search import USUAL, random_lines
from test_search_moses import read_nbest

from phrasebeam import InputError, Translator, import_moses, load_model
from phrasebeam.files import lines_of, read_block

EMPTY = "*EPS*"


def random_lattice(rng, nodes, longest_jump, empty_share=0.25):
    """A list of columns of (word, probability, jump). Each node has an arc to the next."""

    def arc(jump):
        word = EMPTY if rng.random() < empty_share else rng.choice(SOURCE_WORDS)
        return word, round(rng.uniform(0.05, 1), 3), jump

    jumps = (
        [1, *rng.choices(range(1, min(longest_jump, left) + 1), k=rng.randint(0, 2))]
        for left in range(nodes, 0, -1)
    )
    return [tuple(map(arc, column)) for column in jumps]


def plf(lattice):
    return repr(tuple(lattice))


def cn(lattice):
    return "".join(
        " ".join(f"{word} {probability}" for word, probability, _ in column) + "\n" for column in lattice
    )


def paths(lattice, node=0):
    if node == len(lattice):
        yield []
    for word, probability, jump in lattice[node] if node < len(lattice) else ():
        yield from ([(word, probability), *rest] for rest in paths(lattice, node + jump))


def best_over_paths(plain, lattice, weight, count_weight):
    best = {}
    for path in paths(lattice):
        silence = sum(weight * math.log(probability) for word, probability in path if word == EMPTY)
        words = [word for word, _ in path if word != EMPTY]
        inputs = [
            weight * math.log(probability) - count_weight for word, probability in path if word != EMPTY
        ]
        for text, score in all_translations(plain, " ".join(words), inputs).items():
            best[text] = max(score + silence, best.get(text, -math.inf))
    return best


@settings(max_examples=120)
@given(models, st.integers(0, 10**6), st.integers(1, 5), st.sampled_from(["plf", "cn"]))
def test_monotone_decoding_equals_decoding_every_path(plain, seed, nodes, format):
    rng = random.Random(seed)
    lattice = random_lattice(rng, nodes, 3 if format == "plf" else 1)
    plain.model, weights = (
        replace(plain.model, distortion_limit=0),
        [rng.uniform(-0.2, 1), rng.uniform(-1, 1)],
    )
    expected = best_over_paths(plain, lattice, *weights)
    translator = Translator(plain.model, device="cpu", beam=512, input_format=format)
    translator = translator.with_weights([*plain.model.weights, *weights])
    text = plf(lattice) if format == "plf" else cn(lattice)
    assert expected[translator.translate([text])[0]] == pytest.approx(max(expected.values()), abs=1e-3)
    lists = translator.nbest([text], 30)
    assert lists.scores == pytest.approx(sorted(expected.values(), reverse=True)[:30], abs=1e-3)
    assert lists.scores == pytest.approx([expected[text] for text in lists.texts], abs=1e-3)


@settings(max_examples=100)
@given(models, st.integers(0, 10**6), st.integers(1, 4))
def test_free_reordering_never_mixes_paths(plain, seed, nodes):
    lattice = random_lattice(random.Random(seed), nodes, 3, empty_share=0)
    plain.weights["Distortion0"], weights = (
        [0],
        plain.model.weights * (np.arange(len(plain.model.weights)) != 2),
    )
    plain.model = replace(plain.model, distortion_limit=63, weights=weights)
    expected = best_over_paths(plain, lattice, 0.5, 0)
    translator = Translator(plain.model, device="cpu", beam=2048, input_format="plf").with_weights(
        [*weights, 0.5, 0]
    )
    lists = translator.nbest([plf(lattice)], 50)
    assert lists.scores == pytest.approx(sorted(expected.values(), reverse=True)[:50], abs=1e-3)


@pytest.mark.parametrize("changes", [{}, {"early": True}, {"distortion_limit": 0}])
def test_a_lattice_of_one_path_is_its_sentence(changes):
    model, lines = random_model(11, **USUAL | changes).model, random_lines(40, 20)
    chains = [plf([((word, 1, 1),) for word in line.split()]) for line in lines]
    expected = Translator(model, beam=4).nbest(lines, 5)
    found = Translator(model, beam=4, input_format="plf").nbest(chains, 5)
    assert found.texts == expected.texts
    assert np.array_equal(found.features[:, :-2], expected.features)


@pytest.mark.parametrize(("jump", "empty_share"), [(1, 0.5), (90, 0), (8, 0.3)])
def test_huge_lattices_are_translated_whatever_their_neighbours(jump, empty_share):
    rng = random.Random(jump)
    lattices = [plf(random_lattice(rng, nodes, jump, empty_share)) for nodes in (300, 3, 0, 40)]
    translator = Translator(random_model(12, **USUAL).model, beam=2, input_format="plf")
    together = translator.nbest(lattices, 3)
    assert together.sizes.tolist() == [3, 3, 1, 3]
    assert together.texts == [text for lattice in lattices for text in translator.nbest([lattice], 3).texts]


def test_an_impassable_lattice_is_refused():
    silence = [((EMPTY, 1, 1),)] * 1100
    translator = Translator(random_model(12, **USUAL).model, input_format="plf")
    assert translator.translate([plf(silence)]) == [""]
    with pytest.raises(InputError, match=r"line 2: .* 1,023 nodes"):
        translator.translate(["()", plf([(("a", 1, 1),), *silence])])


def test_moses_tiny_lattices(cli, shared, tmp_path):
    folder = shared / "moses/tiny-lattice"
    cli("import", folder / "moses.ini", tmp_path / "model")
    output = cli(
        "translate", tmp_path / "model", "-i", folder / "input.plf", "--input-format", "plf", "--nbest", 9
    )
    found, expected = (
        read_nbest(lines_of(block)) for block in (output.stdout, read_block(folder / "expected.nbest"))
    )
    assert found.keys() == expected.keys()
    for number, entries in expected.items():
        text, (names, values, score) = next(iter(entries.items()))
        assert next(iter(found[number].items())) == (
            text,
            (names, pytest.approx(values, abs=0.01), pytest.approx(score, abs=0.01)),
        )


def test_moses_fisher_lattices(moses_model, shared):
    folder = shared / "moses/fisher"
    lists = Translator(moses_model("fisher"), input_format="plf").nbest(
        lines_of(read_block(folder / "input.plf")), 1
    )
    best = [
        next(iter(entries.items()))
        for entries in read_nbest(lines_of(read_block(folder / "expected.nbest"))).values()
    ]
    scores = np.array([score for _, (_, _, score) in best])
    assert lists.scores.mean() >= scores.mean() - 0.01
    same = [
        own == text and abs(ours - score) < 0.01
        for own, ours, (text, (*_, score)) in zip(lists.texts, lists.scores, best, strict=True)
    ]
    assert np.mean(same) > 0.9


def test_tuning_on_lattices_stores_their_weights(cli, tmp_path):
    import_moses(write_moses(tmp_path / "moses"), tmp_path / "model", source_lang="fr", target_lang="en")
    # The recogniser is right, but the LM prefers the other word by far.
    (tmp_path / "dev.plf").write_text("()\n" + "((('maison', -1.1, 1), (\"l'été\", -0.4, 1)),)\n" * 5)
    (tmp_path / "dev.en").write_text("\n" + "Summer\n" * 5)
    options = "--input-format", "plf", "--log-weights"
    translate = "translate", tmp_path / "model", "-i", tmp_path / "dev.plf"
    assert cli(*translate, *options).stdout == b"\n" + b"House\n" * 5
    assert b"dev.plf, line 2" in cli(*translate, *options[:2], status=1).stderr
    cli(
        "tune",
        tmp_path / "model",
        "--dev",
        tmp_path / "dev.plf",
        tmp_path / "dev.en",
        "--metric",
        "wer",
        *options,
    )
    assert cli(*translate, *options).stdout == b"\n" + b"Summer\n" * 5
    model = load_model(tmp_path / "model")
    assert (model.input_scores, model.real_word_count, len(model.weights)) == (1, True, 13)
    assert Translator(model).translate(["xyz"]) == ["Xyz"]
