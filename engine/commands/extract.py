"""`phrasebeam extract`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .options import Output, Threads
from .progress import progress_bar


def extract(
    source: Annotated[Path, typer.Argument(help="Tokenised text, one sentence on each line.")],
    target: Annotated[Path, typer.Argument(help="Its tokenised translation, line by line.")],
    alignments: Annotated[Path, typer.Argument(help="Their word links, in Pharaoh format.")],
    output: Output = None,
    reordering_table: Annotated[
        Path | None, typer.Option(help="Also write the msd-bidirectional-fe scores, to this file.")
    ] = None,
    max_length: Annotated[int, typer.Option(min=1, help="The most words on either side of a pair.")] = 7,
    smoothing: Annotated[
        Literal["none", "good-turing", "kneser-ney"],
        typer.Option(help="Of the relative frequencies and the reordering scores."),
    ] = "kneser-ney",
    max_options: Annotated[
        int, typer.Option(min=0, help="How many translations a source phrase keeps; 0 is all.")
    ] = 50,
    max_singleton_length: Annotated[
        int | None,
        typer.Option(min=1, show_default="keep all", help="Drop pairs seen once whose source is longer."),
    ] = None,
    threads: Threads = None,
) -> None:
    """Extract and score the phrase pairs of an aligned corpus, and write a Moses phrase table."""
    from ..training.phrases.files import extract_files

    with progress_bar("Extracting", wanted=output is not None) as progress:
        extract_files(
            source,
            target,
            alignments,
            output,
            reordering_table,
            max_length=max_length,
            smoothing=smoothing,
            max_options=max_options or None,
            max_singleton_length=max_singleton_length,
            threads=threads,
            progress=progress,
        )
