"""`phrasebeam lm`: n-gram language models."""

import json
import re
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .options import Output
from .progress import progress_bar

app = typer.Typer(help="Train and evaluate n-gram language models.", no_args_is_help=True)


@app.command()
def train(
    texts: Annotated[
        list[str] | None,
        Argument(metavar="TEXT...", help="Tokenised text, a sentence a line.", show_default="standard input"),
    ] = None,
    output: Output = None,
    order: Annotated[int, Option(help="The length of the longest n-grams.")] = 4,
    prune: Annotated[
        str,
        Option(
            metavar="COUNTS",
            help="For each order, drop n-grams that occur this often or less, as in 0,0,1. The last repeats.",
        ),
    ] = "0",
    vocabulary: Annotated[
        Path | None, Option(help="A file of words. The LM gets exactly these; all others count as <unk>.")
    ] = None,
) -> None:
    """Estimate an interpolated modified Kneser-Ney LM, and write it in ARPA format."""
    from ..training.lm.train import train_arpa

    # lmplz takes `--prune 0 0 1`, whose later numbers would be file names here.
    stray_numbers = any(text.isdecimal() and not Path(text).exists() for text in texts or ())
    if not re.fullmatch(r"[\s,]*(\d{1,18}\b[\s,]*)+", prune) or stray_numbers:
        raise typer.BadParameter("give whole numbers joined by commas, as in 0,0,1", param_hint="--prune")
    thresholds = [int(number) for number in re.findall(r"\d+", prune)]
    with progress_bar("Training the LM", bool(texts and output)):
        train_arpa(texts or "-", output, order=order, prune=thresholds, vocabulary=vocabulary)


@app.command()
def perplexity(
    lm: Annotated[Path, Argument(metavar="LM", help="An ARPA file or a model folder.")],
    text: Annotated[
        str,
        Argument(
            metavar="TEXT",
            help="Tokenised text; for a model that translates raw text, raw text in its target language.",
            show_default="standard input",
        ),
    ] = "-",
    tokenized: Annotated[bool, Option("--tokenized", help="Skip the model's text processing.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Measure how well an LM predicts a text."""
    from ..training.lm.perplexity import file_perplexity

    results = file_perplexity(lm, text, tokenized=tokenized)
    if as_json:
        print(json.dumps([{"lm": name, **result._asdict()} for name, result in results.items()], indent=2))
        return
    for name, result in results.items():
        print(f"{name}\n{result}" if len(results) > 1 else result)
