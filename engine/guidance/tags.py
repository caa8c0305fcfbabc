"""From lines with markup to their tokens, and to what the tags ask of them."""

import re
from itertools import accumulate, count, islice, pairwise
from typing import NamedTuple

from ..batches import Batch
from ..errors import InputError, after_lines
from ..files import block_of, lines_of
from ..formats.markup import MarkedLine, Tag, parse_markup, without_entities
from ..kernels.cpu.lattice_spans import MAX_SPAN
from ..strings import split
from ..text.hyphens import HYPHEN
from .wording import TOKEN, Wording


class Tagged(NamedTuple):
    """A block of tokens. The `first` and `last` of its tags count tokens from the block's start."""

    tokens: bytes
    translated: list[Tag]
    zones: list[Tag]
    walls: list[Tag]


def read_tags(batch: Batch, wording: Wording, exclusive: bool) -> Tagged:
    lines, marked = lines_of(batch.block), {}
    plain = without_entities if wording.text else str
    for index, line in enumerate(lines):
        if "<" in line:
            with after_lines(batch.lines_before + index):
                pieces, tags = parse_markup(line)
            tags = [tag._replace(translations=list(map(plain, tag.translations))) for tag in tags]
            marked[index] = MarkedLine(list(map(plain, pieces)), tags)
    tokens, places = _tokenize(list(map(plain, lines)), marked, wording)
    tagged, offsets = Tagged(tokens, [], [], []), split(tokens).lines.tolist()
    for index, (_, tags) in marked.items():
        own = [offsets[index] + place for place in places[index]]
        for tag in tags:
            tag = tag._replace(first=own[tag.first], last=own[tag.last])
            if tag.translations:
                with after_lines(batch.lines_before + index):
                    _add_translated(tagged.translated, tag, exclusive)
            elif tag.name == "wall":
                tagged.walls.append(tag)
            elif tag.name == "zone" and tag.first < tag.last:
                tagged.zones.append(tag)
    return tagged


def _tokenize(
    lines: list[str], marked: dict[int, MarkedLine], wording: Wording
) -> tuple[bytes, dict[int, list[int]]]:
    """The block of tokens; and for each marked line, the token at which each piece starts, then its end.

    A line gets the tokens that it would have without tags. Only if a tag lies inside one, or changes one,
    does it get those of its pieces.
    """
    for index, (pieces, _) in marked.items():
        lines[index] = ("" if wording.text else " ").join(pieces)
    whole = wording.preprocess(block_of(lines))
    apart = wording.preprocess(block_of(piece for pieces, _ in marked.values() for piece in pieces))
    tokens, words = lines_of(whole), lines_of(wording.words(whole))
    parts, places = zip(lines_of(apart), lines_of(wording.words(apart)), strict=True), {}
    for index, (pieces, _) in marked.items():
        own_tokens, own_words = zip(*islice(parts, len(pieces)), strict=True)
        if wording.text and (found := _places_in(words[index], own_words)):
            places[index] = found
        else:
            own = _with_hyphens(pieces, own_tokens) if wording.text else own_tokens
            tokens[index] = " ".join(own)
            places[index] = list(accumulate(map(len, map(TOKEN.findall, own)), initial=0))
    return block_of(tokens), places


def _with_hyphens(pieces: list[str], tokens: tuple[str, ...]) -> list[str]:
    """A hyphen that joins a word to a tag's words becomes Moses's token for one."""
    joined = list(tokens)
    filled = [index for index, piece in enumerate(pieces) if piece]
    for left, right in pairwise(filled):
        if pieces[left][-1] == "-" and pieces[right][0].isalnum():
            joined[left] = re.sub(r"(?:^|(?<=\w))-$", f" {HYPHEN}", joined[left])
        elif pieces[right][0] == "-" and pieces[left][-1].isalnum():
            joined[right] = re.sub(r"^-(?=\w)", f"{HYPHEN} ", joined[right])
    return joined


def _places_in(line: str, pieces: tuple[str, ...]) -> list[int] | None:
    """Context changes only case and spaces, so the other characters show where each piece lies."""
    tokens = list(filter(None, line.casefold().split(" ")))
    squeezed = [piece.casefold().replace(" ", "") for piece in pieces]
    by_offset = dict(zip(accumulate(map(len, tokens), initial=0), count()))
    places = [by_offset.get(offset, -1) for offset in accumulate(map(len, squeezed), initial=0)]
    return places if "".join(tokens) == "".join(squeezed) and -1 not in places else None


def _add_translated(tags: list[Tag], new: Tag, exclusive: bool) -> None:
    """The exclusive tags inside another stay only if they fill it, since nothing else may."""
    if not 0 < new.last - new.first <= MAX_SPAN:
        found = f"<{new.name[:40]}> holds {new.last - new.first:,} words"
        raise InputError(f"{found}; put a translation around 1 to {MAX_SPAN:,} words")
    inner = []
    while exclusive and tags and tags[-1].first >= new.first:
        inner.append(tags.pop())
    filled = new.last
    for tag in inner:
        filled = min(filled, tag.first) if tag.last >= filled else filled
    tags += [*reversed(inner), new] if filled == new.first else [new]
