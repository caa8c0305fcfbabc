"""Moses's XML input: `<x translation="a||b" prob="0.2||0.8">words</x>`, `<zone>` and `<wall/>`."""

import math
import re
from difflib import get_close_matches
from typing import NamedTuple

from ..errors import InputError
from .phrase_pairs import LOG_FLOOR

MAX_NESTING = 32
MAX_ALTERNATIVES = 1000
MAX_CHARACTERS = 10_000
"""Of one supplied translation."""

_TAG = re.compile(r"""<(/?)([A-Za-z][^\s<>/"']*+)(?:((?:[^<>"']|"[^"]*+"|'[^']*+')*+)>)?""")
_ATTRIBUTE = re.compile(r"""([^\s=]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)')""")
_ATTRIBUTES = re.compile(rf"(?:\s++{_ATTRIBUTE.pattern})*+\s*+/?")
_ENTITY = re.compile(r"&(?:(amp|lt|gt|quot|apos)|#(\d{1,7})|#x([0-9a-fA-F]{1,6}));", re.ASCII)
_NAMED = {"amp": "&", "lt": "<", "gt": ">", "quot": '"', "apos": "'"}
_UNSUPPORTED_TAGS = ("update", "weight-overwrite", "coord", "dlt")
_AS_TEXT = "or write &lt; for a < that is text"


class Tag(NamedTuple):
    """It holds the pieces from `first` to before `last`. `logs` go with the `translations`, if any."""

    name: str
    first: int
    last: int
    translations: list[str]
    logs: list[float]


class MarkedLine(NamedTuple):
    """The pieces of text between tags, and the tags in the order in which they close."""

    pieces: list[str]
    tags: list[Tag]


def parse_markup(line: str) -> MarkedLine:
    """Entities are left as they are, since in tokens they are part of the spelling."""
    pieces: list[str] = []
    tags: list[Tag] = []
    opened: list[Tag] = []
    done = 0
    for match in _TAG.finditer(line):
        pieces.append(line[done : match.start()])
        (closes, name, rest), done = match.groups(), match.end()
        if rest is None or not _ATTRIBUTES.fullmatch(rest) or (closes and rest.strip()):
            form = 'write it as <x translation="...">...</x>, with &quot; for a quote inside'
            raise InputError(f"cannot read the tag at {line[match.start() :][:40]!r}; {form}, {_AS_TEXT}")
        if not closes:
            if len(opened) == MAX_NESTING:
                raise InputError(f"tags may nest {MAX_NESTING} deep; close some before <{name[:40]}>")
            opened.append(Tag(name, len(pieces), 0, *_translations(name[:40], rest)))
        elif not opened or opened[-1].name != name:
            remedy = f"close <{opened[-1].name[:40]}> first" if opened else "remove it"
            raise InputError(f"</{name[:40]}> closes no tag here; {remedy}, {_AS_TEXT}")
        if closes or rest.endswith("/"):
            tags.append(opened.pop()._replace(last=len(pieces)))
    for tag in opened[-1:]:
        raise InputError(f"<{tag.name[:40]}> is not closed on its line; close it, {_AS_TEXT}")
    return MarkedLine([*pieces, line[done:]], tags)


def without_attributes(line: str) -> str:
    """Zones and walls stay, but no tag supplies a translation."""

    def bare(tag: re.Match[str]) -> str:
        return f"<{tag[1]}{tag[2]}{'/' * tag[3].endswith('/')}>" if tag[3] else tag[0]

    return _TAG.sub(bare, line)


def without_entities(text: str) -> str:
    """Any other `&` is text."""
    return _ENTITY.sub(_character, text) if "&" in text else text


def _character(entity: re.Match[str]) -> str:
    name, decimal, hexadecimal = entity.groups()
    if name:
        return _NAMED[name]
    code = int(decimal) if decimal else int(hexadecimal, 16)
    return " " if code < 0x20 else entity[0] if 0xD800 <= code < 0xE000 or code > 0x10FFFF else chr(code)


def _translations(name: str, text: str) -> tuple[list[str], list[float]]:
    found = _ATTRIBUTE.findall(text)
    attributes = {key: double or single for key, double, single in found}
    if len(attributes) < len(found):
        raise InputError(f"<{name}> has an attribute twice; give it once, with || between alternatives")
    if name in _UNSUPPORTED_TAGS:
        raise InputError(f"Moses's <{name}> is not supported; remove it")
    for key in sorted(attributes.keys() & {"span", "entity"}):
        raise InputError(f'{key}= is not supported; put <x translation="..."> around the words instead')
    given = [attributes[key] for key in ("translation", "english") if key in attributes]
    if not given:
        for key in attributes:
            if key == "prob" or get_close_matches(key[:40].lower(), ["translation"], cutoff=0.85):
                raise InputError(
                    f'<{name}> has {key[:40]}= but no translation="..."; add it, or mend its name'
                )
        return [], []
    if name in ("zone", "wall"):
        raise InputError(f'<{name}> takes no translation; put <x translation="..."> inside or around it')
    translations = "||".join(given).split("||")
    if len(translations) > MAX_ALTERNATIVES or max(map(len, translations)) > MAX_CHARACTERS:
        limits = f"{MAX_ALTERNATIVES:,} translations of up to {MAX_CHARACTERS:,} characters"
        raise InputError(f"a tag may have {limits}; give <{name}> fewer or shorter ones")
    probabilities = attributes["prob"].split("||") if "prob" in attributes else ["1"] * len(translations)
    if len(probabilities) != len(translations):
        counts = f"{len(translations)} translation(s) and {len(probabilities)} in prob="
        raise InputError(f"<{name}> has {counts}; give one for each, with || between them")
    return translations, list(map(_log, probabilities))


def _log(text: str) -> float:
    try:
        probability = float(text)
    except ValueError:
        probability = math.nan
    if not 0 <= probability < math.inf:
        raise InputError(f"prob= has {text[:40]!r}; write a probability such as 0.25")
    return max(math.log(probability), LOG_FLOOR) if probability else LOG_FLOOR
