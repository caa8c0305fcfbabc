"""Systems that are trained on spoken forms, and restorers."""

import pytest
from conftest import ROOT
from hypothesis import given, settings
from hypothesis import strategies as st

from phrasebeam import InputError, Translator, load_model, train, train_restorer, tune
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.model.describe import describe_model
from phrasebeam.model.target_text import target_preparer
from phrasebeam.text.marks import marked_words, restored_text
from phrasebeam.text.spoken.forms import recognizer_like

DEMO = ROOT / "models" / "demo"
CORPUS, DEV = (DEMO / "train.es", DEMO / "train.en"), [DEMO / "dev.es", DEMO / "dev.en"]
LANGUAGES = {"source_lang": "es", "target_lang": "en", "threads": 1}
PUNCTUATION = ',.;:?!¿¡"…'
ODD_WORDS = "the I is Zork 3 ß 's l' $ % <s> &amp; | [ a.b 😀"


def lines(name):
    return lines_of(read_block(DEMO / name))


def heard(name):
    return lines_of(recognizer_like(name[-2:])(read_block(DEMO / name)))


def words(line):
    return [word for chunk in line.casefold().split() if (word := chunk.strip(PUNCTUATION))]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("speech")
    train_restorer(folder / "en", DEMO / "train.en", lang="en", threads=1)
    train_restorer(folder / "es", [DEMO / "train.es"], DEMO / "dev.es", lang="es", threads=1)
    train(folder / "both", CORPUS, DEV, spoken="recognizer", spoken_side="both", **LANGUAGES)
    return folder


@pytest.fixture(scope="module")
def restorer(folder):
    return Translator(folder / "en", threads=1)


@pytest.mark.parametrize(
    ("lang", "line", "restored"),
    [
        ("en", '"Well," he said: no... really?!', "Well, he said: no. Really?"),
        ("en", "So -- $3.50 in the U.S., .5 &amp; <s> |||", "So, $3.50 in the U.S., .5 &amp; <s> |||"),
        ("es", "Hola. ¿Son 3.5, no? ¡Sí!", "Hola. ¿Son 3.5, no? ¡Sí!"),
        ("fr", "Il dit : « oui ; l'eau ? »", "Il dit : oui ; l'eau ?"),
        ("en", ", ; so , . yes", "So. Yes"),
        ("en", "in the U.S. .", "In the U.S."),
        ("en", " ... ", ""),
    ],
)
def test_marks_come_back_in_the_custom_of_the_language(lang, line, restored):
    assert lines_of(restored_text(lang)(marked_words()(block_of([line])))) == [restored]


@pytest.mark.parametrize("lang", ["en", "es"])
def test_most_unseen_sentences_are_restored_exactly(folder, lang):
    originals = lines(f"test.{lang}")
    restored = Translator(folder / lang, threads=1).translate(" ".join(words(line)) for line in originals)
    assert sum(map(str.__eq__, restored, originals)) > 0.6 * len(originals)
    assert load_model(folder / lang).distortion_limit == 0


@settings(max_examples=200)
@given(st.lists(st.sampled_from([*PUNCTUATION, *ODD_WORDS.split(), *" " * 15]), max_size=20).map("".join))
def test_no_word_is_changed_dropped_or_added(restorer, line):
    for restored in lines_of(restorer.nbest([line], 5).block):
        assert words(restored) == words(line)


def test_unknown_words_keep_their_case_and_get_a_last_mark(restorer):
    assert restorer.translate(["we have an iZork", ""]) == ["We have an iZork.", ""]


def test_first_words_tell_a_question_beyond_the_reach_of_the_lm(tmp_path):
    rest = "you see the cat on the old red mat"
    (tmp_path / "text").write_text(f"Do {rest}?\nNow {rest}.\nSo {rest}.\n" * 5)
    train_restorer(tmp_path / "model", tmp_path / "text", lang="en", threads=1)
    restored = Translator(tmp_path / "model").translate([f"do {rest}", f"now {rest}", "do cats see Zork"])
    assert [line[-1] for line in restored[:2]] == ["?", "."]
    assert words(restored[2]) == ["do", "cats", "see", "zork"]


