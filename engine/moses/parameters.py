"""Moses's parameters. Each may be a flag or a section of moses.ini, and the flag wins."""

import logging
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..errors import InputError
from ..formats.moses_ini import SWITCH_VALUES, Line, MosesIni, Setting

NAMES = {
    "config": "f",
    "input-file": "i",
    "n-best-list": None,
    "threads": "th",
    "distortion-limit": "dl",
    "stack": "s",
    "cube-pruning-pop-limit": "cbp",
    "search-algorithm": None,
    "inputtype": None,
    "xml-input": "xi",
    "weight-overwrite": None,
    "show-weights": None,
    "drop-unknown": "du",
    "monotone-at-punctuation": "mp",
    "report-segmentation": "t",
    "print-alignment-info": None,
    "verbose": "v",
}
"""Those that are supported, with their short forms."""

# `import` passes over these, as they are no part of the model. Here a script would count on them.
_OTHER_OUTPUT = re.compile(
    r"(print-alignment-info|print-passthrough|include-segmentation)-in-n-best|n-best-trees|lattice-samples"
    r"|print-(id|passthrough)|report-segmentation-enriched|translation-(all-)?details|mark-unknown"
    r"|output-(unknowns|hypo-score|word-graph|search-graph.*)|alignment-output-file|sort-word-alignment"
    r"|recover-input-path|start-translation-id|xml-brackets|server|daemon"
)
_ONLY_EFFORT = ("th", "s", "cbp", "v")

log = logging.getLogger(__name__)


def check_flags(names: Iterable[str]) -> None:
    if others := [f"-{name}" for name in names if name not in NAMES]:
        supported = ", ".join(f"-{name}" for name in NAMES)
        raise InputError(f"{', '.join(others)}: not supported; give only {supported}")


@dataclass(frozen=True)
class Parameters:
    """`flags` has the values of each flag, under its long name."""

    ini: MosesIni
    flags: Mapping[str, Sequence[str]]

    def __contains__(self, name: str) -> bool:
        return name in self.flags or name in self.ini.settings

    def error(self, name: str, message: str) -> InputError:
        if name in self.flags:
            return InputError(f"-{name}: {message}")
        return self.ini.error(f"[{name}]: {message}", self.ini.settings[name].number)

    def values(self, name: str) -> Sequence[str]:
        return self.flags.get(name, [line.text for line in self.ini.values(name)])

    def one(self, name: str, what: str) -> str | None:
        """None if the parameter is not given."""
        if name not in self:
            return None
        if len(values := self.values(name)) != 1:
            raise self.error(name, f"give {what}" + (f", not {' '.join(values)!r}" if values else ""))
        return values[0]

    def integer(self, name: str, least: int, what: str = "") -> int | None:
        what = what or f"one whole number, {least} or more"
        text = self.one(name, what)
        if text is not None and not (re.fullmatch(r"[-+]?[0-9]{1,18}", text) and int(text) >= least):
            raise self.error(name, f"give {what}, not {text!r}")
        return None if text is None else int(text)

    def choice(self, name: str, choices: Collection[str]) -> str:
        """The first is the default."""
        what = f"one of {', '.join(choices)}"
        text = self.one(name, what)
        if text is not None and text not in choices:
            raise self.error(name, f"{text!r} is not supported; give {what}")
        return text or next(iter(choices))

    def switch(self, name: str) -> bool:
        """Its name alone turns it on."""
        if not (text := " ".join(self.values(name)).lower()):
            return name in self
        if text not in SWITCH_VALUES:
            raise self.error(name, f"give true, false or no value, not {text!r}")
        return SWITCH_VALUES[text]

    def check_sections(self) -> None:
        """Refuse those that ask for output which we do not write."""
        for name, (number, lines) in self.ini.settings.items():
            if name in NAMES.values() and name not in _ONLY_EFFORT:
                long = next(long for long, short in NAMES.items() if short == name)
                log.warning(
                    f"{self.ini.path}, line {number}: as in Moses, [{name}] is ignored; write [{long}]."
                )
            off = len(lines) == 1 and SWITCH_VALUES.get(lines[0].text.lower()) is False
            asks = off if name == "labeled-n-best-list" else _OTHER_OUTPUT.fullmatch(name) and not off
            if asks and ("n-best" not in name or "n-best-list" in self):
                raise self.error(name, "this is not supported; remove the section")

    def model_ini(self) -> MosesIni:
        """The sections that describe the model, with the distortion limit that counts."""
        own = {*NAMES, *NAMES.values()}
        settings = {name: setting for name, setting in self.ini.settings.items() if name not in own}
        if (limit := self.integer("distortion-limit", -1)) is not None:
            settings["distortion-limit"] = Setting(0, [Line(str(limit), 0)])
        return replace(self.ini, settings=settings)
