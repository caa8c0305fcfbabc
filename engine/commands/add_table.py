"""`phrasebeam add-table`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from .options import ModelFolder


def add_table(
    model: ModelFolder,
    table: Annotated[Path, Argument(metavar="TABLE", help="Another model folder, or a text phrase table.")],
    new: Annotated[Path, Argument(metavar="NEW", help="The model folder to make.")],
    backoff: Annotated[
        int, Option(min=0, metavar="N", help="Use it only for phrases of up to N words that MODEL lacks.")
    ] = 0,
) -> None:
    """Make a model with one more phrase table."""
    from ..model.add_table import add_table

    add_table(model, table, new, backoff=backoff)
