"""HTK's Standard Lattice Format."""

import re

import numpy as np

from ..errors import InputError
from ..strings import MISSING, StringTable
from .lattice_graphs import Graphs
from .lattice_weights import error_at
from .lattice_words import respelled, without_empty_spelling
from .lattices import EMPTY
from .slf_fields import Fields, holds_lattice
from .slf_nodes import Layout, layout_of
from .slf_scores import Scales, link_scores

_NO_WORD = "!NULL"
_LATEST = 1e30  # Beyond this a time counts as unknown, so that sums of times stay finite.
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")
_QUOTED = re.compile(rb"""(?m)^(['"])(.+)\1$""")


def parse_slf(text: bytes, scales: Scales) -> Graphs:
    """One lattice, with one score on each arc. A path's scores add up to the log of its probability."""
    fields = Fields(text)
    if holds_lattice(text):
        _check_header(fields)
    if not len(fields.nodes):
        return Graphs.without_arcs(1)
    vocabulary = StringTable.of(["", _NO_WORD])
    layout = layout_of(fields)
    at_starts = fields.by_pocketsphinx  # In HTK a node's time is when its word ends.
    node_words, words = (_words(fields, lines, vocabulary) for lines in (fields.nodes, fields.links))
    words = np.where(words == EMPTY, node_words[layout.sources if at_starts else layout.targets], words)
    with np.errstate(over="ignore", invalid="ignore"):
        scores = link_scores(fields, layout.sources, words != EMPTY, scales)
        times = fields.numbers("t", fields.nodes) * fields.setting("tscale", 1)
    times[np.abs(times) > _LATEST] = np.nan
    outer_words = (EMPTY, node_words[layout.end]) if at_starts else (node_words[layout.start], EMPTY)
    graphs = _framed(layout, times, np.append(words, outer_words).astype(np.int32), scores, vocabulary)
    if not graphs.reached()[-1]:
        raise fields.header_error("end", "no path leads from the start to the end; check start= and end=")
    graphs = respelled(graphs.trimmed(), lambda words: _unescaped(words, fields))
    return graphs.normalized()


def _check_header(fields: Fields) -> None:
    if (nested := fields.nodes[fields.find("L", fields.nodes) != MISSING]).size:
        raise InputError(
            "sub-lattices are not read; expand them first, with HBuild -x", line=int(nested[0]) + 1
        )
    for name, kind, lines in ("N", "nodes", fields.nodes), ("L", "links", fields.links):
        promised = fields.setting(name, np.nan)
        if np.isnan(promised):
            raise fields.header_error(name, "an SLF lattice starts with a header that gives N= and L=")
        if promised != len(lines):
            problem = f"the header promises {promised:.0f} {kind}, but {len(lines)} follow"
            raise fields.header_error(name, f"{problem}; if the file is cut short, make it again")
    if len(fields.links) and not len(fields.nodes):
        raise fields.header_error("N", "there are links but no nodes; define each node on an I= line")


def _words(fields: Fields, lines: np.ndarray, vocabulary: StringTable) -> np.ndarray:
    found, values = fields.find("W", lines), fields.values
    given = found != MISSING
    words = np.full(len(lines), EMPTY, np.int32)
    words[given] = vocabulary.add(values.text, values.starts[found[given]], values.ends[found[given]])
    words[words == vocabulary.number_of(_NO_WORD)] = EMPTY
    return words


def _framed(
    layout: Layout, times: np.ndarray, words: np.ndarray, scores: np.ndarray, vocabulary: StringTable
) -> Graphs:
    """Add an arc before the start and one after the end, for the last two of `words`."""
    numbers = np.argsort(layout.order) + 1
    last = len(numbers) + 1
    return Graphs(
        np.array([0, last + 1]),
        times[np.concatenate([[layout.start], layout.order, [layout.end]])],
        np.append(numbers[layout.sources], [0, numbers[layout.end]]),
        np.append(numbers[layout.targets], [numbers[layout.start], last]),
        words,
        np.append(scores, [0, 0])[:, None],
        vocabulary,
    ).in_order()


def _unescaped(words: bytes, fields: Fields) -> bytes:
    plain = _ESCAPE.sub(_byte, _QUOTED.sub(rb"\2", words))
    try:
        plain.decode()
    except UnicodeDecodeError as error:
        word = words.split(b"\n")[plain.count(b"\n", 0, error.start)]
        field = np.searchsorted(fields.values.ends, fields.values.text.tobytes().index(b"=" + word), "right")
        message = f"the escapes in {word.decode()} are not UTF-8; give the recogniser a UTF-8 dictionary"
        raise error_at(fields.values, int(field), message) from None
    return without_empty_spelling(plain)


def _byte(escape: re.Match[bytes]) -> bytes:
    return escape[1] if len(escape[1]) == 1 else bytes([int(escape[1], 8)]).replace(b"\n", b" ")
