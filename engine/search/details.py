"""One translation with all that is known about it, as a Python object and as JSON."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

_ENCODER = json.JSONEncoder(ensure_ascii=False, check_circular=False)


class Phrase(NamedTuple):
    """`source_tokens[source_start:source_end]` became `tokens[target_start:target_end]`."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int


@dataclass(frozen=True)
class Translation:
    text: str
    score: float
    features: dict[str, list[float]]
    source_tokens: list[str]
    """For a lattice, the words of the path that was taken."""
    tokens: list[str]
    phrases: list[Phrase]
    """In the order of the translation."""
    alignment: list[tuple[int, int]]
    """Pairs of a place in `source_tokens` and one in `tokens`."""
    unknown: list[str]
    """The source tokens that had no translation, in their order."""


def json_lines(ids: Iterable[int], translations: Iterable[Translation]) -> bytes:
    """An object on each line. Characters that some readers take for line ends are escaped."""
    pairs = zip(ids, translations, strict=True)
    text = "".join([_ENCODER.encode({"id": number, **vars(entry)}) + "\n" for number, entry in pairs])
    for line_end in "\x85\u2028\u2029":
        text = text.replace(line_end, f"\\u{ord(line_end):04x}")
    return text.encode()
