"""`phrasebeam tune`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from .options import Device, Metric, ModelFolder, MoreReferences, Seed, Threads, Tokenized
from .progress import progress_bar


def tune(
    model: ModelFolder,
    dev: Annotated[tuple[Path, Path], Option(metavar="SRC REF", help="Text to tune on, plain or NIST.")],
    ref: MoreReferences = None,
    optimizer: Annotated[Literal["mert"], Option(help="How to search for weights.")] = "mert",
    metric: Metric = "bleu",
    nbest: Annotated[int, Option(min=1, help="Translations of each sentence in each iteration.")] = 100,
    tokenized: Tokenized = False,
    seed: Seed = 0,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Give a model the weights that translate a dev set best."""
    from ..tuning import loop

    with progress_bar("Tuning") as progress:
        loop.tune(
            model,
            [*dev, *(ref or [])],
            metric=metric,
            nbest=nbest,
            tokenized=tokenized,
            seed=seed,
            device=device,
            threads=threads,
            progress=progress,
        )
