"""`phrasebeam tune`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from .options import (
    Device,
    InputFormat,
    LogWeights,
    Metric,
    ModelFolder,
    MoreReferences,
    Scheduler,
    Seed,
    Threads,
    Tokenized,
)
from .progress import progress_bar


def tune(
    model: ModelFolder,
    dev: Annotated[tuple[Path, Path], Option(metavar="SRC REF", help="Text to tune on, plain or NIST.")],
    ref: MoreReferences = None,
    passes: Annotated[Literal["first", "second", "all"], Option("--pass", help="Which to tune.")] = "all",
    optimizer: Annotated[
        Literal["mert", "condor"] | None,
        Option(help="How to search for weights.", show_default="mert; condor for the second pass"),
    ] = None,
    metric: Metric = None,
    nbest: Annotated[int, Option(min=1, help="The size of the first pass's lists in tuning.")] = 100,
    tokenized: Tokenized = False,
    input_format: InputFormat = "text",
    log_weights: LogWeights = False,
    seed: Seed = 0,
    device: Device = "auto",
    threads: Threads = None,
    scheduler: Scheduler = None,
) -> None:
    """Give a model the weights that translate a dev set best."""
    from ..tuning import loop

    with progress_bar("Tuning") as progress:
        loop.tune(
            model,
            [*dev, *(ref or [])],
            passes=passes,
            optimizer=optimizer,
            metric=metric,
            nbest=nbest,
            tokenized=tokenized,
            input_format=input_format,
            log_weights=log_weights,
            seed=seed,
            device=device,
            threads=threads,
            scheduler=scheduler,
            progress=progress,
        )
