"""`phrasebeam train`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from ..text.settings import Spoken, SpokenSide
from .options import Device, Metric, MoreReferences, Seed, Threads, Tokenized
from .progress import progress_bar


def train(
    model: Annotated[Path, Argument(metavar="MODEL", help="The model folder to make.")],
    corpus: Annotated[tuple[Path, Path], Option(metavar="SRC TRG", help="Parallel text, line by line.")],
    dev: Annotated[
        tuple[Path, Path] | None,
        Option(metavar="SRC REF", help="Text to tune on.", show_default="held-out pairs"),
    ] = None,
    ref: MoreReferences = None,
    source_lang: Annotated[str | None, Option(help="Such as fr.")] = None,
    target_lang: Annotated[str | None, Option(help="Such as en.")] = None,
    monolingual: Annotated[list[Path] | None, Option(help="More target text for the LM; repeatable.")] = None,
    tokenized: Tokenized = False,
    alignments: Annotated[Path | None, Option(help="Your own word links for the tokenised corpus.")] = None,
    spoken: Annotated[Spoken | None, Option(help="Train on this spoken form of the text.")] = None,
    spoken_side: Annotated[SpokenSide, Option(help="Which sides get the spoken form.")] = "source",
    digits: Annotated[
        bool, Option("--digits", help="Turn spelled numbers in the output into digits.")
    ] = False,
    lm_order: Annotated[int, Option(help="The LM's order.")] = 4,
    rescore_order: Annotated[
        int | None, Option(help="Rescore n-best lists with an LM of this order, in a second pass.")
    ] = None,
    cslm: Annotated[bool, Option("--cslm", help="Rescore them with a continuous-space LM.")] = False,
    metric: Metric = "bleu",
    seed: Seed = 0,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Train and tune a system on parallel text. A run that was killed goes on where it was."""
    from ..training import system

    if ref and not dev:
        raise BadParameter("--ref adds to a dev set; give --dev too")
    system.train(
        model,
        corpus,
        [*dev, *(ref or [])] if dev else None,
        source_lang=source_lang,
        target_lang=target_lang,
        monolingual=monolingual or [],
        tokenized=tokenized,
        alignments=alignments,
        spoken=spoken,
        spoken_side=spoken_side,
        digits=digits,
        lm_order=lm_order,
        rescore_order=rescore_order,
        cslm=cslm,
        metric=metric,
        seed=seed,
        device=device,
        threads=threads,
        progress=progress_bar,
    )
