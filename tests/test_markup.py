"""Moses's XML input: against brute force, against Moses, and in raw text."""

import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from brute_force import all_translations, in_order
from hypothesis import given, settings
from hypothesis import strategies as st
from random_models import models, random_markup, random_model
from test_search import USUAL
from test_search_moses import read_nbest

from phrasebeam import InputError, Translator
from phrasebeam.files import lines_of, read_block
from phrasebeam.formats.markup import MAX_NESTING
from phrasebeam.kernels.cpu import options
from phrasebeam.model.second_pass import Extra, SecondPass
from phrasebeam.text.settings import TextSettings

MODES = st.sampled_from(["exclusive", "inclusive"])
RAW = TextSettings("fr", "en", truecase=b"a (9/10) A (1)\nb (2/3) B (1)\nparis (9/10) Paris (1)\n")


def copying_model(text=RAW):
    """It knows no real word, and keeps their order."""
    return replace(random_model(1, **USUAL | {"distortion_limit": 0}).model, text=text)


@pytest.fixture(scope="module")
def raw():
    return Translator(copying_model(), device="cpu", markup="exclusive")


@settings(max_examples=200)
@given(models, st.integers(0, 10**6), st.integers(1, 5), MODES, st.booleans())
def test_lists_equal_brute_force(plain, seed, words, mode, drop):
    marked = random_markup(random.Random(seed), words, rate=0.4)
    expected = all_translations(plain, " ".join(marked.words), (), marked, mode == "exclusive", drop)
    translator = Translator(plain.model, device="cpu", beam=2048, markup=mode, drop_unknown=drop)
    lists = translator.nbest([marked.line], 300)
    assert lists.scores == pytest.approx(sorted(expected.values(), reverse=True)[:300], abs=1e-3)
    assert lists.scores == pytest.approx([expected[text] for text in lists.texts], abs=1e-3)
    assert expected[translator.translate([marked.line])[0]] == pytest.approx(lists.scores[0], abs=1e-3)


@pytest.mark.parametrize("limit", [0, 2, 6, 63])
@pytest.mark.parametrize("mode", ["exclusive", "inclusive"])
def test_no_sentence_is_lost_even_when_jumps_are_rewarded(limit, mode):
    model, rng = random_model(1, **USUAL | {"distortion_limit": limit}).model, random.Random(limit)
    weights = model.weights.copy()
    weights[2] = -30  # distortion
    lines = [random_markup(rng, rng.randint(1, 120), rate=rng.choice([0.05, 0.3])) for _ in range(100)]
    translator = Translator(model, device="cpu", beam=1, markup=mode).with_weights(weights)
    for marked, found in zip(lines, translator.details([marked.line for marked in lines]), strict=True):
        covered = set()
        for start, end, *_ in found.phrases:
            gap = min(set(range(len(marked.words))) - covered)
            assert covered.isdisjoint(range(start, end))
            assert in_order(marked, covered, gap, start, end, limit)
            covered |= set(range(start, end))
        assert len(covered) == len(marked.words)


@pytest.mark.parametrize("pool", [options.POOL_OPTIONS, 1])
def test_neighbours_change_nothing(monkeypatch, pool):
    monkeypatch.setattr(options, "POOL_OPTIONS", pool)
    model, rng = random_model(4, **USUAL, coarse=True).model, random.Random(0)
    lines = [random_markup(rng, rng.randint(0, 20), rate=index % 2 / 4).line for index in range(300)]
    translator = Translator(model, device="cpu", threads=2, beam=3, markup="inclusive")
    together = translator.nbest(lines, 4, details=True)
    plain = Translator(model, device="cpu", beam=3).nbest(lines[::2], 4, details=True)
    assert together.take(np.arange(0, len(lines), 2)).details == plain.details
    for index in range(1, len(lines), 14):
        assert translator.nbest([lines[index]], 4, details=True).details == together[index].details


