"""Finding the nodes, arcs, words and numbers in PLF text."""

from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..jit import inline, lean_kernel
from ..strings import LF, Tokens

_BACKSLASH, _UNICODE_PREFIX = b"\\u"
_OTHER, _BLANK, _OPEN, _CLOSE, _QUOTE, _LINE_END = range(6)
_KINDS = np.full(256, _OTHER, np.uint8)
for _kind, _members in enumerate([b" \t\r,", b"([", b")]", b"'\"", b"\n"], _BLANK):
    _KINDS[list(_members)] = _kind

_OUTSIDE, _IN_LATTICE, _IN_NODE, _IN_ARC = range(4)


class Scan(NamedTuple):
    """An arc's tokens are its word, without the quotes, and then its numbers.

    starts, ends: int64 [tokens], places in the text.
    arcs, nodes, lattices: int64 offsets into the tokens, the arcs and the nodes.
    """

    starts: np.ndarray
    ends: np.ndarray
    arcs: np.ndarray
    nodes: np.ndarray
    lattices: np.ndarray


def scan(block: bytes) -> tuple[Tokens, Scan]:
    text = np.frombuffer(block, np.uint8)
    brackets = block.count(b"(") + block.count(b"[") + 1
    sizes = len(text) // 2 + 1, len(text) // 2 + 1, brackets, brackets, block.count(b"\n") + 1
    room = Scan(*(np.zeros(size, np.int64) for size in sizes))
    stop, lines = _scan(text, room)
    if stop < len(text):
        raise _syntax_error(block, stop, lines + 1)
    nodes = room.nodes[: room.lattices[-1] + 1]
    arcs = room.arcs[: nodes[-1] + 1]
    found = Scan(room.starts[: arcs[-1]], room.ends[: arcs[-1]], arcs, nodes, room.lattices)
    return Tokens(text, found.starts, found.ends, arcs[nodes[found.lattices]]), found


def _syntax_error(block: bytes, stop: int, line: int) -> InputError:
    column = len(block[block.rfind(b"\n", 0, stop) + 1 : stop].decode()) + 1
    rest = block[stop : block.index(b"\n", stop)].decode()
    problem = f"unexpected {rest[:20]!r} at character {column}" if rest else "a bracket or quote is left open"
    return InputError(f"{problem}; PLF has a lattice on each line, such as ((('word', 0.5, 1),),)", line=line)


@inline
def _closing_quote(text: np.ndarray, opening: int) -> int:
    """The place of the quote that ends a word, or else of the end of the line."""
    position = opening + 1
    while text[position] != text[opening] and text[position] != LF:
        position += 2 if text[position] == _BACKSLASH and text[position + 1] != LF else 1
    return position


@lean_kernel
def _scan(text: np.ndarray, found: Scan) -> tuple[int, int]:
    """Fill `found`. Returns the place of the first mistake, or of the end, and the lines before it."""
    position = tokens = arcs = nodes = lines = depth = 0
    closed = False
    while position < len(text):
        kind = _KINDS[text[position]]
        wants_word = depth == _IN_ARC and tokens == found.arcs[arcs]
        if kind == _OPEN and depth < _IN_ARC and not closed:
            depth += 1
        elif kind == _CLOSE and depth > _OUTSIDE:
            arcs += depth == _IN_ARC
            nodes += depth == _IN_NODE
            if depth == _IN_NODE:
                found.nodes[nodes] = arcs
            found.arcs[arcs] = tokens
            depth -= 1
            closed = depth == _OUTSIDE
        elif kind == _LINE_END and depth == _OUTSIDE:
            lines, closed = lines + 1, False
            found.lattices[lines] = nodes
        elif kind == _QUOTE and wants_word:
            found.starts[tokens] = position + 1
            found.ends[tokens] = position = _closing_quote(text, position)
            tokens += 1
            if text[position] == LF:
                break
        elif kind == _OTHER and depth == _IN_ARC and not wants_word:
            found.starts[tokens] = position
            while _KINDS[text[position + 1]] == _OTHER:
                position += 1
            found.ends[tokens] = position + 1
            tokens += 1
        elif kind != _BLANK and not (wants_word and text[position] == _UNICODE_PREFIX):
            break
        position += 1
    return position, lines
