"""Finding a recipe's file, and reading it as layers of settings that know their lines."""

import re
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..files import read_sentences
from ..model.toml_table import TOML_ERRORS
from .settings_tree import Key, Layer, Table, depth_in, nearest

MAX_BYTES = 1 << 16

_TYPING_SLIPS = {
    "[“”‘’„«»]": 'use straight quotes (")',
    "[\u00a0\u2000-\u200b\u202f\u3000\ufeff]": "it has a no-break or invisible space; use a plain one",
    r"\\": "write / in a file's name, or put the name in 'single quotes'",
    r"=\s*(True|False|TRUE|FALSE)\b": "write true and false in lower case",
    r"=\s*\[?\s*(?!true\b|false\b)[^\W\d]": "put text in quotes",
    r"=\s*\d+[,%]": "write numbers such as 0.25 and 50_000",
    "^```": "remove the Markdown fence round the recipe",
}
_POSITION = re.compile(r" \(at line (\d+), column \d+\)")


def shipped_recipes() -> dict[str, Path]:
    """Those that come with the package, by name."""
    return {path.stem: path for path in sorted(Path(str(files("phrasebeam.models"))).glob("*.toml"))}


def find_recipe(recipe: str | Path) -> Path:
    """A file comes before a shipped recipe of that name."""
    path, shipped = Path(recipe), shipped_recipes()
    if path.exists() and not path.is_dir():
        return path
    if str(recipe) in shipped:
        return shipped[str(recipe)]
    remedy = nearest(path.name, list(shipped))
    raise InputError(f"there is no such recipe file, and no shipped recipe has this name; {remedy}", recipe)


class RecipeFile(NamedTuple):
    path: Path
    lines: list[str]
    document: Table

    @staticmethod
    def read(path: Path) -> "RecipeFile":
        block = b""
        for more in read_sentences(path):
            if len(block := block + more) > MAX_BYTES:
                raise InputError(
                    f"a recipe may have up to {MAX_BYTES >> 10} KiB; is this the right file?", path
                )
        lines = block.decode().split("\n")
        try:
            return RecipeFile(path, lines, tomllib.loads(block.decode()))
        except TOML_ERRORS as error:
            raise _syntax_error(str(error), path, lines) from None

    def base(self) -> Layer:
        return self._layer({name: value for name, value in self.document.items() if name != "variants"}, ())

    def variants(self) -> dict[str, Layer]:
        tables = self.document.get("variants", {})
        if not isinstance(tables, dict) or not all(isinstance(table, dict) for table in tables.values()):
            raise self.base().error(("variants",), "must be tables, each under a heading [variants.NAME]")
        return {name: self._layer(table, ("variants", name)) for name, table in tables.items()}

    def _layer(self, values: Table, prefix: Key) -> Layer:
        def error(key: Key, problem: str) -> InputError:
            key = (*prefix, *key)
            line = self._line_of(key[: depth_in(self.document, key)])
            return InputError(f"{'.'.join(key)} {problem}", self.path, line)

        return Layer(values, error)

    def _line_of(self, key: Key) -> int | None:
        """tomllib keeps no positions, so this finds the first statement after which the key is there."""
        for start, line in enumerate(self.lines if key else ()):
            if key[-1] in line and depth_in(self._parsed_through(start), key) == len(key):
                return start + 1
        return None

    def _parsed_through(self, line: int) -> Table:
        for end in range(line + 1, len(self.lines)):
            try:
                return tomllib.loads("\n".join(self.lines[:end]))
            except tomllib.TOMLDecodeError:
                continue  # A value goes on in the next line.
        return self.document


def _syntax_error(message: str, path: Path, lines: list[str]) -> InputError:
    position = _POSITION.search(message)
    number = int(position[1]) if position else None
    line = lines[number - 1].partition("#")[0] if number else ""
    remedy = next((remedy for slip, remedy in _TYPING_SLIPS.items() if re.search(slip, line)), "mend it")
    return InputError(f"not valid TOML ({_POSITION.sub('', message)}); {remedy}", path, number)