@pytest.mark.parametrize("mode", ["exclusive", "inclusive"])
def test_equals_moses(cli, shared, tmp_path, mode):
    folder = shared / "moses/small"
    cli("import", folder / "moses.ini", tmp_path / "model")
    result = cli("translate", tmp_path / "model", "-i", folder / "markup.txt", "--markup", mode, "--nbest", 1)
    expected = {
        number: {
            text: (names, pytest.approx(values, abs=0.002), pytest.approx(score, abs=0.002))
            for text, (names, values, score) in entries.items()
        }
        for number, entries in read_nbest(lines_of(read_block(folder / f"markup.{mode}.nbest"))).items()
    }
    assert read_nbest(lines_of(result.stdout)) == expected


@given(models, st.lists(st.sampled_from(["a", "b", "c", ",", "."]), max_size=5))
def test_monotone_at_punctuation_is_walls(plain, words):
    marks = [index for index, word in enumerate(words) if word in ",."]
    walls = {index for index in marks if index > 1} | {index + 1 for index in marks if index > 0}
    expected = all_translations(plain, " ".join(words), (), SimpleNamespace(offers=[], zones=[], walls=walls))
    translator = Translator(plain.model, device="cpu", beam=2048, monotone_at_punctuation=True)
    scores = translator.nbest(["c , a", " ".join(words)], 300)[1].scores
    assert scores == pytest.approx(sorted(expected.values(), reverse=True)[:300], abs=1e-3)


def test_unknown_words_are_dropped_unless_they_hold_a_digit():
    [found] = Translator(copying_model(), device="cpu", drop_unknown=True).details(["Les A380 volent"])
    assert (found.text, found.unknown) == ("A380", ["Les", "A380", "volent"])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            '<x translation="the  (EU-27) &quot;rule&quot; 7.1">la règle</x>, oui.',
            'the (EU-27) "rule" 7.1, oui.',
        ),
        ('voir l\'<x translation="Art. 7">article sept</x>.', "Voir l'Art. 7."),
        ("(<x translation='R&amp;D &lt;b> | 50 %'>ça</x>)", "(R&D <b> | 50 %)"),
        ('oui <x translation=",">virgule</x> non <x translation="">euh</x>', "Oui, non"),
        ('oui <x translation=", then">puis</x> <x translation="é">e</x>', "Oui, then é"),
        ('<x translation="one">un</x><x translation="two">deux</x>', "one two"),
        ('oui <x translation="line&#10;break">non</x>', "Oui line break"),
        ("1 < 2 &amp; 3 &lt;b&gt; & <zone>oui</zone>", "1 < 2 & 3 <b> & oui"),
        ('oui vice-<x translation="chair">président</x>-là - non', "Oui vice-chair-là - non"),
        ('<x translation="EU">UE</x>-<x translation="US">USA</x>', "EU-US"),
        ("<wall/>", ""),
    ],
)
def test_forced_translations_come_out_as_typed(raw, line, expected):
    assert raw.translate([line]) == raw.nbest([line], 3).texts == [expected]
    assert lines_of(raw.candidates([line] * 2).block) == [expected] * 2


def test_forced_numbers_stay_spelled_where_others_become_digits():
    translator = Translator(copying_model(replace(RAW, digits=True)), device="cpu", markup="exclusive")
    assert translator.translate(['<x translation="Formula twenty">f</x> oui twenty']) == [
        "Formula twenty oui 20"
    ]


def test_tags_leave_tokens_and_case_as_they_were(raw):
    marked = "<zone>Paris</zone> voit <b>Paris</b>, l'<i>eau</i> etc. <zone>et</zone> <wall/>M. Dupont."
    plain = "Paris voit Paris, l'eau etc. et M. Dupont."
    one, other = raw.details([marked, plain])
    assert one.source_tokens == other.source_tokens
    assert one.source_tokens[:7] == ["paris", "voit", "Paris", ",", "l'", "eau", "etc."]


def test_the_lm_sees_the_tokens_of_a_forced_translation(raw):
    [forced] = raw.details(['<x translation="w, y">un</x>'])
    tokens = Translator(raw.model, device="cpu", tokenized=True, markup="exclusive")
    [expected] = tokens.details(['<x translation="w , y">un</x>'])
    assert (forced.text, forced.tokens, forced.features) == ("w, y", ["w", ",", "y"], expected.features)


