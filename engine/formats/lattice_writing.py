"""Lattices as text: PLF, confusion networks, sentences and Graphviz drawings."""

import numpy as np

from ..errors import InputError
from ..ragged import Ragged
from ..strings import LF, join, lines_in, pick_lines, strings_of
from .columns import float_column, paste, probability_column
from .lattice_graphs import Graphs
from .lattices import EMPTY, EMPTY_SPELLING, Lattices


def format_plf(lattices: Lattices) -> bytes:
    """A line for each lattice, with probabilities as weights."""
    words = _word_column(lattices, {b"\\": b"\\\\", b"'": b"\\'"})
    numbers = paste([probability_column(lattices.scores), _number_column(lattices.jumps)], b" ")
    arcs = _wrapped(_rows(paste([words, numbers.replace(b" ", b",")], b"',")), b"('", b"),")
    nodes = _wrapped(arcs.grouped(lattices.words.offsets), b"(", b"),")
    return _wrapped(nodes.grouped(lattices.offsets), b"(", b")\n").values.tobytes()


def format_cn(networks: Lattices) -> bytes:
    """A line for each column, and a blank one after each network."""
    if (networks.jumps != 1).any():
        raise InputError("these lattices are not confusion networks; use `confusion_networks` first")
    arcs = _rows(paste([_word_column(networks, {}), probability_column(networks.scores)], b" "))
    columns = _wrapped(_wrapped(arcs, b"", b" ").grouped(networks.words.offsets), b"", b"\n")
    texts = columns.grouped(networks.offsets)
    # Moses would stop reading at a network without columns.
    nothing = strings_of([f"{EMPTY_SPELLING}{' 1' * networks.scores.shape[1]}\n"])
    texts = Ragged.concatenate([texts, nothing]).take(
        np.where(texts.lengths > 0, np.arange(texts.rows), texts.rows)
    )
    return _wrapped(texts, b"", b"\n").values.tobytes().replace(b" \n", b"\n")


def format_sentences(paths: Lattices) -> bytes:
    """The words of lattices that have one path each."""
    spoken = np.flatnonzero(paths.words.values != EMPTY)
    offsets = np.searchsorted(spoken, paths.words.offsets[paths.offsets])
    return join(paths.vocabulary.strings, Ragged(paths.words.values[spoken], offsets))


def format_dot(lattices: Lattices) -> bytes:
    """A Graphviz graph for each lattice. An arc shows its word and its probabilities."""
    graphs = Graphs.of(lattices)
    firsts = graphs.firsts[graphs.owners[graphs.sources]]
    ends = paste([_number_column(nodes - firsts) for nodes in (graphs.sources, graphs.targets)], b" -> ")
    words = _word_column(lattices, {b"\\": b"\\\\", b'"': b'\\"', b"&": b"&amp;"})
    rounded = np.exp(graphs.scores).round(3).astype(np.float32)
    labels = paste([words, *map(float_column, rounded.T)], b"\\n")
    arcs = _wrapped(_rows(paste([ends, labels], b' [label="')), b"  ", b'"]\n')
    opening = b"digraph {\n  rankdir=LR\n  node [shape=circle]\n  0\n"
    return _wrapped(arcs.grouped(graphs.leaving[graphs.offsets]), opening, b"}\n").values.tobytes()


def _word_column(lattices: Lattices, escapes: dict[bytes, bytes]) -> bytes:
    words = EMPTY_SPELLING.encode() + lattices.vocabulary.lines()
    for plain, escaped in escapes.items():
        words = words.replace(plain, escaped)
    return pick_lines(words, lattices.words.values)


def _number_column(numbers: np.ndarray) -> bytes:
    return b"%d\n" * len(numbers) % tuple(numbers.tolist())


def _rows(block: bytes) -> Ragged:
    """The bytes of each line, without its LF."""
    lines = lines_in(block)
    return Ragged.from_lengths(lines.values[lines.values != LF], lines.lengths - 1)


def _wrapped(rows: Ragged, before: bytes, after: bytes) -> Ragged:
    places = np.repeat(
        np.column_stack([rows.offsets[:-1], rows.offsets[1:]]), [len(before), len(after)], axis=1
    )
    added = np.tile(np.frombuffer(before + after, np.uint8), rows.rows)
    return Ragged.from_lengths(
        np.insert(rows.values, places.ravel(), added), rows.lengths + len(before + after)
    )
