"""The cached steps against Moses's outputs and against sacremoses on whole lines."""

from collections import Counter
from functools import cache
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacremoses import (
    MosesDetokenizer,
    MosesDetruecaser,
    MosesPunctNormalizer,
    MosesTokenizer,
    MosesTruecaser,
)

from phrasebeam.errors import InputError
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.text.casing import detruecaser
from phrasebeam.text.detokenize import Detokenizer
from phrasebeam.text.pipeline import Pipeline
from phrasebeam.text.rules import Normalizer
from phrasebeam.text.settings import TextSettings
from phrasebeam.text.tokenize import Tokenizer
from phrasebeam.text.truecase import read_truecase_model, train_truecaser, truecaser

tokenizer, detokenizer, normalizer = cache(Tokenizer), cache(Detokenizer), cache(Normalizer)
moses_tokenizer = cache(MosesTokenizer)

LANGUAGES = st.sampled_from(["en", "fr", "es", "it", "xx"])
CHUNKS = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "", "(", '"', "«", "'", ",", "-", "$", "¿", "[", "l'"]),
    st.sampled_from(["été", "Le", "M", "No", "art", "5", "1,5", "U.S", "it's", "a-t-il", "90's", "a—b"]),
    st.sampled_from(["", "", ".", ".", ",", "...", "…", ")", '."', '",', ".»", "?", "%", ":", ".)"]),
)
WORDS = "a cats É 5 l' 's 'tis 中 文 &apos; &quot; &amp;lt;"
MARKS = "' \" `` '' „ “ ” ( ) [ ] $ ¿ . , ? ! : % ... ?! -"
TOKENS = st.sampled_from(WORDS.split() + MARKS.split())


def whole_line_tokens(line, lang, normalize):
    line = MosesPunctNormalizer(lang).normalize(line) if normalize else line
    return moses_tokenizer(lang).tokenize(line, return_str=True).strip()


@given(LANGUAGES, st.booleans(), st.lists(st.lists(CHUNKS, max_size=6).map(" ".join), max_size=8))
def test_chunks_tokenise_as_whole_lines(lang, normalize, lines):
    tokens = tokenizer(lang, normalize=normalize, protect=False)(block_of(lines))
    assert lines_of(tokens) == [whole_line_tokens(line, lang, normalize) for line in lines]


@pytest.mark.parametrize("line", ["'a' b", "b 'a'", "a.'", "a.' b", ",5 ,5", "5, 5,"])
@pytest.mark.parametrize("lang", ["en", "fr"])
def test_edges_of_a_line(lang, line):
    assert lines_of(tokenizer(lang)(block_of([line]))) == [whole_line_tokens(line, lang, False)]


@given(LANGUAGES, st.lists(st.text("a5 .,\"'()«»’\xa0%<\r", max_size=12)))
def test_blocks_normalise_as_lines(lang, lines):
    expected = list(map(MosesPunctNormalizer(lang).normalize, lines))
    assert lines_of(normalizer(lang)(block_of(lines))) == expected


@given(st.sampled_from(["en", "fr", "de", "ko"]), st.lists(st.lists(TOKENS, max_size=12), max_size=8))
def test_detokenising(lang, lines):
    # Moses closes the gap at an apostrophe only in its own language; we do it in all.
    foreign = {"en": ["l'"], "fr": ["'s", "'tis"]}.get(lang, ["l'", "'s", "'tis"])
    lines = [[token for token in line if token not in foreign] for line in lines]
    expected = list(map(MosesDetokenizer(lang).detokenize, lines))
    assert lines_of(detokenizer(lang)(block_of(map(" ".join, lines)))) == expected


def test_split_hyphens_and_czech_quotes():
    tokens = ["a", "@-@", "b", "“", "„", "c", "„", "d", "“", "e"]
    assert lines_of(Detokenizer("cs")(block_of([" ".join(tokens)]))) == [
        MosesDetokenizer("cs").detokenize(tokens)
    ]


@pytest.mark.parametrize("lang", ["fr", "en", "es"])
def test_real_text_both_ways(shared, lang):
    raw = lines_of(read_block(shared / f"data/news/test.{lang}"))[:1000]
    tokens = lines_of(Tokenizer(lang, normalize=True, protect=False)(block_of(raw)))
    plain = [" ".join(line.split()) for line in raw]
    assert tokens == [whole_line_tokens(line, lang, True) for line in plain]
    tokens = [line.lower() for line in tokens if ".com" not in line and "www." not in line]
    expected = [MosesDetokenizer(lang).detokenize(MosesDetruecaser().detruecase(line)) for line in tokens]
    assert lines_of(Detokenizer(lang)(detruecaser()(block_of(tokens)))) == expected


@pytest.mark.parametrize("lang", ["fr", "en"])
def test_tokens_are_those_of_the_perl_scripts(shared, lang):
    model = read_truecase_model(shared / f"moses/europarl/truecase-model.{lang}")
    pipeline = Pipeline(TextSettings(lang, lang, normalize=False, truecase=model))
    tokens = lines_of(pipeline.preprocess(read_block(shared / f"data/europarl-fr-en/test.{lang}")))
    expected = lines_of(read_block(shared / f"moses/europarl/test.tok.{lang}"))
    assert sum(ours != theirs for ours, theirs in zip(tokens, expected, strict=True)) <= 20


CASED_LINES = st.lists(st.lists(st.sampled_from(["le", "Le", "LE", "É", "é", "5", ".", "!", "(", "&quot;"])))


def plain_counts(lines):
    counts = Counter()
    for tokens in lines:
        while tokens and tokens[0] in ("(", "&quot;"):
            tokens = tokens[1:]
        for before, token in pairwise(tokens):
            if before not in ".!" and token.lower() != token.upper():
                counts[token] += 1
    return counts


@given(CASED_LINES, CASED_LINES)
def test_training_and_truecasing(tmp_path_factory, corpus, lines):
    model = train_truecaser(block_of([" ".join(tokens)]) for tokens in corpus)
    assert model == train_truecaser(block_of(map(" ".join, corpus)))
    (path := tmp_path_factory.getbasetemp() / "truecase-model").write_bytes(model)
    oracle = MosesTruecaser(load_from=path)
    assert sum(oracle.model["casing"].values(), Counter()) == plain_counts(corpus)
    expected = [oracle.truecase(" ".join(tokens), return_str=True, use_known=True) for tokens in lines]
    assert lines_of(truecaser(model)(block_of(map(" ".join, lines)))) == expected


@pytest.mark.parametrize("spelling", ["L'", "L&apos;"])
def test_truecase_model_serves_with_and_without_escapes(spelling):
    truecase = truecaser(f"{spelling.lower()} (5/6) {spelling} (1)\n".encode())
    assert truecase(b"L' L'\nL&apos; L&apos;\n") == b"l' L'\nl&apos; L&apos;\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [("a (1/1)\n\nb (2/3) B\n", "line 3: expected"), ("some text\n", "line 1: expected"), ("\n", "empty")],
)
def test_bad_truecase_model(tmp_path, text, message):
    (path := tmp_path / "model").write_text(text)
    with pytest.raises(InputError, match=message):
        read_truecase_model(path)
