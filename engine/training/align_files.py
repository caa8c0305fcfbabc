"""Word alignment from files to a file."""

from collections.abc import Callable
from pathlib import Path

from ..files import open_output, require_apart
from ..formats.pharaoh import check_alignments, format_alignments, read_alignments
from ..ragged import Ragged
from .align import align
from .corpus import Corpus
from .symmetrize import Method, symmetrize


def align_files(
    source: str | Path,
    target: str | Path,
    output: str | Path | None,
    *,
    method: Method = "grow-diag-final-and",
    directions: tuple[str | Path, str | Path] | None = None,
    threads: int | None = None,
    progress: Callable[[float], None] | None = None,
) -> None:
    """Align two tokenised files, or only combine the forward and reverse alignments in `directions`."""
    require_apart([source, target, *(directions or ())], [output])
    with open_output(output) as stream:
        corpus = Corpus.read(source, target)
        if directions:
            forward, reverse = (_read_checked(path, corpus) for path in directions)
            alignments = symmetrize(forward, reverse, method)
        else:
            alignments = align(corpus, method=method, threads=threads, progress=progress)
        stream.writelines(format_alignments(alignments))


def _read_checked(path: str | Path, corpus: Corpus) -> Ragged:
    alignments = read_alignments(path)
    check_alignments(alignments, corpus.source, corpus.target, path)
    return alignments
