"""`phrasebeam cslm`: continuous-space language models."""

import json
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..training.cslm.settings import CslmSettings
from .options import Device, ListSize, ModelFolder, Over, Pretagged, Seed, Tagger, Threads, Tokenized
from .progress import progress_bar

app = typer.Typer(help="Train and evaluate continuous-space language models.", no_args_is_help=True)

_DEFAULT = CslmSettings()


@app.command()
def train(
    model: ModelFolder,
    text: Annotated[list[Path], Option(help="Text in the target language; repeatable.")],
    dev: Annotated[Path, Option(help="More of it, to stop early by and to weigh the mixture on.")],
    share: Annotated[
        list[float] | None,
        Option(help="How much of a --text each epoch draws; one for each.", show_default="1"),
    ] = None,
    order: Annotated[int, Option(help="The networks see one word fewer.")] = _DEFAULT.order,
    projection: Annotated[
        list[int] | None,
        Option(
            help="A network's projection size; repeat it for a mixture.",
            show_default=str(*_DEFAULT.projections[:1]),
        ),
    ] = None,
    hidden: Annotated[int, Option(help="Units in the hidden layer.")] = _DEFAULT.hidden,
    short_list: Annotated[int, Option(help="How many words the networks predict.")] = _DEFAULT.short_list,
    epochs: Annotated[int, Option(help="The most epochs for each network.")] = _DEFAULT.epochs,
    examples: Annotated[int, Option(help="The most examples for each network.")] = _DEFAULT.examples,
    minutes: Annotated[float | None, Option(help="The most time for all networks together.")] = None,
    learning_rate: Annotated[float, Option(help="Lower it if training diverges.")] = _DEFAULT.learning_rate,
    lm: Annotated[Path | None, Option(help="An ARPA file, as the second pass's own back-off LM.")] = None,
    lm_order: Annotated[int | None, Option(help="Or train such an LM on the text, with this order.")] = None,
    replace: Annotated[
        bool, Option("--replace", help="New LMs replace the back-off LM, not join it.")
    ] = False,
    over: Over = None,
    tagger: Tagger = None,
    pretagged: Pretagged = False,
    nbest: ListSize = None,
    tokenized: Tokenized = False,
    seed: Seed = 0,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Give a model a second pass with a CSLM. A run that was killed goes on where it was."""
    from ..training.second_pass import add_cslm

    settings = CslmSettings(
        order=order,
        projections=tuple(projection or _DEFAULT.projections),
        hidden=hidden,
        short_list=short_list,
        epochs=epochs,
        examples=examples,
        minutes=minutes,
        learning_rate=learning_rate,
    )
    add_cslm(
        model,
        text,
        dev,
        settings,
        over=over,
        tagger=tagger,
        pretagged=pretagged,
        shares=share or (),
        lm=lm,
        lm_order=lm_order,
        replacing=replace,
        nbest=nbest,
        tokenized=tokenized,
        seed=seed,
        device=device,
        threads=threads,
        progress=progress_bar,
    )


@app.command()
def perplexity(
    model: ModelFolder,
    text: Annotated[
        str, Argument(metavar="TEXT", help="Text in the target language.", show_default="standard input")
    ] = "-",
    over: Over = None,
    tokenized: Tokenized = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    device: Device = "auto",
    threads: Threads = None,
) -> None:
    """Measure how well a model's CSLM, and its parts, predict a text."""
    from ..training.second_pass import model_perplexities

    result = model_perplexities(model, text, over=over, tokenized=tokenized, device=device, threads=threads)
    print(json.dumps(result._asdict(), indent=2) if as_json else result)
