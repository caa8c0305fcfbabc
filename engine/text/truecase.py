"""Moses's truecase models. A line holds one word's spellings, the usual one first: `the (9/10) The (1)`."""

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import regex

from ..errors import InputError
from ..files import block_of, read_block
from ..strings import StringTable
from .cache import pieces
from .casing import DELAYS_START, ENDS_SENTENCE, Recaser, role_of
from .rules import unescape_text

_BAD_LINE = re.compile(rb"^(?![ \t]*(?:\S+[ \t]+\([\d.e+/]+\)[ \t]*)*$)", re.MULTILINE)
_FIRST_WORD = re.compile(r"\n[ \t]*(\S+)")
_CASED_LETTER = regex.compile(r"[\p{Ll}\p{Lu}\p{Lt}]")


def read_truecase_model(path: str | Path) -> bytes:
    """Check a model file, and return it as `TextSettings.truecase` and `truecaser` take it."""
    model = read_block(path)
    remedy = "give a model made by `phrasebeam text train-truecaser` or Moses's train-truecaser.perl"
    if not model.strip():
        raise InputError(f"the truecase model is empty; {remedy}", path)
    if bad := _BAD_LINE.search(model):
        line = model.count(b"\n", 0, bad.start()) + 1
        raise InputError(f"expected words with counts, such as `the (9/10) The (1)`; {remedy}", path, line)
    return model


def usual_spellings(model: bytes) -> dict[str, str]:
    """By the word in lower case, without escapes."""
    first_words = _FIRST_WORD.findall("\n" + unescape_text(model.decode()))
    return dict(zip(map(str.lower, first_words), first_words, strict=True))


def truecaser(model: bytes) -> Recaser:
    """Gives a word its usual spelling where it starts a sentence, or where the model lacks its own."""
    known, usual = frozenset(unescape_text(model.decode()).split()[::2]), usual_spellings(model)

    def spell(token: str) -> tuple[str, str]:
        best = usual.get(token.lower(), token)
        return token if token in known else best, best

    return Recaser(spell)


def train_truecaser(tokenized: bytes | Iterable[bytes]) -> bytes:
    """The model of a block, or blocks, of tokens. Of equally frequent spellings, lower case wins."""
    spellings = defaultdict(list)
    for word, count in _count_inside_sentences([tokenized] if isinstance(tokenized, bytes) else tokenized):
        if count and _CASED_LETTER.search(word):
            spellings[word.lower()].append((count, word))
    return block_of(_model_line(sorted(spellings[key], reverse=True)) for key in sorted(spellings))


def _count_inside_sentences(blocks: Iterable[bytes]) -> Iterable[tuple[str, int]]:
    """Each distinct token, and how often it stood where its case was a free choice."""
    table = StringTable()
    words: list[str] = []
    roles, counts = np.zeros(0, np.int8), np.zeros(0, np.int64)
    for piece in (piece for block in blocks for piece in pieces(block)):
        ids, lines = table.add_tokens(piece)
        new = [table[index] for index in range(len(words), len(table))]
        words += new
        roles = np.append(roles, np.fromiter(map(role_of, new), np.int8))
        if len(words) > len(counts):
            counts = np.pad(counts, (0, len(words)))
        np.add.at(counts, ids[_inside_sentence(roles[ids], lines)], 1)
    return zip(words, counts[: len(words)].tolist(), strict=True)


def _inside_sentence(roles: np.ndarray, lines: np.ndarray) -> np.ndarray:
    """As in Moses's training, opening quotes put off the start of a line, but not of a later sentence."""
    words_before = np.append(0, np.cumsum(roles != DELAYS_START))
    line_has_begun = words_before[:-1] > np.repeat(words_before[lines[:-1]], np.diff(lines))
    return line_has_begun & (np.roll(roles, 1) != ENDS_SENTENCE)


def _model_line(spellings: list[tuple[int, str]]) -> str:
    (best_count, best), *others = spellings
    total = sum(count for count, _ in spellings)
    return f"{best} ({best_count}/{total})" + "".join(f" {word} ({count})" for count, word in others)
