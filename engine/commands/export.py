"""`phrasebeam export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument


def export(
    model: Annotated[Path, Argument(metavar="MODEL", help="A model folder.")],
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to make.")],
) -> None:
    """Write a model as a moses.ini, text tables and ARPA files."""
    from ..model.export import export_moses

    export_moses(model, folder)
