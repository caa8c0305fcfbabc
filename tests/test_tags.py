"""Enriched units, taggers, and second-pass LMs over words, tags and units."""

import math
import re
import shutil
import sys
from dataclasses import replace
from importlib.metadata import entry_points

import numpy as np
import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from phrasebeam import (
    InputError,
    Translator,
    add_cslm,
    add_lm,
    export_moses,
    import_moses,
    load_model,
    rescore_file,
    train,
    tune,
)
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.model.describe import describe_model
from phrasebeam.model.ngram_score import score_sentences
from phrasebeam.model.report import read_report
from phrasebeam.model.second_pass import Extra
from phrasebeam.model.vocabulary import encode
from phrasebeam.text.pipeline import Pipeline
from phrasebeam.text.pretagged import plain_tokens, read_pretagged
from phrasebeam.text.settings import TextSettings, character_settings
from phrasebeam.text.spacy_tagger import spacy_tagger, tagger_name
from phrasebeam.text.tags import tag_settings
from phrasebeam.text.tokenize import Tokenizer
from phrasebeam.text.units import enrich, tags_of, unprotect, words_of
from phrasebeam.training.cslm.settings import CslmSettings
from phrasebeam.training.lm.perplexity import file_perplexity
from phrasebeam.training.second_pass import model_perplexities
from phrasebeam.training.tagger import train_tagger

DEMO = ROOT / "models/demo"
ENGLISH = "en_core_web_sm"
SMALL = CslmSettings(projections=(8,), hidden=8, epochs=1)
AWKWARD = ["￨", "a￨b", "|", "a|b", "|||", "&#65512;", "&#124;", "&amp;", "<s>", "[x]", "a\xa0b", "'"]
tokens = st.sampled_from(AWKWARD) | st.text("ab|￨&#;", min_size=1, max_size=4)
sentences = st.lists(st.lists(tokens, max_size=4), max_size=4)


def demo(name):
    return lines_of(read_block(DEMO / name))


def demo_tokens(name):
    return lines_of(Tokenizer(name[-2:], escape=False)(read_block(DEMO / name)))


def with_tags(line):
    """A word's tag is its length, and shows whether it follows a short word."""
    words = line.split()
    after = ["a" * (len(before) < 3) for before in ["start", *words]]
    return " ".join(f"{word}|L{len(word)}{mark}" for word, mark in zip(words, after, strict=False))


def edit(folder, old, new):
    path = folder / "model.toml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def column(lists, name):
    names = [feature.name for feature in lists.layout for _ in range(feature.size)]
    return lists.features[:, names.index(name)]


def lm_scores(model, name, block):
    lm = model.backoff_lms[name]
    return score_sentences(lm, encode(model.vocabulary, block).in_lm(lm.words))


@pytest.fixture(scope="module", autouse=True)
def brief_tuning():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("phrasebeam.tuning.condor.RADII", [0.5])
        patch.setattr("phrasebeam.tuning.condor.RUNS", 1)
        patch.setattr("phrasebeam.tuning.loop.MAX_ITERATIONS", 1)
        yield


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """The demo corpus, pre-tagged."""
    folder = tmp_path_factory.mktemp("pretagged")
    for name in ("train.es", "train.en", "dev.es", "dev.en"):
        lines = demo_tokens(name)[: 20 if "dev" in name else None]
        (folder / name).write_bytes(block_of(map(with_tags, lines)))
    return folder


def trained(folder, data, **settings):
    corpus, dev = (data / "train.es", data / "train.en"), (data / "dev.es", data / "dev.en")
    settings = {key.replace("__", "."): value for key, value in settings.items()}
    train(folder, corpus, dev, settings=settings, device="cpu", threads=1)
    return folder


@pytest.fixture(scope="module")
def enriched(files):
    return trained(files / "enriched", files, text__pretagged=True, text__enriched="both")


@pytest.fixture(scope="module")
def plain(files):
    settings = {"second_pass.tags.order": 7, "second_pass.nbest": 20}
    return trained(files / "plain", files, text__pretagged=True, **settings)


@pytest.fixture(scope="module")
def raw_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("raw")
    for name in ("train.es", "train.en", "dev.es", "dev.en"):
        (folder / name).write_bytes(block_of(demo(name)[: 10 if "dev" in name else 600]))
    return folder


@pytest.fixture(scope="module")
def raw(raw_files):
    return trained(raw_files / "model", raw_files, source_lang="es", target_lang="en")


