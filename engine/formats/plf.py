"""PLF: a lattice on each line, as nested tuples of nodes and arcs. An arc is (word, weights..., jump)."""

import re

import numpy as np

from ..errors import InputError
from ..ragged import Ragged
from ..strings import StringTable, Tokens
from .decimals import parse_floats, spelling
from .lattice_graphs import Graphs
from .lattice_weights import error_at, read_weights
from .lattice_words import respelled, without_empty_spelling
from .lattices import Lattices
from .plf_scan import Scan, scan

# Python 2 prints the bytes of UTF-8, where Python 3 prints code points.
_ESCAPED_BYTES = r"x[c-f][0-9a-f](?:\\x[89ab][0-9a-f])+"
_ESCAPE = re.compile(rf"\\({_ESCAPED_BYTES}|x[0-9a-f]{{2}}|u(?![dD][89a-fA-F])[0-9a-fA-F]{{4}}|.)")
_ARC = "an arc is ('word', weight, jump)"


def parse_plf(block: bytes, log_weights: bool, score_count: int | None) -> Graphs:
    tokens, found = scan(block)
    firsts = found.arcs[:-1]
    weights = firsts[:, None] + np.arange(1, 1 + _score_count(found, score_count))
    vocabulary = StringTable.of([""])
    words = vocabulary.add(tokens.text, tokens.starts[firsts], tokens.ends[firsts])
    scores = read_weights(tokens, weights, log_weights, _ARC)
    jumps = _jumps(tokens, found)
    graphs = Graphs.of(Lattices(found.lattices, Ragged(words, found.nodes), jumps, scores, vocabulary))
    _refuse_dead_ends(graphs)
    return respelled(graphs.trimmed(), _unescaped)


def _score_count(found: Scan, wanted: int | None) -> int:
    counts = np.diff(found.arcs) - 2
    wanted = wanted or int(counts[:1].max(initial=1))
    if (faulty := np.flatnonzero(counts != wanted)).size:
        count = counts[faulty[0]]
        line = int(np.searchsorted(found.nodes[found.lattices], faulty[0], "right"))
        if count < 1:
            raise InputError(f"an arc is incomplete; {_ARC}", line=line)
        raise InputError(f"an arc has {count} weight(s); every arc must have {wanted}", line=line)
    return wanted


def _jumps(tokens: Tokens, found: Scan) -> np.ndarray:
    which = found.arcs[1:] - 1
    jumps = parse_floats(tokens, which)
    nodes_left = np.repeat(found.lattices[1:], np.diff(found.lattices)) - np.arange(found.lattices[-1])
    for faulty, problem in [
        (jumps != np.floor(jumps), f"is not a whole number; {_ARC}"),
        (jumps < 1, "would allow a cycle; order the nodes so that every arc jumps 1 or more"),
        (
            jumps > np.repeat(nodes_left, np.diff(found.nodes)),
            "goes past the end of the lattice; a jump counts nodes from the arc's own",
        ),
    ]:
        if faulty.any():
            token = which[faulty][0]
            raise error_at(tokens, token, f"the jump {spelling(tokens, token)} {problem}")
    return jumps.astype(np.int32)


def _refuse_dead_ends(graphs: Graphs) -> None:
    dead = graphs.reached() & (np.diff(graphs.leaving) == 0)
    dead[graphs.lasts] = False
    if dead.any():
        graph = int(graphs.owners[dead][0])
        node = dead.argmax() - graphs.offsets[graph]
        message = f"node {node} (counting from 0) is a dead end; give it an arc, or remove the arcs to it"
        raise InputError(message, line=graph + 1)


def _unescaped(words: bytes) -> bytes:
    return without_empty_spelling(_ESCAPE.sub(_character, words.decode()).encode())


def _character(escape: re.Match[str]) -> str:
    name = escape[1]
    if "\\x" in name:
        return bytes.fromhex(name[1:].replace("\\x", "")).decode(errors="replace")
    if len(name) > 1:
        return chr(int(name[1:], 16)).replace("\n", " ")
    return " " if name in "nrt" else name
