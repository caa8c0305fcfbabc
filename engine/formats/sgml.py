"""Test sets: plain text, or the SGML and XML of the NIST evaluations.

Real sets hold bare `&` and `<`, which XML parsers refuse, so only the tags that matter are looked for.
"""

import html
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, input_name
from ..files import block_of, lines_of, read_blocks, refusing_cr_endings

# What may stand before the set's own tag.
_PROLOGUE = rb"(?:\s|<\?xml[^>]*>|<!DOCTYPE[^>]*>|<!--.*?-->|<mteval\b[^>]*>)*+"
_ONLY_PROLOGUE = re.compile(_PROLOGUE, re.I | re.S)
_NIST_START = re.compile(_PROLOGUE + rb"<(?:src|ref|tst)set[\s>]", re.I | re.S)
_OTHER_START = re.compile(_PROLOGUE + rb"<(?:dataset|doc)\s[^>]*id\s*=", re.I | re.S)
# Comments match too, with empty groups, so that the tags inside them are passed over.
_TAG = re.compile(
    r"<!--(?:[^<-]|<(?!!--)|-(?!->))*+-->|<(/?)(srcset|refset|tstset|doc|seg)(\s[^<>]*)?>", re.I
)
_ATTRIBUTE = re.compile(r"""(?<![\w:-])([\w:-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s/]+))""")
# A CDATA section or an entity. `html.unescape` alone would also change text such as "&copy=1".
_ESCAPE = re.compile(
    r"<!\[CDATA\[([^\]]*+(?:\](?!\]>)[^\]]*+)*+)\]\]>|&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x\w{1,6});"
)
_DEPTHS = {"srcset": 0, "refset": 0, "tstset": 0, "doc": 1, "seg": 2}

SegmentId = tuple[str, str]  # of the document, and of the segment in it


class Segments(NamedTuple):
    """One version of a test set: its source, a reference, or a system's output.

    name: the file's, followed by the `refid` or `sysid` if the file holds several versions.
    ids: one for each line; None in plain text.
    attributes, documents: the attributes of the set, and of each document by its id.
    """

    name: str
    lines: list[str]
    ids: list[SegmentId] | None
    attributes: dict[str, str]
    documents: dict[str, dict[str, str]]


class _Element(NamedTuple):
    tag: str
    attributes: dict[str, str]
    content_start: int


def read_segments(path: str | Path | None) -> list[Segments]:
    """Each version that a file holds; plain text holds one. None or "-" is standard input."""
    name = input_name(path)
    is_set, blocks = _peek(read_blocks(path), name)
    block = b"".join(blocks)
    return _parse(block.decode(), name) if is_set else [Segments(name, lines_of(block), None, {}, {})]


def matched(versions: Sequence[Segments]) -> list[list[str]]:
    """The lines of each version. Those with ids are put in the order of the first that has ids."""
    if not _level(versions) and _level(trimmed := list(map(_without_blank_end, versions))):
        versions = trimmed
    first = next((version for version in versions if version.ids is not None), versions[0])
    result = [_in_order_of(first, version) for version in versions]
    for version in versions:
        if len(version.lines) != len(first.lines):
            counts = f"it has {len(version.lines)} segments but {first.name} has {len(first.lines)}"
            raise InputError(f"{counts}; the files must match line by line", version.name)
    return result


def _level(versions: Sequence[Segments]) -> bool:
    return len({len(version.lines) for version in versions}) == 1


def _without_blank_end(version: Segments) -> Segments:
    """Editors leave blank lines at the end of plain files."""
    lines = list(version.lines)
    while version.ids is None and lines and not lines[-1].strip():
        lines.pop()
    return version._replace(lines=lines)


def open_source(blocks: Iterable[bytes], path: str | Path | None) -> tuple[Segments | None, Iterator[bytes]]:
    """The NIST set that the blocks of `path` hold, if any, and the plain blocks to translate.

    Plain text is passed on as it arrives.
    """
    is_set, blocks = _peek(iter(blocks), input_name(path))
    if not is_set:
        return None, blocks
    source, *others = _parse(b"".join(blocks).decode(), input_name(path))
    if others:
        raise InputError(
            f"it holds {len(others) + 1} versions of the text; give one source set", input_name(path)
        )
    return source, iter([block_of(source.lines)])


def format_translations(
    source: Segments, translations: bytes, language: str, system: str = "phrasebeam"
) -> bytes:
    """The `tstset` for a block with a line for each segment. mteval reads it as SGML and as XML."""
    given = source.attributes
    languages = {"srclang": given.get("srclang", "any"), "trglang": given.get("trglang", language)}
    heading = _opening("tstset", {"setid": given.get("setid", "test"), **languages, "sysid": system})
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<mteval>", heading]
    segments = zip(source.ids or [], lines_of(translations), strict=True)
    for document, group in groupby(segments, key=lambda segment: segment[0][0]):
        lines.append(_opening("doc", {**source.documents[document], "sysid": system}))
        for (_, number), text in group:
            lines.append(f"{_opening('seg', {'id': number})}{html.escape(text, quote=False)}</seg>")
        lines.append("</doc>")
    return block_of([*lines, "</tstset>", "</mteval>"])


