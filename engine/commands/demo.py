"""`phrasebeam demo`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from .progress import progress_bar

SHOWN = 10


def demo(
    model: Annotated[Path | None, Argument(metavar="[MODEL]", help="A folder to keep the model in.")] = None,
) -> None:
    """Train a small Spanish-English system, then translate and score unseen sentences."""
    from ..training.demo import demo as run_demo

    sources, translations, scores = run_demo(model, progress_bar)
    for source, translation in zip(sources[:SHOWN], translations, strict=False):
        print(f"es  {source}\nen  {translation}\n")
    print(f"On all {len(sources)} unseen sentences:", *scores.values(), sep="\n")
