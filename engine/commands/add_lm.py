"""`phrasebeam add-lm`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .options import ListSize, ModelFolder, Over, Pretagged, Tagger, Tokenized


def add_lm(
    model: ModelFolder,
    text: Annotated[list[Path], Option(help="Text in the target language; repeatable.")],
    over: Over = None,
    order: Annotated[int | None, Option(help="The LM's order.", show_default="7 for tags, else 4")] = None,
    tagger: Tagger = None,
    pretagged: Pretagged = False,
    nbest: ListSize = None,
    tokenized: Tokenized = False,
) -> None:
    """Give a model's second pass one more back-off LM, over words, tags or both."""
    from ..training import second_pass

    second_pass.add_lm(
        model,
        text,
        over=over,
        order=order,
        tagger=tagger,
        pretagged=pretagged,
        nbest=nbest,
        tokenized=tokenized,
    )