def test_a_restorers_target_text_is_prepared_as_in_training(folder):
    model = load_model(folder / "en")
    assert target_preparer(model.text, model.lms[0])(b"We can't, no\n") == "we can&apos;t , no ￭\n".encode()


def test_a_matched_system_translates_speech_and_writing_alike(folder):
    translator = Translator(folder / "both", threads=1)
    known = translator.translate(lines("train.es")[:100])
    assert known == translator.translate(heard("train.es")[:100])
    assert not set("".join(known)) & set(PUNCTUATION)
    assert "recognizer source" in describe_model(folder / "both")


def test_tuning_gives_references_the_form_of_the_output(folder, tmp_path):
    translator = Translator(folder / "both", threads=1)
    as_written = [line.capitalize() + "!" for line in translator.translate(lines("dev.es"))]
    (tmp_path / "ref").write_bytes(block_of(as_written))
    assert tune(folder / "both", [DEV[0], tmp_path / "ref"], threads=1).iterations[0].score > 99


def test_verbatim_sides_and_digits(tmp_path):
    pairs = [("Tengo 20 gatos.", "I have 20 cats."), ("Veo 30 perros.", "I see 30 dogs."), ("30", "30")]
    for name, side in zip("st", zip(*pairs * 3, strict=True), strict=True):
        (tmp_path / name).write_bytes(block_of(side))
    corpus = tmp_path / "s", tmp_path / "t"
    train(tmp_path / "model", corpus, spoken="verbatim", spoken_side="both", digits=True, **LANGUAGES)
    assert Translator(tmp_path / "model", tokenized=True).translate(["treinta"]) == ["thirty"]
    spoken = ["Tengo veinte gatos.", "Tengo 20 gatos."]
    assert Translator(tmp_path / "model").translate(spoken) == ["I have 20 cats."] * 2


def test_restorers_run_before_and_after(folder, cli):
    spoken = heard("test.es")
    expected = spoken
    for name in ("es", "both", "en"):
        expected = Translator(folder / name, threads=1).translate(expected)
    chain = Translator(folder / "both", restore_before=folder / "es", restore_after=folder / "en", threads=1)
    assert list(chain.stream(spoken)) == expected
    options = "--restore-before", folder / "es", "--restore-after", folder / "en"
    assert lines_of(cli("translate", folder / "both", *options, input=block_of(spoken)).stdout) == expected


@pytest.mark.parametrize(
    ("name", "tokenized", "message"),
    [("en", False, "source language is es"), ("both", False, "no restorer"), ("es", True, "raw text")],
)
def test_a_restorer_that_does_not_fit_is_refused(folder, name, tokenized, message):
    with pytest.raises(InputError, match=message):
        Translator(folder / "both", restore_before=folder / name, tokenized=tokenized)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"spoken": "loud"}, "no spoken form"),
        ({"spoken_side": "both"}, "needs --spoken"),
        ({"spoken": "verbatim", "tokenized": True}, "raw text"),
        ({"digits": True, "target_lang": "de"}, "not for 'de'"),
    ],
)
def test_bad_spoken_options_are_refused(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        train(tmp_path / "model", CORPUS, **LANGUAGES | options)


@pytest.mark.parametrize(
    ("text", "message"), [("", "no text"), ("\n...\n", "no text"), ("a b\n", "no punct")]
)
def test_text_that_teaches_nothing_is_refused(tmp_path, text, message):
    (tmp_path / "text").write_text(text)
    with pytest.raises(InputError, match=message):
        train_restorer(tmp_path / "model", tmp_path / "text", lang="en")
    assert [path.name for path in tmp_path.iterdir()] == ["text"]
