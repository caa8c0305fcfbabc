"""`phrasebeam translate`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..search.effort import DEFAULT_BEAM
from .progress import progress_bar
from .text import Input, Output


def translate(
    model: Annotated[Path, Argument(metavar="MODEL", help="A model folder.")],
    input: Input = None,
    output: Output = None,
    tokenized: Annotated[
        bool, Option("--tokenized", help="Skip all text processing, on both sides.")
    ] = False,
    beam: Annotated[
        int, Option(help="Hypotheses kept at each step. More is slower and surer.")
    ] = DEFAULT_BEAM,
    nbest: Annotated[
        int | None, Option(help="Write so many distinct translations, in Moses's format.")
    ] = None,
    device: Annotated[str, Option(help="auto, cpu or cuda. The output is the same.")] = "auto",
    threads: Annotated[int | None, Option(help="Cores to use.", show_default="all")] = None,
) -> None:
    """Translate text, one sentence a line."""
    from ..translator import Translator

    translator = Translator(model, device=device, threads=threads, beam=beam, tokenized=tokenized)
    # A bar would run through lines that are typed or shown on the same terminal.
    on_terminal = (input is None and sys.stdin.isatty()) or (output is None and sys.stdout.isatty())
    with progress_bar("Translating", not on_terminal) as progress:
        translator.translate_file(input, output, nbest=nbest, progress=progress)
