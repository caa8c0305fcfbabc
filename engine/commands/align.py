"""`phrasebeam align`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .options import Output, Threads
from .progress import progress_bar


def align(
    source: Annotated[Path, typer.Argument(help="Tokenised text, one sentence on each line.")],
    target: Annotated[Path, typer.Argument(help="Its tokenised translation, line by line.")],
    output: Output = None,
    symmetrize: Annotated[
        Literal["grow-diag-final-and", "intersection", "union", "forward", "reverse"],
        typer.Option(help="How to combine the two directions."),
    ] = "grow-diag-final-and",
    directions: Annotated[
        tuple[Path, Path] | None,
        typer.Option(metavar="FORWARD REVERSE", help="Combine these alignments, and train no model."),
    ] = None,
    threads: Threads = None,
) -> None:
    """Align the words of a parallel corpus, and write the links in Pharaoh format."""
    from ..training.align_files import align_files

    with progress_bar("Aligning", wanted=output is not None) as progress:
        align_files(
            source,
            target,
            output,
            method=symmetrize,
            directions=directions,
            threads=threads,
            progress=progress,
        )
