"""Glossaries: what matches, how it comes out, and the files that hold them."""

import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_models import SOURCE_WORDS, TARGET_WORDS, random_model, sentences
from test_markup import RAW, copying_model
from test_search import USUAL

from phrasebeam import InputError, Translator
from phrasebeam.formats.glossary import read_glossary
from phrasebeam.model.folder import save_model

TERMS = {
    "conseil": "board",
    "conseil d'administration": "board of directors (BoD)",
    "Paris": "PARIS",
    "tablette": "iPad",
    "Acme S.A.": "Acme, Inc.",
}
MODEL = random_model(4, **USUAL).model


def phrases(words, least):
    return st.lists(st.sampled_from(words), min_size=least, max_size=3).map(" ".join)


@given(st.dictionaries(phrases(SOURCE_WORDS, 1), phrases(TARGET_WORDS, 0), max_size=6), sentences(12))
def test_a_glossary_is_markup_around_the_longest_terms(terms, sentence):
    words, marked = sentence.split(), []
    while words:
        length = max((size for size in (1, 2, 3) if " ".join(words[:size]) in terms), default=0)
        term, words = " ".join(words[: length or 1]), words[length or 1 :]
        marked.append(f'<x translation="{terms[term]}">{term}</x>' if length else term)
    expected = Translator(MODEL, device="cpu", markup="exclusive").nbest([" ".join(marked)], 9, details=True)
    found = Translator(MODEL, device="cpu", glossary=terms).nbest(["a", sentence, "b"], 9, details=True)
    assert found[1].details == expected.details


@pytest.mark.parametrize("truecase", [RAW.truecase + b"conseil (5/9) Conseil (4)\n", None])
def test_case_and_punctuation(truecase):
    translator = Translator(copying_model(replace(RAW, truecase=truecase)), device="cpu", glossary=TERMS)
    cases = {
        "Le conseil d’administration, le conseil.": "Le board of directors (BoD), le board.",
        "Conseil ou Conseil? Conseil!": "Board ou Conseil? Board!",
        '"Conseil d\'administration" (conseils)': '"Board of directors (BoD)" (conseils)',
        "Paris prend les paris de Paris": "PARIS prend les paris de PARIS",
        "Tablette de l'Acme S.A. ou Acme S.A.": "iPad de l'Acme, Inc. ou Acme, Inc.",
    }
    assert translator.translate(cases) == list(cases.values())


def test_terms_are_found_among_enriched_units(tmp_path):
    tagger = pytest.importorskip("spacy").blank("xx")
    tagger.add_pipe("attribute_ruler").add([[{}]], {"TAG": "X"})
    tagger.to_disk(tmp_path)
    model = copying_model(replace(RAW, enriched="both", source_tagger=str(tmp_path)))
    translator = Translator(model, device="cpu", glossary=TERMS, markup="exclusive")
    line = 'Le conseil d\'administration <x translation="is">est</x> là.'
    assert translator.translate([line]) == ["Le board of directors (BoD) is là."]


def test_tags_come_before_terms_and_both_before_dropping():
    settings = {"glossary": {"p q": "term"}, "markup": "inclusive", "drop_unknown": True}
    translator = Translator(copying_model(None), device="cpu", **settings)
    lines = ['p q <x translation="tag">p q</x>', 'p <x translation="tag">q</x>', "p <zone>q p q</zone>"]
    assert translator.translate(lines) == ["term tag", "tag", "term"]


def test_a_repeated_term_has_alternatives(cli, tmp_path):
    save_model(copying_model(), tmp_path / "model")
    (tmp_path / "terms.csv").write_text("English,French\nboard,conseil\ncouncil,conseil\nboard,conseil\n")
    arguments = "translate", tmp_path / "model", "--glossary", tmp_path / "terms.csv", "--nbest", 5
    lines = cli(*arguments, input=b"Le conseil\n").stdout.splitlines()
    assert sorted(line.split(b" ||| ")[1] for line in lines) == [b"Le board", b"Le council"]


@pytest.mark.parametrize(
    "text",
    [
        'oui, non\tyes; no\nle "mot"\tword\n',
        '\ufeffSource term\tTarget\r\n\r\n"oui, non"\t yes; no \t\r\n"le ""mot"""\tword',
        '"oui, non",yes; no\n,\n# a comment\n"le ""mot""", word,,\n',
        'Our terms\n\nid,Target,Source,Note\n1,yes; no,"oui, non",rare\n2,word,"le ""mot"""\n',
        'sep=;\nsource;translation\n;oui, non;"yes; no"\r"le ""mot""";word\r',
    ],
)
def test_saved_forms(tmp_path, text):
    (tmp_path / "terms").write_bytes(text.encode())
    assert [term[:2] for term in read_glossary(tmp_path / "terms")] == [
        ("oui, non", "yes; no"),
        ('le "mot"', "word"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no terms"),
        ("a\tw\nb y\n", "line 2: the row has only 'b y'"),
        ("a;w\nb;\n", "line 2: the row has only 'b'"),
        ("a,w\nb,y,z\n", "line 2: the row has 3 columns"),
        ('a,w\n"b,y\nc,z\n', "line 2: not valid CSV"),
        ("source,target\nb,y,z\n", "line 2: the row has 3 columns"),
        ("a, b;w\n", "commas or by semicolons"),
        pytest.param("a,w\n" + "b" * 1001 + ",y\n", "line 2: a term must have 1 to 1,000", id="long"),
        pytest.param("".join(f"a,w{number}\n" for number in range(1001)), "over 1,000", id="many"),
    ],
)
def test_bad_files_are_refused(tmp_path, text, message):
    (tmp_path / "terms").write_text(text)
    with pytest.raises(InputError, match=f"terms.*{message}"):
        Translator(MODEL, device="cpu", glossary=tmp_path / "terms")


@pytest.mark.parametrize("text", [None, RAW])
def test_fuzzing_gives_a_glossary_or_a_clear_error(tmp_path, text):
    model, rng, refused = copying_model(text), random.Random(0), 0
    for _ in range(150):
        terms = "a b,w\nc,y z\n".replace(",", rng.choice(",;\t"))
        for _ in range(rng.randint(1, 3)):
            place = rng.randint(0, len(terms))
            terms = (
                terms[:place] + rng.choice("\"',;#.<&| \t\r\n\0\x0c\x85\xa0\u200b\u0301ß￭") + terms[place:]
            )
        (tmp_path / "terms").write_bytes(terms.encode())
        try:
            assert (
                len(Translator(model, device="cpu", glossary=tmp_path / "terms").translate([terms, "a b c"]))
                == 2
            )
        except InputError as error:
            assert error.path
            refused += 1
    assert 10 < refused < 120
