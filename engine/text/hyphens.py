"""Splitting rare hyphenated words into parts that a model can translate."""

from collections.abc import Callable

from .casing import Recaser

HYPHEN = "@-@"
"""Moses's token for a hyphen inside a word. The detokeniser closes the gaps beside it."""


def hyphen_splitter(stays_whole: Callable[[str], bool], is_word: Callable[[str], bool]) -> Recaser:
    """Splits each hyphenated token that need not stay whole, and whose parts are all words."""

    def spell(token: str) -> tuple[str, str]:
        parts = token.split("-")
        if (
            len(parts) > 1
            and all(map(str.isalnum, parts))
            and not stays_whole(token)
            and all(map(is_word, parts))
        ):
            token = f" {HYPHEN} ".join(parts)
        return token, token

    return Recaser(spell)
