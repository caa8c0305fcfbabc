"""`phrasebeam lm`: n-gram language models."""

import json
import re
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from .options import Output
from .progress import progress_bar

app = typer.Typer(help="Train, mix and evaluate n-gram language models.", no_args_is_help=True)

Order = Annotated[int, Option(help="The length of the longest n-grams.")]
Prune = Annotated[
    str,
    Option(
        metavar="COUNTS",
        help="For each order, drop n-grams that occur this often or less, as in 0,0,1. The last repeats.",
    ),
]


@app.command()
def train(
    texts: Annotated[
        list[str] | None,
        Argument(metavar="TEXT...", help="Tokenised text, a sentence a line.", show_default="standard input"),
    ] = None,
    output: Output = None,
    order: Order = 4,
    prune: Prune = "0",
    vocabulary: Annotated[
        Path | None, Option(help="A file of words. The LM gets exactly these; all others count as <unk>.")
    ] = None,
) -> None:
    """Estimate an interpolated modified Kneser-Ney LM, and write it in ARPA format."""
    from ..training.lm.train import train_arpa

    thresholds = _thresholds(prune, texts or [])
    with progress_bar("Training the LM", bool(texts and output)):
        train_arpa(texts or "-", output, order=order, prune=thresholds, vocabulary=vocabulary)


@app.command()
def interpolate(
    lms: Annotated[
        list[str] | None, Argument(metavar="LM...", help="ARPA files. For a text, use --text.")
    ] = None,
    texts: Annotated[
        list[str] | None,
        Option("--text", metavar="FILE", help="Tokenised text to train an LM on; repeatable."),
    ] = None,
    output: Output = None,
    dev: Annotated[Path | None, Option(help="Tokenised text to fit the weights on.")] = None,
    weights: Annotated[
        str | None, Option(metavar="NUMBERS", help="Fixed weights, as in 0.7,0.3: the LMs', then the texts'.")
    ] = None,
    order: Annotated[int | None, Option(help="Of the LM of each --text.", show_default="4")] = None,
    prune: Prune = "0",
    vocabulary: Annotated[
        Path | None, Option(help="A file of words for the LM of each --text.", show_default="all words")
    ] = None,
    keep_unknown: Annotated[
        bool, Option("--keep-unknown", help="Leave <unk> the mass of many words: not for translating.")
    ] = False,
) -> None:
    """Mix LMs linearly into one back-off LM, and write it in ARPA format."""
    from ..training.lm.interpolate import interpolate_files

    lms, texts = lms or [], texts or []
    try:
        numbers = None if weights is None else [float(one) for one in weights.replace(",", " ").split()]
    except ValueError:
        raise typer.BadParameter(
            "give numbers joined by commas, as in 0.7,0.3", param_hint="--weights"
        ) from None
    with progress_bar("Mixing the LMs", bool(output)):
        mixture = interpolate_files(
            lms,
            output,
            texts=texts,
            dev=dev,
            weights=numbers,
            order=order,
            prune=_thresholds(prune, lms),
            vocabulary=vocabulary,
            keep_unknown=keep_unknown,
        )
    _print_report(mixture.report([*lms, *texts]), output)


@app.command()
def vocabulary(
    texts: Annotated[list[str], Argument(metavar="TEXT...", help="Tokenised text, a file for each corpus.")],
    dev: Annotated[Path, Option(help="Tokenised text of the kind that the LM is for.")],
    size: Annotated[int | None, Option(min=1, help="How many words to keep.", show_default="all")] = None,
    output: Output = None,
) -> None:
    """List the corpora's words that are likeliest in text like the dev text, and report unknown words."""
    from ..training.lm.vocabulary import select_vocabulary

    _print_report(select_vocabulary(texts, output, dev=dev, size=size).report(texts, size), output)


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


def _thresholds(prune: str, files: list[str]) -> list[int]:
    # lmplz takes `--prune 0 0 1`, whose later numbers would be file names here.
    stray_numbers = any(file.isdecimal() and not Path(file).exists() for file in files)
    if not re.fullmatch(r"[\s,]*(\d{1,18}\b[\s,]*)+", prune) or stray_numbers:
        raise typer.BadParameter("give whole numbers joined by commas, as in 0,0,1", param_hint="--prune")
    return [int(number) for number in re.findall(r"\d+", prune)]


def _print_report(report: str, output: Path | None) -> None:
    """On standard output, unless the result has gone there."""
    print(report, file=sys.stderr if str(output or "-") in ("-", "/dev/stdout") else sys.stdout)
