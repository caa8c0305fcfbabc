"""`phrasebeam import`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def import_(
    moses_ini: Annotated[Path, Argument(metavar="MOSES_INI", help="Names text tables and ARPA files.")],
    model: Annotated[Path, Argument(metavar="MODEL", help="The model folder to make.")],
    source_lang: Annotated[
        str | None, Option(help="Such as fr. Without languages, text must be tokens.")
    ] = None,
    target_lang: Annotated[str | None, Option(help="Such as en.")] = None,
    truecase_model: Annotated[
        Path | None, Option(help="Moses's truecase model of the source language.")
    ] = None,
    normalize: Annotated[bool, Option(help="Normalise the punctuation of raw text.")] = True,
) -> None:
    """Convert a Moses model into a model folder."""
    from ..model.moses import import_moses

    import_moses(
        moses_ini,
        model,
        source_lang=source_lang,
        target_lang=target_lang,
        truecase_model=truecase_model,
        normalize=normalize,
    )