@pytest.fixture(scope="module")
def english():
    if ENGLISH not in entry_points(group="spacy_models").names:
        pytest.skip(f"needs spaCy's pipeline {ENGLISH}")
    return ENGLISH


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    """The folder of a spaCy pipeline that tags by a word's length."""
    pipeline = pytest.importorskip("spacy").blank("xx")
    ruler = pipeline.add_pipe("attribute_ruler")
    for length in range(1, 7):
        ruler.add([[{"LENGTH": length}]], {"TAG": f"L{length}"})
    pipeline.to_disk(folder := tmp_path_factory.mktemp("spacy"))
    return folder


@given(sentences)
def test_words_stay_text_in_units_and_each_line_is_tagged_once(lines):
    seen = []

    def by_length(words, numbered):
        seen.extend(map(tuple, numbered.tolist()))
        return ["a b|c", "even"], np.array([len(words[word]) % 2 for word in numbered.values], np.int64)

    lines = [[token for token in line if token != "&#65512;"] for line in lines] * 2
    units = enrich(block := block_of(map(" ".join, lines)), by_length)
    assert unprotect(words_of(units)) == block
    assert [len(line.split()) for line in lines_of(tags_of(units))] == list(map(len, lines))
    assert set(tags_of(units).split()) <= {b"a_b_c", b"even"}
    assert len(seen) == len(set(map(tuple, lines)))


@given(sentences)
def test_the_tag_follows_the_last_bar(lines):
    units = read_pretagged(block_of(" \t".join(f"{word}|X$" for word in line) for line in lines))
    assert plain_tokens(units) == block_of(map(" ".join, lines))
    assert lines_of(tags_of(units)) == [" ".join(["X$"] * len(line)) for line in lines]


def test_a_learnt_tagger_uses_context_and_spelling():
    learn, test = (
        read_pretagged(block_of(map(with_tags, demo_tokens(name)))) for name in ("train.en", "test.en")
    )
    found = enrich(words_of(test), train_tagger([learn]))
    assert np.mean(np.array(found.split()) == np.array(test.split())) > 0.85
    invented = [f"{stem}ing￨V {stem}ly￨R\n{stem}ly￨R {stem}ing￨V\n" for stem in ("walk", "sad", "run", "odd")]
    tagger = train_tagger(["".join(invented).encode()])
    assert tags_of(enrich(b"zorkly zorking\n\n", tagger)) == b"R V\n\n"


def test_an_enriched_model_takes_tags_and_gives_words(enriched):
    sources, references = demo_tokens("train.es")[:30], demo_tokens("train.en")[:30]
    found = Translator(enriched).translate(map(with_tags, sources))
    assert sum(map(str.__eq__, found, references)) > 15
    assert read_report(enriched)["tune"]["score"] > 20
    assert "￨L" in Translator(enriched, tokenized=True).translate(["hermano￨L7a"])[0]
    assert "pre-tagged tokens, source tags from the text" in describe_model(enriched)


def test_other_tags_unknown_words_and_separators(enriched):
    sources = ["hermano|NEW", "hermano", "Zork|L4", "a|b|X", "a￨b|X", "&amp;|X", "||X", ""]
    assert Translator(enriched).translate(sources) == [
        "brother",
        "brother",
        "Zork",
        "a|b",
        "a￨b",
        "&amp;",
        "|",
        "",
    ]


def test_lists_are_distinct_without_their_tags(enriched):
    lists = Translator(enriched).nbest([with_tags(demo_tokens("test.es")[0])], 50)
    assert len(set(lists.texts)) == len(lists.texts) == 50
    assert not re.search("[|￨]", "".join(lists.texts))


def test_an_enriched_model_survives_export(enriched, tmp_path):
    export_moses(enriched, tmp_path / "moses")
    import_moses(tmp_path / "moses/moses.ini", tmp_path / "back")
    sources = [*map(with_tags, demo_tokens("test.es")[:10]), "a|b|X"]
    assert Translator(tmp_path / "back").translate(sources) == Translator(enriched).translate(sources)


