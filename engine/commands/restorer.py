"""`phrasebeam train-restorer`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import Device, Seed, Threads
from .progress import progress_bar


def train_restorer(
    model: Annotated[Path, Argument(metavar="MODEL", help="The model folder to make.")],
    texts: Annotated[list[Path], Argument(metavar="TEXT...", help="Text with case and punctuation.")],
    lang: Annotated[str, Option("--lang", "-l", help="The text's language, such as en.")],
    dev: Annotated[Path | None, Option(help="Text to tune on.", show_default="held-out lines")] = None,
    lm_order: Annotated[int, Option(help="The LM's order.")] = 5,
    seed: Seed = 0,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Train and tune a model that restores case and punctuation. `translate` runs it."""
    from ..training import restorer

    restorer.train_restorer(
        model,
        texts,
        dev,
        lang=lang,
        lm_order=lm_order,
        seed=seed,
        device=device,
        threads=threads,
        progress=progress_bar,
    )
