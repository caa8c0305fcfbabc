"""Reading aloud what is written with digits: amounts, ordinals, dates, times and codes."""

import re

import regex
from regex import Match

from ..protected import UNSPOKEN
from .dates import Dates
from .languages import Language
from .numerals import ALONE, WORD_END, YEAR, Numerals, Rule, any_of

_LINE_WITH_DIGITS = re.compile(rb"^[^0-9\n]*+[0-9].*", re.MULTILINE)
_NEXT_WORD = regex.compile(r" (\p{Ll}+)")
_BEFORE_PLURAL = regex.compile(r"(?<!\b(?i:in|since|until|by|the) )[0-9]+ (?!this|does)\p{Ll}{3,}s\b")
_SMALL = "[1-9][0-9]{0,3}"
_RANK = "[1-9][0-9]{0,2}(?:,000){1,3}|[1-9][0-9]{0,5}"


class NumberReader:
    """A function from block to block, for text with plain spaces. Addresses and tags keep their digits."""

    def __init__(self, language: Language):
        self._language, self._numerals = language, Numerals(language)
        rules = self._rules()
        self._readers = {f"rule{index}": read for index, (_, read) in enumerate(rules)}
        choices = "|".join(f"(?P<rule{index}>{pattern})" for index, (pattern, _) in enumerate(rules))
        # The lookahead spares most positions a try of every rule.
        self._pattern = regex.compile(rf"(?P<kept>{UNSPOKEN})|(?=[-−.,:/'$€£¥ ]{{0,3}}[0-9])(?:{choices})")

    def __call__(self, block: bytes) -> bytes:
        return _LINE_WITH_DIGITS.sub(lambda line: self._read_line(line[0].decode()).encode(), block)

    def _read_line(self, line: str) -> str:
        return " ".join(self._pattern.sub(self._read, line).split())

    def _read(self, match: Match) -> str:
        if match["kept"]:
            return match[0]
        words = next(read for rule, read in self._readers.items() if match[rule])(match)
        line, (start, end) = match.string, match.span()
        joined_left = line[start - 1 : start].isalnum() and words != ","
        joined_right = line[end : end + 1].isalnum() or line[end : end + 1] in self._language.currencies
        return " " * joined_left + words + " " * joined_right

    def _rules(self) -> list[Rule]:
        """At each place, the first that matches counts."""
        language, numerals = self._language, self._numerals
        number, currency = f"(?P<number>{numerals.pattern})", f"(?P<currency>{any_of(language.currencies)})"
        scale = f"(?: (?P<scale>{any_of(language.scales)}){WORD_END})?"
        point = language.decimal_marks["."]
        return [
            (r"(?<![^ (\[])[-−](?=[$€£¥]?[0-9])(?<![0-9] .)", lambda match: language.minus),
            # What is left between the numbers of a list, a ratio or a version.
            (r"(?<=[0-9])[,./:]", lambda match: {",": ",", ".": point}.get(match[0], "")),
            (r"(?<![^ (])\.[0-9]++", lambda match: f"{point} {numerals.one_by_one(match[0][1:])}"),
            (f"{currency} ?{number}{scale}", self._money),
            (f"{number}{scale} ?(?:de )?{currency}(?![0-9])", self._money),
            (f"{number} ?%", lambda match: f"{numerals.read(match['number'])} {language.percent}"),
            *Dates(language, numerals).rules(),
            (f"(?P<rank>{_RANK})(?P<ending>{any_of(language.ordinals)}){WORD_END}", self._ordinal),
            (f"{number} ?(?P<unit>{any_of(language.units)}){WORD_END}", self._measure),
            (f"(?<![0-9]/){any_of(language.fractions)}{ALONE}", lambda match: language.fractions[match[0]]),
            (rf"(?<![\w-])(?P<low>{_SMALL})[-–](?=(?P<high>{_SMALL}){ALONE})", self._range),
            (number, self._plain),
        ]

    def _plain(self, match: Match) -> str:
        if re.fullmatch(YEAR, match["number"]) and not _BEFORE_PLURAL.match(match.string, match.start()):
            return self._numerals.year(int(match["number"]))
        counted = _NEXT_WORD.match(match.string, match.end())
        return self._numerals.read(match["number"], counted[1] if counted else "")

    def _range(self, match: Match) -> str:
        """The first number of two. Numbers that fall are a score or a code."""
        low, high = int(match["low"]), int(match["high"])
        words = self._numerals.year(low) if re.fullmatch(YEAR, match["low"]) else self._numerals.spell(low)
        return f"{words} {self._language.to}" if low < high else words

    def _ordinal(self, match: Match) -> str:
        rank = int(match["rank"].replace(",", ""))
        return self._numerals.spell(rank, self._language.ordinals[match["ending"]])

    def _measure(self, match: Match) -> str:
        return self._counted(match["number"], self._language.units[match["unit"]])

    def _money(self, match: Match) -> str:
        language, name = self._language, self._language.currencies[match["currency"]]
        whole, _, cents = self._numerals.parts(match["number"])
        if match["scale"]:
            return self._of(self._counted(match["number"], match["scale"]), name.split("/")[-1])
        if len(cents) != 2:
            return self._counted(match["number"], name)
        if cents == "00":
            return self._counted(whole, name)
        change = self._counted(
            cents.lstrip("0"), "penny/pence" if name.startswith("pound") else language.cents
        )
        return change if whole == "0" else f"{self._counted(whole, name)} {language.conjunction} {change}"

    def _counted(self, written: str, name: str) -> str:
        singular = written == "1" or (self._language.code == "fr" and re.fullmatch("0|[01],.*", written))
        noun = name.split("/")[0 if singular else -1]
        return self._of(self._numerals.read(written, noun.split()[0]), noun)

    def _of(self, amount: str, noun: str) -> str:
        if not (self._language.of and amount.split()[-1] in self._language.scales):
            return f"{amount} {noun}"
        elided = self._language.code == "fr" and noun[0] in "eh"
        return f"{amount} d'{noun}" if elided else f"{amount} {self._language.of} {noun}"