def test_lms_read_an_enriched_target_as_words_and_as_tags(enriched, files, tmp_path):
    folder = shutil.copytree(enriched, tmp_path / "model")
    assert add_lm(folder, files / "train.en", over="tags", nbest=10) == "TagLM0"
    assert add_lm(folder, files / "train.en", over="words") == "WordLM0"
    assert add_lm(folder, files / "train.en", over="units", order=2) == "LM1"
    model = load_model(folder)
    assert [lm.order for lm in model.second_pass.lms] == [7, 4, 2]
    lists = Translator(model).candidates([with_tags(demo_tokens("test.es")[0])])
    for name, part in (("TagLM0", 1), ("WordLM0", 0)):
        lines = [" ".join(f"{unit}￨?".split("￨")[part] for unit in line.split()) for line in lists.tokens]
        assert column(lists, name) == pytest.approx(lm_scores(model, name, block_of(lines)))
    assert model.backoff_lms["WordLM0"].words.number_of("brother") > 0

    (tmp_path / "in").write_text("hermano|L7a\n")
    Translator(model, rescore=False).translate_file(tmp_path / "in", tmp_path / "lists", nbest=3)
    with pytest.raises(InputError, match="lack the tags"):
        rescore_file(model, tmp_path / "lists", tmp_path / "out")


def test_a_plain_model_tags_its_lists_with_what_it_has_learnt(plain, tmp_path):
    model = load_model(shutil.copytree(plain, tmp_path / "moved"))
    assert model.second_pass.extras == (Extra("TagLM0", over="tags"),)
    assert model.second_pass.weights is not None
    lists = Translator(model).candidates(map(with_tags, demo_tokens("train.es")[:20])).top(1)
    tags = tags_of(read_pretagged(block_of(map(with_tags, lists.texts))))
    assert np.isclose(column(lists, "TagLM0"), lm_scores(model, "TagLM0", tags)).mean() >= 0.9


def test_perplexity_gives_each_lm_what_it_reads(plain, files):
    found = file_perplexity(plain, files / "train.en")
    assert found["LM0"].unknown_words == found["TagLM0"].unknown_words == 0


def test_files_of_lists_are_rescored_as_in_translation(plain, tmp_path):
    (tmp_path / "in").write_bytes(block_of(sources := [*map(with_tags, demo_tokens("test.es")[:9]), ""]))
    Translator(plain, rescore=False).translate_file(tmp_path / "in", tmp_path / "lists", nbest=20)
    rescore_file(plain, tmp_path / "lists", tmp_path / "out", best=True)
    assert lines_of(read_block(tmp_path / "out")) == Translator(plain).translate(sources)


def test_a_cslm_over_units_joins_the_other_lms(plain, files, tmp_path):
    folder = shutil.copytree(plain, tmp_path / "model")
    add_cslm(folder, files / "train.en", files / "dev.en", SMALL, over="units", device="cpu", threads=1)
    add_cslm(folder, files / "train.en", files / "dev.en", SMALL, lm_order=2, device="cpu", threads=1)
    names = [extra.name for extra in load_model(folder).second_pass.extras]
    assert names == ["TagLM0", "UnitLM0", "UnitCSLM0", "LM1", "CSLM0"]
    found = model_perplexities(folder, files / "dev.en", over="units", device="cpu")
    assert found.mixture == pytest.approx(read_report(folder)["units_cslm"]["dev_perplexity"]["mixture"])
    tuning = tune(folder, [files / "dev.es", files / "dev.en"], passes="second", threads=1)
    assert tuning.best.score >= tuning.iterations[0].score > 20


def test_a_missing_tag_is_found(plain, tmp_path):
    (tmp_path / "text").write_text("a|X\n" * 300_000 + "b|X c&d\n")
    with pytest.raises(InputError, match=r"text, line 300001: 'c&d' has no tag"):
        add_lm(shutil.copytree(plain, tmp_path / "model"), tmp_path / "text", over="tags")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('over = "tags"', 'over = "lemmas"', "over must be one of words, tags, units"),
        ("tagger_checksum", "# tagger_checksum", "has no tagger"),
        ("pretagged = true", 'enriched = "source"', "source_tagger must name a spaCy pipeline"),
    ],
)
def test_edited_settings_are_checked(plain, tmp_path, old, new, message):
    edit(folder := shutil.copytree(plain, tmp_path / "model"), old, new)
    with pytest.raises(InputError, match=message):
        Translator(folder)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (TextSettings("es", "en"), {"enriched": "target"}, "give a target tagger"),
        (TextSettings("es", "en"), {"enriched": "left", "pretagged": True}, "one of source, target, both"),
        (TextSettings("es", "en"), {"source_tagger": "x"}, "only an enriched source"),
        (None, {"target_tagger": "x", "pretagged": True}, "leave the tagger out"),
        (character_settings(), {"pretagged": True}, "only words have tags"),
    ],
)
def test_options_that_do_not_fit(text, options, message):
    with pytest.raises(InputError, match=message):
        tag_settings(text, **options)


