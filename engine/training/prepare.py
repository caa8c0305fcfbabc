"""From raw parallel text to the tokens that a model is trained on."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from ..errors import InputError
from ..files import open_outputs, require_apart
from ..ragged import Ragged
from ..strings import MISSING, StringTable
from ..text.characters import split_characters
from ..text.hyphens import hyphen_splitter
from ..text.settings import Spoken, SpokenSide, TextSettings
from ..text.tokenize import Tokenizer
from ..text.truecase import train_truecaser, truecaser
from ..threads import ordered_map, thread_count
from .clean import MARKUP, character_faults, line_faults, measure_text, pair_faults
from .corpus import Corpus, number_words, read_parallel, spell_out

RARE = 3
"""A hyphenated word is split if it occurs no more often than this."""

log = logging.getLogger(__name__)


class Prepared(NamedTuple):
    """A corpus as tokens, with all its lines.

    kept: the numbers of the pairs that are fit to train on.
    dropped: how many others there are, by reason.
    fluent: for each target line, of the pairs and then of the further text, whether it is fit for the LM.
    monolingual: that further text.
    text: what turns new raw text into such tokens, if the languages are known.
    target_text: the same for the target language, as if it were the source.
    """

    corpus: Corpus
    kept: np.ndarray
    dropped: dict[str, int]
    fluent: np.ndarray
    monolingual: Ragged
    text: TextSettings | None
    target_text: TextSettings | None = None


def spoken_settings(
    text: TextSettings | None, spoken: Any, side: str, digits: bool, tokenized: bool
) -> TextSettings | None:
    """`text` with these options of training, checked before any long work."""
    if spoken not in (None, *get_args(Spoken)):
        raise InputError(f"there is no spoken form {spoken!r}; choose from {', '.join(get_args(Spoken))}")
    if side not in get_args(SpokenSide):
        raise InputError(f"the spoken side must be {' or '.join(get_args(SpokenSide))}, not {side!r}")
    if side == "both" and not spoken:
        raise InputError("--spoken-side needs --spoken, which says the form")
    if not (spoken or digits):
        return text
    if tokenized or not text:
        raise InputError("--spoken and --digits work on raw text; leave out --tokenized")
    from ..text.spoken.languages import language_named

    target = spoken if side == "both" else None
    for lang in [text.source_lang] * bool(spoken) + [text.target_lang] * bool(target or digits):
        language_named(lang)
    return replace(text, spoken_source=spoken, spoken_target=target, digits=digits)


def prepare(
    source: list[bytes],
    target: list[bytes],
    text: TextSettings | None,
    *,
    monolingual: Sequence[bytes] = (),
    tokenized: bool = False,
    threads: int | None = None,
) -> Prepared:
    """Tokenise, truecase, split rare hyphenated words, and find the bad pairs. The texts come as blocks.

    Text that is `tokenized` stays as it is.
    """
    raw, threads = [source, [*target, *monolingual]], thread_count(threads)
    sides, target_text = list(raw), None
    if text and tokenized:
        text = replace(text, truecase=train_truecaser(source) or None)
    elif text:
        sides[0], text = _tokens(raw[0], text, threads)
        reverse = replace(text, source_lang=text.target_lang, spoken_source=text.spoken_target)
        sides[1], target_text = _tokens(raw[1], reverse, threads)

    words = StringTable.of([""])
    sources, targets = (number_words(blocks, words) for blocks in sides)
    pairs, fluent = sources.rows, targets.lengths > 0
    corpus = Corpus(words, sources, targets.slice(0, pairs))
    if text and text.unit == "char":
        faults = character_faults(corpus.source, corpus.target)
    else:
        characters = [measure_text(blocks, tokenized) for blocks in raw]
        fluent &= ~line_faults(targets, characters[1])[MARKUP]
        faults = pair_faults(corpus.source, corpus.target, [characters[0], characters[1][:, :pairs]])
    kept = np.flatnonzero(~np.any(list(faults.values()), axis=0))
    dropped = {fault: int(marked.sum()) for fault, marked in faults.items()}
    reasons = "".join(f"; {count:,} {fault}" for fault, count in dropped.items() if count)
    if not len(kept):
        raise InputError(f"none of the corpus's {pairs:,} pairs can be used{reasons}. Give a sentence a line")
    log.info(f"Kept {len(kept):,} of {pairs:,} pairs{reasons.replace('; ', '; left out ', 1)}.")
    return Prepared(corpus, kept, dropped, fluent, targets.slice(pairs, targets.rows), text, target_text)


def prepare_files(
    corpus: tuple[str | Path, str | Path],
    output: tuple[str | Path, str | Path],
    *,
    source_lang: str,
    target_lang: str,
    threads: int | None = None,
) -> dict[str, int]:
    """Write the tokens of the pairs that are fit to train on. Returns the others' number, by reason."""
    require_apart(corpus, output)
    with open_outputs(output) as (sources, targets):
        prepared = prepare(*read_parallel(*corpus), TextSettings(source_lang, target_lang), threads=threads)
        words, source, target = prepared.corpus.take(prepared.kept)
        sources.writelines(spell_out(words, source))
        targets.writelines(spell_out(words, target))
    return prepared.dropped


def _tokens(blocks: list[bytes], text: TextSettings, threads: int) -> tuple[list[bytes], TextSettings]:
    """The source language's text as a model sees it, and the settings with what was learnt from it."""
    lang, spoken = text.source_lang, text.spoken_source
    if text.unit == "char":
        return list(map(split_characters, blocks)), text
    if spoken:
        from ..text.spoken.forms import recognizer_tokens, verbatim

        blocks = list(ordered_map(verbatim(lang), blocks, threads))
    tokens = ordered_map(Tokenizer(lang, normalize=True), blocks, threads)
    if spoken == "recognizer":
        cases = train_truecaser(tokens)  # Only punctuation shows which capitals start sentences.
        blocks = list(ordered_map(recognizer_tokens(lang, cases), blocks, threads))
        return blocks, replace(text, truecase=cases)
    blocks = list(tokens)
    cases = train_truecaser(blocks)
    blocks = list(ordered_map(truecaser(cases), blocks, threads))
    count = _counter(blocks)
    split = hyphen_splitter(lambda token: count(token) > RARE, lambda part: count(part) > 0)
    return list(ordered_map(split, blocks, threads)), replace(text, truecase=cases, split_hyphens=True)


def _counter(blocks: list[bytes]) -> Callable[[str], int]:
    words = StringTable()
    counts = np.bincount(number_words(blocks, words).values)
    return lambda token: 0 if (number := words.number_of(token)) == MISSING else counts[number]
