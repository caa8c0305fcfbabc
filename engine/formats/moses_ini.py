"""The syntax of moses.ini, and where the files that it names lie."""

import math
import os
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from ..errors import InputError
from ..files import lines_of, read_blocks

SWITCH_VALUES = {text: text[0] in "1ty" for text in ("1", "true", "yes", "y", "0", "false", "no", "n")}

_COMPRESSED = (".gz", ".xz", ".bz2", ".zst")
_BINARISED = (".minphr", ".minlexr", ".binphr.idx", ".binlexr.idx", "/Misc.dat", "/probing_hash.dat")


class Line(NamedTuple):
    text: str
    number: int


class Setting(NamedTuple):
    """A section: the number of its heading's line, and the lines below."""

    number: int
    values: list[Line]


class FeatureLine(NamedTuple):
    """A line of [feature]. `name` is the one that weights and n-best lists use."""

    type: str
    name: str
    arguments: dict[str, str]
    number: int


@dataclass
class MosesIni:
    path: Path
    settings: dict[str, Setting] = field(default_factory=dict)

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(message, self.path, line)

    def values(self, name: str) -> list[Line]:
        return self.settings[name].values if name in self.settings else []

    def integer(self, name: str, default: int) -> int:
        if name not in self.settings:
            return default
        values = self.values(name)
        if len(values) != 1 or not re.fullmatch(r"[-+]?\d{1,18}", values[0].text):
            raise self.error(f"put one whole number under [{name}]", self.settings[name].number)
        return int(values[0].text)

    def flag(self, name: str) -> bool:
        """Whether a switch is on. A heading alone turns it on."""
        values = self.values(name)
        if not values:
            return name in self.settings
        value = values[0].text.lower()
        if len(values) > 1 or value not in SWITCH_VALUES:
            raise self.error(f"put either true or false under [{name}]", values[-1].number)
        return SWITCH_VALUES[value]

    def features(self) -> list[FeatureLine]:
        features = []
        unnamed: Counter[str] = Counter()
        for text, number in self.values("feature"):
            type_, *items = re.sub(r"\s*=\s*", "=", text).split()
            arguments: dict[str, str] = {}
            for item in items:
                key, _, value = item.partition("=")
                if not value or key in arguments:
                    raise self.error(
                        f"{item!r}: write each argument once, as key=value without spaces", number
                    )
                arguments[key] = value
            if (name := arguments.pop("name", None)) is None:
                name = f"{type_}{unnamed[type_]}"
                unnamed[type_] += 1
            features.append(FeatureLine(type_, name, arguments, number))
        return features

    def weights(self) -> dict[str, tuple[list[float], int]]:
        """For each name in [weight], its values and its line number."""
        weights = {}
        for text, number in self.values("weight"):
            name, _, rest = (part.strip() for part in text.partition("="))
            try:
                values = [float(value) for value in rest.split()]
            except ValueError:
                values = []
            if not values or not all(map(math.isfinite, values)):
                raise self.error("expected a name and its weights, such as `LM0= 0.5`", number)
            if name in weights:
                raise self.error(f"{name} has weights twice; remove one line", number)
            weights[name] = values, number
        return weights

    def find_file(self, feature: FeatureLine) -> Path:
        """The feature's text file: where its path says, or else below the folder of moses.ini."""
        if "path" not in feature.arguments:
            raise self.error(f"{feature.name} needs path=, naming its text file", feature.number)
        given = feature.arguments["path"]
        parts = PureWindowsPath(given).parts
        tails = [self.path.parent.joinpath(*parts[start:]) for start in range(1, len(parts))]
        places = [str(place) for place in (self.path.parent / given, given, *tails)]
        stems = [re.sub(r"\.(gz|xz|bz2|zst)$", "", place) for place in places]
        for place, stem in zip(places, stems, strict=True):
            for name in (place, stem, *(stem + suffix for suffix in _COMPRESSED)):
                if os.path.isfile(name) and not name.endswith(_BINARISED):
                    return Path(name)
        if given.endswith(_BINARISED) or any(
            os.path.exists(stem + end) for stem in stems for end in _BINARISED
        ):
            raise self.error(
                f"{given} is binarised; supply the text table that it was made from", feature.number
            )
        raise self.error(
            f"cannot find {given}; mend the path, or put the file beside moses.ini", feature.number
        )


def read_moses_ini(path: str | Path) -> MosesIni:
    ini, setting = MosesIni(Path(path)), None
    lines = (line for block in read_blocks(ini.path) for line in lines_of(block))
    for number, line in enumerate(lines, 1):
        text = line.partition("#")[0].strip()
        if heading := re.fullmatch(r"\[\s*(.*?)\s*\]", text):
            setting = ini.settings.setdefault(heading[1], Setting(number, []))
        elif setting and text:
            setting.values.append(Line(text, number))
        elif text:
            raise ini.error("not a moses.ini: expected a heading such as [feature]", number)
    return ini