def test_a_raw_model_learns_to_tag_from_pretagged_text(cli, raw, files, tmp_path):
    folder = shutil.copytree(raw, tmp_path / "model")
    with pytest.raises(InputError, match="give --tagger, or --pretagged"):
        add_lm(folder, DEMO / "train.en", over="tags")
    cli("add-lm", folder, "--text", files / "train.en", "--over", "tags", "--pretagged", "--nbest", 5)
    add_lm(folder, DEMO / "train.en", over="units")
    assert load_model(folder).backoff_lms["UnitLM0"].words.number_of("brother￨L7a") > 0
    assert Translator(folder).translate(demo("test.es")) == Translator(raw).translate(demo("test.es"))


def test_spacy_tags_our_own_tokens(english):
    import spacy

    words = ["I", "don't", "like", "R&D", "-", '"', "a￨b", "."]
    pipeline = spacy.load(english, enable=["tok2vec", "tagger"])
    wanted = pipeline(spacy.tokens.Doc(pipeline.vocab, words))
    block = "\nI don&apos;t like R&amp;D @-@ &quot; a￨b .\n".encode()
    assert lines_of(tags_of(enrich(block, spacy_tagger(english)))) == ["", " ".join(w.tag_ for w in wanted)]


def test_a_tag_lm_from_spacy(english, raw, raw_files, tmp_path):
    folder = shutil.copytree(raw, tmp_path / "model")
    add_lm(folder, raw_files / "train.en", over="tags", tagger=english)
    model = load_model(folder)
    assert (model.second_pass.tagger, model.second_pass.nbest) == (english, 100)
    lists = Translator(model).candidates(["Mi hermano trabaja en un hospital.", ""])
    assert lists.tokens[0] == "my brother works in a hospital ."
    assert math.isclose(
        column(lists, "TagLM0")[0], lm_scores(model, "TagLM0", b"PRP$ NN VBZ IN DT NN .\n")[0]
    )
    with pytest.raises(InputError, match=f"tags come from {english}"):
        add_lm(folder, raw_files / "train.en", over="units", pretagged=True)


@pytest.mark.parametrize("side", ["source", "target", "both"])
def test_raw_text_through_enriched_units(rules, raw_files, tmp_path, side):
    taggers = {f"text__taggers__{lang}": str(rules) for lang in ("es", "en")}
    folder = trained(
        tmp_path / "m", raw_files, source_lang="es", target_lang="en", text__enriched=side, **taggers
    )
    sources = ["Mi hermano trabaja en un hospital.", "Zork", "￨", "http://a.es/b￨c", "&#65512;", ""]
    wanted = ["My brother works in a hospital.", "Zork", "￨", "http://a.es/b￨c"]
    found = Translator(folder).translate(sources)
    assert found[:4] == wanted
    assert "￨" not in found[4] and found[5] == ""
    add_lm(folder, raw_files / "train.en", over="units", tagger=rules)
    lm = load_model(folder).second_pass.lms[0]
    assert lm.words.number_of("my￨L2") > 0 > lm.words.number_of("My￨L2")


def test_only_installed_pipelines_and_plain_folders_load(rules, plain, tmp_path):
    text = replace(TextSettings("es", "en"), enriched="source")
    for name in ("this", "tests", str(tmp_path)):
        with pytest.raises(InputError, match="there is no spaCy pipeline"):
            Pipeline(replace(text, source_tagger=name))
    assert "this" not in sys.modules

    inside = shutil.copytree(rules, shutil.copytree(plain, tmp_path / "model") / "pipeline")
    with pytest.raises(InputError, match="never loaded from inside a model"):
        tagger_name(inside)

    config = shutil.copytree(rules, tmp_path / "plug-in") / "config.cfg"
    config.write_text(config.read_text().replace("spacy.Tokenizer.v1", "other.Tokenizer.v1"))
    with pytest.raises(InputError, match=r"only spaCy's own parts, not other\.Tokenizer"):
        tagger_name(config.parent)


def test_tagging_from_the_command_line(cli, rules):
    tagged = cli("text", "tag", rules, input="a|b &amp; ￨\n\n".encode()).stdout
    assert tagged.decode() == "a|b|L3 &amp;|L1 ￨|L1\n\n"
