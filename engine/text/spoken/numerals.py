"""Single numbers as words, by the Unicode CLDR's rules."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache

from regex import Match
from unicode_rbnf import RbnfEngine

from .languages import Language

COUNTING = "spellout-numbering"
MAX_DIGITS = 15
MAX_UNGROUPED_DIGITS = 9
"""A longer row of digits is a code or a telephone number."""

YEAR = "(?:1[1-9]|20)[0-9]{2}"
ALONE = "(?![0-9]|[-.,:/][0-9])"
WORD_END = r"(?![\p{L}\p{N}'])"

Rule = tuple[str, Callable[[Match], str]]
"""A pattern, and what to say for a match."""


def any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"


class Numerals:
    """`pattern` matches a number as the language writes it, with its thousands and decimals."""

    def __init__(self, language: Language):
        self._language = language
        self._engine = RbnfEngine.for_language(language.code)
        self.spell = lru_cache(1 << 16)(self._spell)
        grouped = "|".join(
            rf"[1-9][0-9]{{0,2}}(?:{re.escape(mark)}[0-9]{{3}}){{1,9}}(?!{re.escape(mark)}?[0-9])"
            for mark in language.thousands
        )
        whole, mark = f"{grouped}|[0-9]++", f"[{''.join(language.decimal_marks)}]"
        self.pattern = f"(?>{whole})(?:{mark}[0-9]++)?"
        self._parts = re.compile(f"({whole})(?:({mark})([0-9]+))?")

    def parts(self, written: str) -> tuple[str, str, str]:
        """The whole part of a match of `pattern`, its decimal mark and its decimals."""
        match = self._parts.fullmatch(written)
        assert match
        return match[1], match[2] or "", match[3] or ""

    def read(self, written: str, counted: str = "") -> str:
        """A match of `pattern`, in the gender of the word that it counts."""
        whole, mark, decimals = self.parts(written)
        if mark:
            return f"{self._whole(whole)} {self._language.decimal_marks[mark]} {self._decimals(decimals)}"
        genders = self._language.genders.items()
        agreeing = (rules for nouns, rules in genders if counted and re.fullmatch(nouns, counted))
        return self._whole(whole, next(agreeing, COUNTING))

    def year(self, value: int) -> str:
        return self.spell(value, "spellout-numbering-year" if self._language.code == "en" else COUNTING)

    def one_by_one(self, digits: str) -> str:
        return digits.translate({ord(str(digit)): self.spell(digit) + " " for digit in range(10)})[:-1]

    def _whole(self, written: str, rules: str = COUNTING) -> str:
        digits = re.sub("[^0-9]", "", written)
        if digits[0] == "0" or len(digits) > (MAX_UNGROUPED_DIGITS if digits == written else MAX_DIGITS):
            return self.one_by_one(digits)
        return self.spell(int(digits), rules)

    def _decimals(self, digits: str) -> str:
        return (
            self.one_by_one(digits) if self._language.code == "en" or len(digits) > 3 else self._whole(digits)
        )

    def _spell(self, value: int, rules: str = COUNTING) -> str:
        # The CLDR has the reformed "vingt-et-un", which few texts use.
        return self._engine.format_number(value, ruleset_names=[rules]).text.replace("-et-", " et ")
