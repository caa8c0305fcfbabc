"""From the text of lattices in any format to what the search takes."""

from collections.abc import Callable

from ..formats.lattice_files import Format, LatticeBatch, parse_graphs
from ..formats.lattice_words import respelled
from ..formats.lattices import Lattices


def decoder_input(
    batch: LatticeBatch,
    format: Format,
    *,
    log_weights: bool = False,
    score_count: int | None = None,
    preprocess: Callable[[bytes], bytes] | None = None,
) -> Lattices:
    """`parse_lattices`, with the words passed through `preprocess`. Threads may call this at once.

    SLF comes straight from a recogniser, so it also gets the default cleaning.
    """
    graphs = parse_graphs(batch, format, log_weights=log_weights, score_count=score_count)
    if format == "slf":
        from .cleaning import Cleaning  # SciPy is slow to import

        return Cleaning(preprocess=preprocess)(graphs).lattices()
    return (respelled(graphs, preprocess) if preprocess else graphs).lattices()
