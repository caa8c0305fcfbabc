"""`phrasebeam rescore`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from .options import Device, ModelFolder, Output, Threads, Tokenized
from .progress import progress_bar


def rescore(
    model: ModelFolder,
    nbest: Annotated[
        str,
        Argument(metavar="NBEST", help="The first pass's lists, or Moses's.", show_default="standard input"),
    ] = "-",
    output: Output = None,
    best: Annotated[bool, Option("--best", help="Write only each sentence's best text.")] = False,
    lm: Annotated[Path | None, Option(help="An ARPA file or KenLM binary, as one more feature.")] = None,
    replace: Annotated[str | None, Option(metavar="NAME", help="The feature that --lm replaces.")] = None,
    weight: Annotated[
        float | None,
        Option(min=-1e6, max=1e6, help="The weight of --lm.", show_default="that of the replaced feature"),
    ] = None,
    tokenized: Tokenized = False,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Run a model's second pass on n-best lists in Moses's format."""
    from ..rescore import Addition, rescore_file

    if (lm is None) != (replace is None and weight is None):
        raise BadParameter("--lm needs --weight or --replace, and they need it")
    additions = [Addition("ExtraLM0", lm, replace, weight)] if lm else []
    with progress_bar("Rescoring", output is not None) as progress:
        rescore_file(
            model,
            nbest,
            output,
            additions=additions,
            best=best,
            tokenized=tokenized,
            device=device,
            threads=threads,
            progress=progress,
        )
