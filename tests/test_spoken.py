from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from text_to_num import text2num

from phrasebeam import InputError
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.text.pipeline import Pipeline
from phrasebeam.text.settings import TextSettings
from phrasebeam.text.spoken.digits import DigitWriter
from phrasebeam.text.spoken.forms import recognizer_like, verbatim
from phrasebeam.training.corpus import spell_out
from phrasebeam.training.prepare import prepare

LANGS = ["en", "es", "fr"]
NAMES = b"Paris (2/2)\nI (5/5)\nUSA (1/1)\nthe (9/10) The (1)\n"
SIGNS = "0 1 7 12 000 1984 , . : / - − % $ € ' ’ \" & _ < > ( ° º é ß İ ½ ٣ 😀 \u0301 a s h e l m n t U"
WORDS = "st km Mr dr etc ok can't n't 're qu' March million ee.uu www. .com @ <b> &amp; http://"
PIECES = [*SIGNS.split(), *WORDS.split(), "\xa0", *" " * 8]
awkward_lines = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@cache
def step(make, lang):
    return make(lang)


def run(make, lang, line):
    (result,) = lines_of(step(make, lang)(block_of([line])))
    return result


@cache
def recognizer_pipeline(lang):
    return Pipeline(TextSettings(lang, "en", truecase=NAMES, spoken_source="recognizer")).preprocess


@pytest.mark.parametrize(
    ("lang", "written", "spoken"),
    [
        (
            "en",
            "Of 1,234 cats, -3.05.",
            "Of one thousand two hundred thirty-four cats, minus three point zero five.",
        ),
        ("en", "In 1984, 1500 years", "In nineteen eighty-four, one thousand five hundred years"),
        ("en", "the 21st, the 1980s, the '60s", "the twenty-first, the nineteen eighties, the sixties"),
        ("en", "March 5, 2005 or 5 May", "March fifth, two thousand five or the fifth of May"),
        ("en", "2010-03-05; 13/5/2010", "March fifth, twenty ten; May thirteenth, twenty ten"),
        ("en", "1984 was; in 1984 cats", "nineteen eighty-four was; in nineteen eighty-four cats"),
        ("en", "3/5/2010", "three five twenty ten"),
        ("en", "10:05, 9:00 or 7:00 p.m.", "ten oh five, nine o'clock or seven PM."),
        ("en", "$1, $3.50, £0.05", "one dollar, three dollars and fifty cents, five pence"),
        ("en", "12% of $2.5 billion", "twelve percent of two point five billion dollars"),
        ("en", "10-20 km, 1/2, 24/7", "ten to twenty kilometers, one half, twenty-four seven"),
        ("en", "B52, 007, v1.2.3", "B fifty-two, zero zero seven, v one point two point three"),
        ("en", "12345678901", "one two three four five six seven eight nine zero one"),
        ("en", "https://a.org/1?b=2 a1@b.org <h1>", "https://a.org/1?b=2 a1@b.org <h1>"),
        (
            "en",
            "Mr. Li, e.g., No. 5. No. Cats etc.",
            "Mister Li, for example, Number five. No. Cats et cetera.",
        ),
        ("en", "U.S.-based R&D in DR Congo", "US-based R and D in DR Congo"),
        ("es", "21.000 y 6,68 %", "veintiún mil y seis coma sesenta y ocho por ciento"),
        ("es", "21 años, 200 personas, 1 de mayo", "veintiún años, doscientas personas, uno de mayo"),
        ("es", "1.º, 2ª, 3er", "primero, segunda, tercer"),
        ("es", "1/5/2010, 13:05", "uno de mayo de dos mil diez, trece y cinco"),
        ("es", "$2 millones o 1 €", "dos millones de dólares o un euro"),
        ("es", "La Sra. Gil, de EE. UU., vino", "La Señora Gil, de Estados Unidos, vino"),
        ("fr", "80 000, 80\u202f000, 80.000", "quatre-vingt mille, quatre-vingt mille, quatre-vingt mille"),
        ("fr", "en 2010 100 fois", "en deux mille dix cent fois"),
        ("fr", "le 1er, la 1re, le 20e", "le premier, la première, le vingtième"),
        ("fr", "01/05/2010 à 21h30", "premier mai deux mille dix à vingt et une heures trente"),
        ("fr", "3 millions €, -5 %", "trois millions d'euros, moins cinq pour cent"),
        ("fr", "1,5 km ou 3,05", "un virgule cinq kilomètre ou trois virgule zéro cinq"),
        ("fr", "M. Roy, c.-à-d. l'O.N.U., n° 5", "Monsieur Roy, c'est-à-dire l'ONU, numéro cinq"),
    ],
)
def test_verbatim(lang, written, spoken):
    assert run(verbatim, lang, written) == spoken


@pytest.mark.parametrize("lang", LANGS)
@given(st.integers(0, 10**9 - 1))
def test_another_library_reads_the_same_number(lang, value):
    spoken = run(verbatim, lang, f"{value:,}".replace(",", " "))
    assert text2num(spoken.replace("veintiún", "veintiuno"), lang) == value


def test_a_huge_number_is_read_digit_by_digit():
    assert run(verbatim, "en", "7" * 50_000) == " ".join(["seven"] * 50_000)


