"""`phrasebeam translate`."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from ..errors import InputError
from ..search.effort import DEFAULT_BEAM
from .options import Device, InputFormat, LogWeights, ModelFolder, Scheduler, Threads, Tokenized
from .progress import progress_bar


def translate(
    model: ModelFolder,
    more: Annotated[
        list[Path] | None, Argument(metavar="[INPUT]...", help="More inputs, as from -i *.fr.")
    ] = None,
    input: Annotated[
        list[Path] | None,
        Option("--input", "-i", help="Read this file or folder, not standard input; repeatable."),
    ] = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="PATH", help="Write this file, or this folder for several inputs."),
    ] = None,
    restart: Annotated[
        bool, Option("--restart", help="Start afresh, not from where an earlier run stopped.")
    ] = False,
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
    scheduler: Scheduler = None,
) -> None:
    """Translate text, one sentence a line."""
    sources = [*(input or []), *(more or [])]
    many = len(sources) > 1 or any(map(os.path.isdir, sources))
    if many and output in (None, "-"):
        raise InputError("several inputs or a folder need a folder for their translations; name it with -o")
    from ..translator import Translator

    translator = Translator(
        model,
        device=device,
        threads=threads,
        scheduler=scheduler,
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
    on_terminal = (not sources and sys.stdin.isatty()) or (output is None and sys.stdout.isatty())
    with progress_bar("Translating", not on_terminal) as progress:
        options: dict[str, Any] = {"nbest": nbest, "format": format, "restart": restart, "progress": progress}
        if sources and output and (many or output.endswith(("/", os.sep)) or os.path.isdir(output)):
            translator.translate_files(sources, output, **options)
        else:
            translator.translate_file(sources[0] if sources else None, output, **options)