def _opening(tag: str, attributes: dict[str, str]) -> str:
    escaped = {
        key: html.escape(value, quote=False).replace('"', "&quot;") for key, value in attributes.items()
    }
    return "<" + " ".join([tag, *(f'{key}="{value}"' for key, value in escaped.items())]) + ">"


def _peek(blocks: Iterator[bytes], name: str) -> tuple[bool, Iterator[bytes]]:
    """Whether the blocks are a NIST set, and all of them again."""
    head = next(blocks, b"")
    # A pipe may deliver the XML declaration before the tag that settles the matter.
    while head.strip() and _ONLY_PROLOGUE.fullmatch(head) and (more := next(blocks, b"")):
        head += more
    if _OTHER_START.match(head) and b"<seg" in head:
        message = "this markup is not a NIST set; put it in a srcset, refset or tstset, or give plain text"
        raise InputError(message, name)
    is_set, blocks = bool(_NIST_START.match(head)), chain([head] if head else [], blocks)
    return is_set, blocks if is_set else refusing_cr_endings(blocks, name)


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(lambda found: html.unescape(found[0]) if found[1] is None else found[1], text)


def _segments(text: str, name: str) -> Iterator[tuple[_Element, _Element, _Element, str]]:
    """Each segment's set, document, own element and content."""
    around: list[_Element] = []
    for found in _TAG.finditer(text):
        closing, tag, rest = found[1], (found[2] or "").lower(), found[3] or ""
        if not tag:
            continue
        if _DEPTHS[tag] != len(around) - bool(closing):
            message = (
                f"<{closing}{tag}> is out of place; a set holds <doc>s of <seg>s, and each must be closed"
            )
            raise InputError(message, name, _line(text, found.start()))
        if not closing:
            attributes = {key.lower(): _unescaped("".join(value)) for key, *value in _ATTRIBUTE.findall(rest)}
            around.append(_Element(tag, attributes, found.end()))
        if closing or rest.endswith("/"):
            element = around.pop()
            if tag == "seg":
                yield around[0], around[1], element, text[element.content_start : found.start()]
    if around:
        message = f"<{around[-1].tag}> is never closed; the file may be cut short"
        raise InputError(message, name, _line(text, around[-1].content_start))


def _parse(text: str, name: str) -> list[Segments]:
    versions: dict[tuple[int, str], Segments] = {}
    contents: dict[tuple[int, str], dict[SegmentId, str]] = {}
    kinds = set()
    for whole, document, segment, content in _segments(text, name):
        kinds.add(whole.tag)
        given = whole.attributes | document.attributes
        label = given.get("sysid") or given.get("refid") or whole.tag
        key = whole.content_start, label
        version = versions.setdefault(key, Segments(f"{name}:{label}", [], None, whole.attributes, {}))
        place = document.attributes.get("docid", ""), segment.attributes.get("id", "")
        if problem := _problem(place, contents.setdefault(key, {}), kinds):
            raise InputError(problem, name, _line(text, segment.content_start))
        version.documents[place[0]] = document.attributes
        contents[key][place] = _unescaped(content).replace("\n", " ").strip()
    if not versions:
        raise InputError('the set has no segments; put each sentence in <seg id="..."> and </seg>', name)
    result = [
        versions[key]._replace(lines=[*lines.values()], ids=[*lines]) for key, lines in contents.items()
    ]
    return result if len(result) > 1 else [result[0]._replace(name=name)]


def _problem(place: SegmentId, earlier: dict[SegmentId, str], kinds: set[str]) -> str | None:
    if len(kinds) > 1:
        return f"the file mixes {' and '.join(sorted(kinds))}; give each a file of its own"
    if not all(place):
        return "an id is missing; give each <doc> a docid and each <seg> an id"
    if place in earlier:
        return f"{_described(place)} occurs twice; give each an id of its own"
    return None


def _in_order_of(first: Segments, version: Segments) -> list[str]:
    if first.ids is None or version.ids is None:
        return version.lines
    lines = dict(zip(version.ids, version.lines, strict=True))
    for place in first.ids:
        if place not in lines:
            counts = f"it has {len(lines)} segments and {first.name} has {len(first.ids)}"
            raise InputError(f"{_described(place)} is missing ({counts}); use files of one set", version.name)
    return [lines[place] for place in first.ids]


def _described(place: SegmentId) -> str:
    return f"segment {place[1]} of document {place[0]}"


def _line(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1
