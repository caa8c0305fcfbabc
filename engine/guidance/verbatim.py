"""Carrying text through the detokeniser unchanged, as one token that spells it in plain letters.

The token keeps the text's first and last characters, which decide its capital and the spaces beside it.
"""

import re
from functools import lru_cache

from ..text.protected import JOINER

# These letters do not survive NFC, so no input holds them. A token with the capital one keeps its case.
_OPEN, _OPEN_CAPITAL, _CLOSE = "\u1f71", "\u1fc9", "\u1f75"
_HIDDEN = re.compile(f"[{_OPEN}{_OPEN_CAPITAL}]([a-p]*){_CLOSE}")
_TO_LETTERS, _TO_DIGITS = str.maketrans("0123456789", "ghijklmnop"), str.maketrans("ghijklmnop", "0123456789")


def hidden(text: str, may_get_capital: bool) -> str:
    """The token for a text that has no space at either end."""
    middle = text[1:-1].encode().hex().translate(_TO_LETTERS)
    joiner = JOINER * text.startswith((", ", ". ", ") "))
    return f"{joiner}{text[0]}{_OPEN if may_get_capital else _OPEN_CAPITAL}{middle}{_CLOSE}{text[1:][-1:]}"


def revealed(block: bytes) -> bytes:
    """Undo `hidden` in finished text."""
    parts = _HIDDEN.split(block.decode())
    parts[1::2] = map(_middle, parts[1::2])
    return "".join(parts).encode()


@lru_cache(1 << 16)
def _middle(letters: str) -> str:
    return bytes.fromhex(letters.translate(_TO_DIGITS)).decode()
