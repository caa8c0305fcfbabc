"""The tokens of a restorer: words as they stand between spaces, and the punctuation marks after them.

A word is never cut, and a mark never holds a letter, so restoring can change nothing but marks and case.
"""

import re
from collections.abc import Callable

import regex

from .casing import detruecaser, lowercaser
from .chunks import each_chunk
from .protected import JOINER
from .rules import escape_text, language_code, unescape, unescape_text
from .steps import Step, chained

END = JOINER
"""The last token of each source line, so that a line can get its last mark whatever its last word.

The line's first two words, or its first, may be joined to it. They tell a question, but are beyond the LM.
"""
NO_MARK = JOINER
COLON = JOINER + ":"
"""Spelt apart from Moses's colon, after which a sentence would start."""
MARKS = (",", ".", "?", "!", ";", COLON, NO_MARK)

_QUOTES = f'"“”„«»{JOINER}'
_OPENERS, _CLOSERS = _QUOTES + "¿¡…", _QUOTES + "¿¡…,.;:?!"
_KEEPS_STOP = regex.compile(r"(?:^|\P{L})\p{L}\.\p{L}$")
_KEEPS_SEMICOLON = re.compile(r"&#?\w{1,30}$")
_MARK = "|".join(map(re.escape, MARKS)).encode()
_MARK_BEFORE_MARK = re.compile(rb" (?:%b)(?= (?:%b)[ \n])" % (_MARK, _MARK))
_FIRST_MARKS = re.compile(rb"^(?:(?:%b)(?: |$))++" % _MARK, re.MULTILINE)
_UNMARKED_END = re.compile(
    rb"\n(?<=[^\n]\n)%b" % b"".join(rb"(?<! %b\n)" % re.escape(mark).encode() for mark in MARKS)
)
_LINE = re.compile(rb"([^ \n]+) ?([^ \n]*).*")
_SECOND_STOP = re.compile(r" (?<=\. )\.(?=[ \n])")
_SPANISH_CLAUSE = re.compile(r"(?:^|(?<= [.?!] ))((?:(?! [.?!](?: |$)).)++ ([?!]))", re.MULTILINE)


def marked_words() -> Step:
    """Raw text as a restorer's target tokens: at most one mark after each word, and one after the last."""

    def mark_ends(block: bytes) -> bytes:
        return _UNMARKED_END.sub(f" {NO_MARK}\n".encode(), block)

    words = each_chunk(lambda chunk: " ".join(filter(None, _word_and_mark(chunk))))
    return chained(words, _single_marks, mark_ends)


def bare_words(is_word: Callable[[str], bool]) -> Step:
    """Raw text as a restorer's source tokens. `is_word` tells those that the model has, without escapes."""

    def add_ends(block: bytes) -> bytes:
        return _LINE.sub(rf"\g<0> {END}\1{END}\2".encode(), block)

    def known_end(token: str) -> str:
        if not token.startswith(END):
            return token
        return next((end for end in (token, shorter_end(token)) if is_word(unescape_text(end))), END)

    words = each_chunk(lambda chunk: _word_and_mark(chunk)[0])
    return chained(words, lowercaser(is_word), add_ends, each_chunk(known_end))


def shorter_end(end: str) -> str:
    """An END with two words as one with the first."""
    return end.rpartition(END)[0]


def restored_text(lang: str) -> Step:
    """A restorer's target tokens as raw text."""
    code = language_code(lang)
    close = re.compile(f" ([{',.' if code == 'fr' else ',.;:?!'}])(?=[ \n])")

    def attach(block: bytes) -> bytes:
        text = block.decode().replace(COLON + " ", ": ").replace(COLON + "\n", ":\n")
        text = text.replace(f" {NO_MARK}", "")
        if code == "es":
            text = _SPANISH_CLAUSE.sub(lambda clause: "¡¿"[clause[2] == "?"] + clause[1], text)
        return close.sub(r"\1", _SECOND_STOP.sub("", text)).encode()

    return chained(_single_marks, detruecaser(), attach, unescape)


def _single_marks(block: bytes) -> bytes:
    """Keep the last of each row of marks, if a word comes before it."""
    return _FIRST_MARKS.sub(b"", _MARK_BEFORE_MARK.sub(b"", block))


def _word_and_mark(chunk: str) -> tuple[str, str]:
    """Either may be empty. Quotes are dropped, and a dash on its own counts as a comma."""
    whole = chunk.lstrip(_OPENERS)
    word = whole.rstrip(_CLOSERS)
    after = whole[len(word) :]
    if not word.strip("-–—"):
        return "", _mark(after) or "," * (len(word) > 0)
    if (after[:1] == "." and _KEEPS_STOP.search(word)) or (
        after[:1] == ";" and _KEEPS_SEMICOLON.search(word)
    ):
        word, after = word + after[0], after[1:]
    return escape_text(word), _mark(after)


def _mark(punctuation: str) -> str:
    marks = punctuation.replace("…", ".")
    return next((mark for mark in ("?", "!", ",", ";", COLON, ".") if mark[-1] in marks), "")