@pytest.mark.parametrize(
    ("lang", "written", "heard"),
    [
        ("en", "\"I can't,\" she said -- it's 21!", "i can not she said it's twenty one"),
        ("en", "They’re the dogs' 'best' <unk>", "they are the dogs best <unk>"),
        ("en", "See www.Example.org/A.", "see www.Example.org/A"),
        ("es", "¿Qué tal, Sr. Peña?", "qué tal señor peña"),
        ("fr", "Qu'est-ce que « l'eau » ?", "qu'est ce que l'eau"),
        ("fr", "... !", ""),
    ],
)
def test_recognizer_like(lang, written, heard):
    assert run(recognizer_like, lang, written) == heard


def test_only_names_have_capitals():
    assert recognizer_like("en", NAMES)(b"The U.S.A. and paris, i Think\n") == b"the USA and Paris I think\n"


@pytest.mark.parametrize("lang", LANGS)
@settings(max_examples=300)
@given(awkward_lines)
def test_recognizer_form_is_idempotent_and_gives_the_same_tokens(lang, line):
    heard, tokens = run(recognizer_like, lang, line), recognizer_pipeline(lang)
    assert run(recognizer_like, lang, heard) == heard
    assert tokens(block_of([heard])) == tokens(block_of([line]))
    assert tokens(block_of(heard.split())).split() == tokens(block_of([heard])).split()


@pytest.mark.parametrize(
    ("lang", "written", "heard"),
    [
        ("en", "John's in the U.S.A., Mr. Li", "JOHN 'S IN THE u.s.a. mr li"),
        ("en", "I don't see 21", "i do n't see twenty-one"),
        ("fr", "L'eau de Paris", "l' eau de paris"),
    ],
)
def test_recognisers_conventions_give_the_same_tokens(lang, written, heard):
    tokens = recognizer_pipeline(lang)
    assert tokens(block_of([written])).split() == tokens(block_of(heard.split())).split()


def test_real_recogniser_output_gets_the_tokens_of_training(shared):
    written = block_of(lines_of(read_block(shared / "data/news/dev.es"))[:500])
    prepared = prepare([written], [written], TextSettings("es", "es", spoken_source="recognizer"), threads=1)
    trained = b"".join(spell_out(prepared.corpus.words, prepared.corpus.source))
    tokens = Pipeline(prepared.text).preprocess
    assert tokens(written) == tokens(recognizer_like("es")(written)) == trained

    heard = read_block(shared / "data/fisher-es-en/dev.es").replace(b"<unk>", b"")
    words, known = tokens(heard).decode().split(), set(trained.decode().split())
    assert [word.lower() for word in words] == heard.decode().replace("_", " ").replace("¡", "").split()
    lowered = {word.lower() for word in known}
    assert all(word in known for word in words if word.lower() in lowered)
    assert any(word.istitle() for word in words)


@pytest.mark.parametrize(
    ("lang", "spelled", "written"),
    [
        ("en", "one hundred and five cats in nineteen eighty-four", "105 cats in 1984"),
        ("en", "between twenty and thirty, five percent", "between 20 and 30, 5%"),
        ("en", "three point one four million, forty thousand", "3.14 million, 40,000"),
        ("es", "veintiún años, diez por ciento, dos mil millones", "21 años, 10 %, 2000 millones"),
        ("fr", "vingt et un ans, cent pour cent, trois virgule cinq", "21 ans, 100 %, 3,5"),
        ("fr", "quatre vingt dix ou quatre-vingt mille", "90 ou 80 000"),
    ],
)
def test_digits(lang, spelled, written):
    assert run(DigitWriter, lang, spelled) == written


@pytest.mark.parametrize(
    ("lang", "line"),
    [
        ("en", "no one, one of two, a hundred and five, a million, one two three, ten thirty"),
        ("en", "the twenty-first, thirty second, nineteen eighties, at one point two men, twenty and one"),
        ("en", "Twenty One Pilots, ten@example.org, example.org/ten, " + "ten " * 100 + "ten"),
        ("es", "un gato, una vez, mil gracias, por ciento, un millón"),
        ("fr", "un chat tout neuf, l'un des deux, mille mercis, pour cent, le dix-huitième"),
    ],
)
def test_doubtful_numbers_stay_words(lang, line):
    assert run(DigitWriter, lang, line) == line


@pytest.mark.parametrize("lang", LANGS)
@given(st.integers(10, 99) | st.integers(101, 999) | st.integers(1300, 10**6 - 1))
def test_digits_undo_both_forms(lang, value):
    for form in (verbatim, recognizer_like):
        written = run(DigitWriter, lang, run(form, lang, str(value)))
        assert "".join(filter(str.isalnum, written)) == str(value)


def test_other_languages_are_refused():
    with pytest.raises(InputError, match="en, es and fr, but not for 'de'"):
        verbatim("de")


def test_filters(cli):
    heard = cli("text", "spoken", "recognizer", "-l", "fr-CA", input="Né en 1984 !\r\n\n".encode()).stdout
    assert cli("text", "digits", "-l", "fr", input=heard).stdout.decode() == "né en 1984\n\n"
