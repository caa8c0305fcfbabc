"""`phrasebeam translate`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from ..search.effort import DEFAULT_BEAM
from .options import Device, Input, InputFormat, LogWeights, ModelFolder, Output, Threads, Tokenized
from .progress import progress_bar


def translate(
    model: ModelFolder,
    input: Input = None,
    output: Output = None,
    tokenized: Tokenized = False,
    input_format: InputFormat = "text",
    log_weights: LogWeights = False,
    beam: Annotated[
        int, Option(help="Hypotheses kept at each step. More is slower and surer.")
    ] = DEFAULT_BEAM,
    nbest: Annotated[
        int | None, Option(help="Write so many distinct translations, in Moses's format.")
    ] = None,
    format: Annotated[
        Literal["text", "jsonl"], Option(help="jsonl adds scores, phrases, alignment and unknown words.")
    ] = "text",
    markup: Annotated[
        Literal["exclusive", "inclusive"] | None,
        Option(help="Read Moses's XML tags. Their translations are forced, or compete with the model's."),
    ] = None,
    glossary: Annotated[
        Path | None, Option(metavar="FILE", help="Terms and the translations that they must get: TSV or CSV.")
    ] = None,
    rescore: Annotated[bool, Option(help="Run the model's second pass, if it has one.")] = True,
    restore_before: Annotated[
        Path | None, Option(metavar="RESTORER", help="Restore the input's case and punctuation.")
    ] = None,
    restore_after: Annotated[
        Path | None, Option(metavar="RESTORER", help="Restore the output's case and punctuation.")
    ] = None,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Translate text, one sentence a line."""
    from ..translator import Translator

    translator = Translator(
        model,
        device=device,
        threads=threads,
        beam=beam,
        tokenized=tokenized,
        input_format=input_format,
        log_weights=log_weights,
        rescore=rescore,
        restore_before=restore_before,
        restore_after=restore_after,
        markup=markup,
        glossary=glossary,
    )
    # A bar would run through lines that are typed or shown on the same terminal.
    on_terminal = (input is None and sys.stdin.isatty()) or (output is None and sys.stdout.isatty())
    with progress_bar("Translating", not on_terminal) as progress:
        translator.translate_file(input, output, nbest=nbest, format=format, progress=progress)
