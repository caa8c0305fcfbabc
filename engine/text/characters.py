"""Characters as tokens, and back without loss.

A token is a code point of the NFC form. A mark that has no composed form is thus a token of its own, and
what a model learns of it carries over to letters that it never saw it on.
"""

import re
import unicodedata
from functools import cache

SPACE = "▁"
"""The token for a space. One more stands at each end of a line, so that phrases can see where words end."""

_NAMED = {"&": "amp", "<": "lt", ">": "gt", "'": "apos", '"': "quot"}
_BY_NAME = {name: character for character, name in _NAMED.items()}
_ENTITY = re.compile(rf"&({'|'.join(_BY_NAME)}|#(?!10;)\d{{1,4}}|#12288|#65279);")
_EMPTY_LINE = re.compile(rf"^{SPACE} {SPACE}$", re.MULTILINE)


class _Spellings(dict[int, str]):
    """For `str.translate`: each code point's token and a space. Python sees each distinct one once."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if character in _NAMED:
            character = f"&{_NAMED[character]};"
        elif character in f"|[]\ufeff{SPACE}" or character.isspace() or code < 0x20:
            character = f"&#{code};"
        return self.setdefault(code, f"{character} ")


_SPELLINGS = _Spellings({ord(" "): f"{SPACE} ", ord("\n"): "\n"})


def spell_characters(text: str) -> str:
    """Each character as a token and a space. What is special to Moses's files, or blank, is an entity."""
    return unicodedata.normalize("NFC", text).translate(_SPELLINGS)


def split_characters(block: bytes) -> bytes:
    """An empty line stays empty."""
    lines = spell_characters(block.decode()).replace("\n", f"{SPACE}\n{SPACE} ")
    enclosed = f"{SPACE} {lines}".removesuffix(f"{SPACE} ")
    return _EMPTY_LINE.sub("", enclosed).encode()


def join_characters(block: bytes) -> bytes:
    """Undo `split_characters`."""
    text = f"\n{block.decode()}".replace(f"\n{SPACE}", "\n").replace(f"{SPACE}\n", "\n")[1:]
    # Entities are found before the tokens are joined, so that text which spells one stays text.
    parts = _ENTITY.split(text)
    parts[::2] = [part.replace(" ", "").replace(SPACE, " ") for part in parts[::2]]
    parts[1::2] = map(_character, parts[1::2])
    return "".join(parts).encode()


@cache
def _character(entity: str) -> str:
    return _BY_NAME.get(entity) or chr(int(entity[1:]))
