"""Rules that read dates and times of day."""

import re

from regex import Match

from .languages import Language
from .numerals import ALONE, WORD_END, YEAR, Numerals, Rule, any_of

_DAY, _MONTH = "(?:3[01]|[12][0-9]|0?[1-9])", "(?:1[0-2]|0?[1-9])"
_HOUR, _MINUTE = "(?P<hour>2[0-4]|[01]?[0-9])", "(?P<minute>[0-5][0-9])"
_HALF_DAY = re.compile(r" ?[ap]m\b", re.IGNORECASE)
_DATES = {"en": "{month} {day}, {year}", "es": "{day} de {month} de {year}", "fr": "{day} {month} {year}"}


class Dates:
    def __init__(self, language: Language, numerals: Numerals):
        self._code, self._months, self._numerals = language.code, language.months, numerals

    def rules(self) -> list[Rule]:
        month = any_of(self._months)
        shared: list[Rule] = [
            (f"(?P<year>{YEAR})-(?P<month>{_MONTH})-(?P<day>{_DAY}){ALONE}", self._iso_date),
            (f"(?P<day>{_DAY})[-./](?P<month>{_DAY})[-./](?P<year>{YEAR}){ALONE}", self._numeric_date),
            (f"{_HOUR}:{_MINUTE}{ALONE}", self._time),
        ]
        english: list[Rule] = [
            (rf"(?<=\b{month} ){_DAY}{ALONE}{WORD_END}", lambda match: self._day(match[0])),
            (rf"(?<=\b[Tt]he ){_DAY}(?= {month}\b)", lambda match: f"{self._day(match[0])} of"),
            (rf"{_DAY}(?= {month}\b)", lambda match: f"the {self._day(match[0])} of"),
            (rf"'?(?P<decade>(?:1[1-9]|20)[0-9]0|[1-9]0)'?s{WORD_END}", self._decade),
        ]
        french: list[Rule] = [(f"{_HOUR} ?h ?{_MINUTE}{ALONE}", self._time)]
        return shared + {"en": english, "fr": french}.get(self._code, [])

    def _decade(self, match: Match) -> str:
        return re.sub("y$", "ie", self._numerals.year(int(match["decade"]))) + "s"

    def _day(self, written: str) -> str:
        day = int(written)
        if self._code == "en":
            return self._numerals.spell(day, "spellout-ordinal")
        return "premier" if (self._code, day) == ("fr", 1) else self._numerals.spell(day)

    def _iso_date(self, match: Match) -> str:
        return self._date(match["day"], match["month"], match["year"])

    def _numeric_date(self, match: Match) -> str:
        """English puts the day first or second. Numbers that do not tell which are read as numbers."""
        day, month, english = match["day"], match["month"], self._code == "en"
        if english and int(month) > 12:
            day, month = month, day
        if int(month) > 12 or (english and int(month) != int(day) <= 12):
            return " ".join(self._numerals.year(int(match[part])) for part in ("day", "month", "year"))
        return self._date(day, month, match["year"])

    def _date(self, day: str, month: str, year: str) -> str:
        return _DATES[self._code].format(
            day=self._day(day), month=self._months[int(month) - 1], year=self._numerals.year(int(year))
        )

    def _time(self, match: Match) -> str:
        hour, minute = int(match["hour"]), int(match["minute"])
        read, spell = self._numerals.read, self._numerals.spell
        if self._code == "fr":
            hours = f"{read(str(hour), 'heures')} {'heures' if hour > 1 else 'heure'}"
            return f"{hours} {read(str(minute), 'minutes')}" if minute else hours
        if self._code == "es":
            return read(str(hour), "horas") + (f" y {spell(minute)}" if minute else " en punto")
        if minute:
            return f"{spell(hour)} {'oh ' * (minute < 10)}{spell(minute)}"
        return spell(hour) if _HALF_DAY.match(match.string, match.end()) else f"{spell(hour)} o'clock"
