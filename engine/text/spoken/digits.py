"""Spelled numbers back to digits, where they can be nothing but numbers."""

import re
from functools import lru_cache

import regex
from text_to_num import text2num

from .languages import language_named
from .numerals import COUNTING, Numerals

LEAST = 10
"""Smaller whole numbers stay words, as they may be articles or pronouns."""
MOST_WORDS = 32
YEARS = range(1300, 2100)
"""English says these as two numbers. Earlier ones sound like times of day."""

_LONE_POWERS = {"hundred", "thousand", "cent", "cents", "mille", "cien", "ciento", "mil"}
_BINDS_NUMBER = (
    r"first|second|third|(?:four|fif|six|seven|eigh|nin|hundred|thousand)th|(?:et )?\p{L}+ième"
    r"|(?:twen|thir|for|fif|six|seven|eigh|nine)ties|hundreds"
)
"""Ordinals and decades, of which a number before them is a part."""
_NEEDLESS = re.compile(r"(?<=hundred|housand|.illion) and|(?<=cent|ingt)s")


class DigitWriter:
    """A function from block to block, for raw text. A number with a capital stays: it may be a name."""

    def __init__(self, lang: str):
        self._language = language = language_named(lang)
        self._numerals = numerals = Numerals(language)
        self._rule_sets = rule_sets = {COUNTING, *language.genders.values()}
        values = [*range(100), *range(100, 1001, 100), 101]
        spelled = " ".join(numerals.spell(value, rules) for value in values for rules in rule_sets)
        words = {*_words(spelled), *language.scales} - {language.conjunction}
        self._mark, self._point = next(iter(language.decimal_marks.items()))
        self._years = {" ".join(_words(numerals.year(year))): str(year) for year in YEARS}
        link = "|".join([language.conjunction, *language.decimal_marks.values(), "oh"])
        self._pattern = regex.compile(
            rf"(?<![\w'/@.-])(?P<number>\L<words>\b(?:[- ](?:(?:{link})[- ])?\L<words>\b)*+)"
            rf"(?P<percent> {language.percent}\b)?(?P<bound>[-'@/.]\w| (?:{_BINDS_NUMBER})\b)?",
            regex.IGNORECASE,
            words=words,
        )
        self._written = lru_cache(1 << 14)(self._write)

    def __call__(self, block: bytes) -> bytes:
        return self._pattern.sub(self._replace, block.decode()).encode()

    def _replace(self, match: regex.Match) -> str:
        number, start = match["number"], match.start()
        idiom = number.startswith("one point") and match.string[max(start - 3, 0) : start].lower() == "at "
        if match["bound"] or idiom or not number.islower() or len(words := _words(number)) > MOST_WORDS:
            return match[0]
        if not match["percent"]:
            return self._written(words, LEAST) or match[0]
        written = self._written(words, 0)
        if not (written and written[-1].isdigit()):
            return match[0]
        return written + ("%" if self._language.code == "en" else " %")

    def _write(self, words: tuple[str, ...], least: int) -> str | None:
        """One number, or two with a conjunction between. None if the words are anything else."""
        if written := self._one(words, least):
            return written
        for cut, word in enumerate(words):
            if word == self._language.conjunction:
                first, second = self._one(words[:cut], least), self._one(words[cut + 1 :], least)
                if first and second:
                    return f"{first} {word} {second}"
        return None

    def _one(self, words: tuple[str, ...], least: int) -> str | None:
        if len(words) > 1 and words[-1] in self._language.scales:
            amount = self._one(words[:-1], least)
            return amount and f"{amount} {words[-1]}"
        if self._point in words:
            cut = words.index(self._point)
            whole, decimals = self._value(words[:cut]), self._decimals(words[cut + 1 :])
            return None if whole is None or not decimals else f"{self._grouped(whole)}{self._mark}{decimals}"
        value = self._value(words)
        if value is None:
            return self._years.get(" ".join(words))
        # English "hundred and five" lacks its "a", and a lone "mille" is often just "many".
        vague = words[0] in _LONE_POWERS and (self._language.code == "en" or (len(words) == 1 and least > 0))
        return None if vague or value < least or words[0] in self._language.scales else self._grouped(value)

    def _decimals(self, words: tuple[str, ...]) -> str | None:
        digits = [self._value((word,)) for word in words]
        if all(digit is not None and digit < 10 for digit in digits):
            return "".join(map(str, digits))
        value = self._value(words)
        return str(value) if value and value < 1000 and digits[0] else None

    def _value(self, words: tuple[str, ...]) -> int | None:
        """The parser forgives much, such as "twenty and one", so its answer must be spelt the same way."""
        spelled = " ".join(words)
        try:
            value = text2num(spelled.replace("veintiún", "veintiuno"), self._language.code)
        except ValueError:
            return None
        proper = (" ".join(_words(self._numerals.spell(value, rules))) for rules in self._rule_sets)
        return value if _NEEDLESS.sub("", spelled) in (_NEEDLESS.sub("", one) for one in proper) else None

    def _grouped(self, value: int) -> str:
        return f"{value:,}".replace(",", self._language.thousands[0]) if value >= 10_000 else str(value)


def _words(spelled: str) -> tuple[str, ...]:
    return tuple(re.split("[- ]", spelled))
