"""`phrasebeam info`."""

from pathlib import Path
from typing import Annotated

from typer import Argument


def info(model: Annotated[Path, Argument(metavar="MODEL", help="A model folder.")]) -> None:
    """Show a model's languages, sizes, settings and weights."""
    from ..model.describe import describe_model

    print(describe_model(model))
