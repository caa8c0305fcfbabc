"""Reading aloud what is written with digits: amounts, ordinals, dates, times and codes."""

import re
from collections.abc import Callable, Iterable

import regex
from regex import Match

from ..protected import UNSPOKEN
from .languages import Language
from .numerals import Numerals

_LINE_WITH_DIGITS = re.compile(rb"^[^0-9\n]*+[0-9].*", re.MULTILINE)
_NEXT_WORD = regex.compile(r" (\p{Ll}+)")
_DAY, _MONTH = "(?:3[01]|[12][0-9]|0?[1-9])", "(?:1[0-2]|0?[1-9])"
_SMALL = "[1-9][0-9]{0,3}"
_YEAR, _HOUR = "(?:1[1-9]|20)[0-9]{2}", "(?:2[0-4]|[01]?[0-9])"
_RANK = "[1-9][0-9]{0,2}(?:,000){1,3}|[1-9][0-9]{0,5}"
_ALONE = r"(?![0-9]|[-.,:/][0-9])"
_WORD_END = r"(?![\p{L}\p{N}'])"

Rule = tuple[str, Callable[[Match], str]]


class NumberReader:
    """A function from block to block, for text with plain spaces. Addresses and tags keep their digits."""

    def __init__(self, language: Language):
        self._language, self._numerals = language, Numerals(language)
        rules = self._rules()
        self._readers = {f"rule{index}": read for index, (_, read) in enumerate(rules)}
        choices = "|".join(f"(?P<rule{index}>{pattern})" for index, (pattern, _) in enumerate(rules))
        # The lookahead spares most positions a try of every rule.
        self._pattern = regex.compile(rf"(?P<kept>{UNSPOKEN})|(?=[-−+.,:/'$€£¥ ]{{0,3}}[0-9])(?:{choices})")

    def __call__(self, block: bytes) -> bytes:
        return _LINE_WITH_DIGITS.sub(lambda line: self._read_line(line[0].decode()).encode(), block)

    def _read_line(self, line: str) -> str:
        return " ".join(self._pattern.sub(self._read, line).split())

    def _read(self, match: Match) -> str:
        if match["kept"]:
            return match[0]
        before, after = (
            match.string[match.start() - 1 : match.start()],
            match.string[match.end() : match.end() + 1],
        )
        words = next(read for rule, read in self._readers.items() if match[rule])(match)
        return (
            " " * (before.isalnum() and words != ",")
            + words
            + " " * (after.isalnum() or after in self._language.currencies)
        )

    def _rules(self) -> list[Rule]:
        """At each place, the first that matches counts."""
        language, number = self._language, f"(?P<number>{self._numerals.pattern})"
        currency = f"(?P<currency>{_any_of(language.currencies)})"
        scale = f"(?: (?P<scale>{_any_of(language.scales)}){_WORD_END})?"
        return [
            (r"(?<![^ (\[])[-−](?=[$€£¥]?[0-9])(?<![0-9] .)", lambda match: language.minus),
            (r"(?<=[0-9]),", lambda match: ","),
            (r"(?<=[0-9])[/:]", lambda match: ""),
            (f"(?P<year>{_YEAR})-(?P<month>{_MONTH})-(?P<day>{_DAY}){_ALONE}", self._date),
            (f"(?P<day>{_DAY})[-./](?P<month>{_DAY})[-./](?P<year>{_YEAR}){_ALONE}", self._numeric_date),
            (f"(?P<hour>{_HOUR}):(?P<minute>[0-5][0-9]){_ALONE}", self._time),
            (f"{currency} ?{number}{scale}", self._money),
            (f"{number}{scale} ?(?:de )?{currency}(?![0-9])", self._money),
            (f"{number} ?%", lambda match: f"{self._numerals.read(match['number'])} {language.percent}"),
            *(self._english_rules() if language.code == "en" else []),
            *(
                [(f"(?P<hour>{_HOUR}) ?h ?(?P<minute>[0-5][0-9]){_ALONE}", self._time)]
                * (language.code == "fr")
            ),
            (
                f"(?P<rank>{_RANK})(?P<ending>{_any_of(language.ordinals)}){_WORD_END}",
                self._ordinal,
            ),
            (f"{number} ?(?P<unit>{_any_of(language.units)}){_WORD_END}", self._measure),
            (f"(?<![0-9]/){_any_of(language.fractions)}{_ALONE}", lambda match: language.fractions[match[0]]),
            (rf"(?<![\w-])(?P<low>{_SMALL})[-–](?=(?P<high>{_SMALL}){_ALONE})", self._range),
            (r"(?<=[0-9])\.", lambda match: language.decimal_marks["."]),
            (number, self._plain),
        ]

    def _english_rules(self) -> list[Rule]:
        month = _any_of(self._language.months)
        return [
            (rf"(?<=\b{month} ){_DAY}{_ALONE}{_WORD_END}", lambda match: self._day(match[0])),
            (rf"(?<=\b[Tt]he ){_DAY}(?= {month}\b)", lambda match: f"{self._day(match[0])} of"),
            (rf"{_DAY}(?= {month}\b)", lambda match: f"the {self._day(match[0])} of"),
            (rf"'?(?P<decade>(?:1[1-9]|20)[0-9]0|[1-9]0)'?s{_WORD_END}", self._decade),
            (r"(?<![\w.])\.[0-9]++", lambda match: f"point {self._numerals.one_by_one(match[0][1:])}"),
        ]

    def _plain(self, match: Match) -> str:
        counted = _NEXT_WORD.match(match.string, match.end())
        return self._year_or_number(match[0], counted[1] if counted else "")

    def _year_or_number(self, written: str, counted: str = "") -> str:
        if re.fullmatch(_YEAR, written) and not counted.endswith("s"):
            return self._numerals.year(int(written))
        return self._numerals.read(written, counted)

    def _range(self, match: Match) -> str:
        """The first number of two. Numbers that fall are a score or a code."""
        low = self._year_or_number(match["low"])
        return f"{low} {self._language.to}" if int(match["low"]) < int(match["high"]) else low

    def _ordinal(self, match: Match) -> str:
        return self._numerals.spell(
            int(match["rank"].replace(",", "")), self._language.ordinals[match["ending"]]
        )

    def _decade(self, match: Match) -> str:
        return re.sub("y$", "ie", self._year_or_number(match["decade"])) + "s"

    def _measure(self, match: Match) -> str:
        return self._counted(match["number"], self._language.units[match["unit"]])

    def _money(self, match: Match) -> str:
        language, name = self._language, self._language.currencies[match["currency"]]
        whole, _, cents = self._numerals.parts(match["number"])
        if match["scale"]:
            return self._of(self._counted(match["number"], match["scale"]), name.split("/")[-1])
        if len(cents) != 2:
            return self._counted(match["number"], name)
        small = "penny/pence" if name.startswith("pound") else language.cents
        parts = [(whole, name)] * (whole != "0" or cents == "00") + [(cents.lstrip("0"), small)] * (
            cents != "00"
        )
        return f" {language.conjunction} ".join(self._counted(*part) for part in parts)

    def _counted(self, written: str, name: str) -> str:
        singular = written == "1" or (self._language.code == "fr" and re.fullmatch("0|[01],.*", written))
        noun = name.split("/")[0 if singular else -1]
        return self._of(self._numerals.read(written, noun.split()[0]), noun)

    def _of(self, amount: str, noun: str) -> str:
        if not (self._language.of and amount.split()[-1] in self._language.scales):
            return f"{amount} {noun}"
        elided = self._language.code == "fr" and noun[0] in "eh"
        return f"{amount} d'{noun}" if elided else f"{amount} {self._language.of} {noun}"

    def _day(self, written: str) -> str:
        code, day = self._language.code, int(written)
        if code == "en":
            return self._numerals.spell(day, "spellout-ordinal")
        return "premier" if (code, day) == ("fr", 1) else self._numerals.spell(day)

    def _date(self, match: Match) -> str:
        return self._full_date(*match.group("day", "month", "year"))

    def _numeric_date(self, match: Match) -> str:
        """English puts the day first or second. Numbers that do not tell which are read as numbers."""
        day, month, year = match.group("day", "month", "year")
        english = self._language.code == "en"
        if english and int(month) > 12:
            day, month = month, day
        if int(month) > 12 or (english and int(month) != int(day) <= 12):
            return " ".join(
                self._year_or_number(part.lstrip("0")) for part in match.group("day", "month", "year")
            )
        return self._full_date(day, month, year)

    def _full_date(self, day: str, month: str, year: str) -> str:
        order = {"en": "{1} {0}, {2}", "es": "{0} de {1} de {2}", "fr": "{0} {1} {2}"}[self._language.code]
        return order.format(
            self._day(day), self._language.months[int(month) - 1], self._numerals.year(int(year))
        )

    def _time(self, match: Match) -> str:
        code, hour, minute = self._language.code, int(match["hour"]), int(match["minute"])
        spell = self._numerals.spell
        if code == "fr":
            hours = self._counted(str(hour), self._language.units["h"])
            return f"{hours} {self._numerals.read(str(minute), 'minutes')}" if minute else hours
        if code == "es":
            return self._numerals.read(str(hour), "horas") + (
                f" y {spell(minute)}" if minute else " en punto"
            )
        if minute:
            return f"{spell(hour)} {'oh ' * (minute < 10)}{spell(minute)}"
        half_day = re.compile(r" ?[ap]m\b", re.IGNORECASE).match(match.string, match.end())
        return spell(hour) if half_day else f"{spell(hour)} o'clock"


def _any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(re.escape, sorted(words, key=len, reverse=True)))})"
