"""`phrasebeam align`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from .text import Output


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
    threads: Annotated[int | None, typer.Option(min=1, show_default="all cores")] = None,
) -> None:
    """Align the words of a parallel corpus, and write the links in Pharaoh format."""
    from rich.console import Console
    from rich.progress import Progress

    from ..training.align_files import align_files

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("Aligning", total=1)
        align_files(
            source,
            target,
            output,
            method=symmetrize,
            directions=directions,
            threads=threads,
            progress=lambda share: bar.update(task, completed=share) if share < 1 else bar.stop(),
        )