def test_the_second_pass_scores_tokens_and_gives_what_was_typed():
    model = copying_model()
    second = SecondPass((Extra("LM9"),), model.lms, nbest=10, weights=np.append(0 * model.weights, 1.0))
    translator = Translator(replace(model, second_pass=second), device="cpu", markup="exclusive")
    entries = translator.nbest(['<x translation="w , y||x,x||y">un</x>'], 5, details=True).details
    assert {entry.text for entry in entries} == {"w , y", "x,x", "y"}
    assert [entry.score for entry in entries] == pytest.approx(
        [entry.features["LM0"][0] for entry in entries], abs=1e-4
    )
    assert translator.translate(['<x translation="w , y||x,x||y">un</x>']) == [entries[0].text]


def test_without_the_option_tags_are_text():
    assert Translator(copying_model(), device="cpu").translate(["<zone> 1 <wall/>"]) == ["<zone> 1 <wall/>"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("<zone> a", "<zone> is not closed"),
        ("a </zone>", "</zone> closes no tag"),
        ("<zone><b> a </zone></b>", "close <b> first"),
        ('<x translation="w> a </x>', "cannot read the tag"),
        ("<x translation=w> a </x>", "cannot read the tag"),
        ("a <b c", "write &lt;"),
        ('<x translation="w||y" prob="1"> a </x>', "2 translation.s. and 1 in prob"),
        ('<x translation="w" prob="0,5"> a </x>', "such as 0.25"),
        ('<x translation="w" prob="nan"> a </x>', "such as 0.25"),
        ('<x translaton="w"> a </x>', "mend its name"),
        ('<x translation="w" translation="y"> a </x>', "twice"),
        ('<x translation="w"/> a', "holds 0 words"),
        ('<x translation="w" span="0-1"/> a b', "span= is not supported"),
        ('<zone translation="w"> a </zone>', "takes no translation"),
        ('<weight-overwrite weights="LM0= 1"/>', "not supported"),
        pytest.param("<zone>" * (MAX_NESTING + 1), "may nest 32 deep", id="deep"),
        pytest.param(f'<x translation="w">{" a" * 1024}</x>', "1 to 1,023 words", id="wide"),
        pytest.param(f'<x translation="{"w||" * 1000}">a</x>', "1,000 translations", id="many"),
    ],
)
def test_bad_markup_is_refused(raw, tmp_path, line, message):
    (tmp_path / "in").write_text(f"a\n\n{line}\n")
    with pytest.raises(InputError, match=f"in, line 3: .*{message}"):
        raw.translate_file(tmp_path / "in", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_markup_may_reach_its_limits(raw):
    deep = "<zone> oui " * MAX_NESTING + "</zone>" * MAX_NESTING
    wide = f'oui <x translation="w">{" a" * 1023}</x> non'
    assert raw.translate([deep, wide]) == ["Oui" + " oui" * (MAX_NESTING - 1), "Oui w non"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"markup": "constraint"}, "no markup mode"),
        ({"markup": "exclusive", "input_format": "plf"}, "need text"),
        ({"glossary": {"a": "w"}, "input_format": "plf"}, "need text"),
        ({"markup": "exclusive", "restore_before": "restorer"}, "would change the tags"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        Translator(copying_model(), device="cpu", **settings)


@pytest.mark.parametrize("tokenized", [False, True])
def test_fuzzing_gives_a_line_or_a_clear_error(tokenized):
    translator = Translator(
        copying_model(), device="cpu", markup="exclusive", tokenized=tokenized, glossary={"a b": "y"}
    )
    junk = [
        *"<>/\"'=&;|\\ \t\r\0\x0c\x85\xa0\u200b\u0301\u1f71İ￭.-",
        "||",
        "&#0;",
        "&#xd800;",
        "<wall>",
        "</t>",
        "1e999",
    ]
    rng, refused = random.Random(0), 0
    for _ in range(600):
        line = random_markup(rng, rng.randint(1, 6), rate=0.5).line
        for _ in range(rng.randint(1, 3)):
            place = rng.randint(0, len(line))
            line = line[:place] + rng.choice(junk) + line[place + rng.choice([0, 0, 1, 4]) :]
        try:
            assert len(translator.details(["a", line])) == len(translator.translate(["a", line])) == 2
        except InputError as error:
            assert error.line == 2
            refused += 1
    assert 100 < refused < 500
