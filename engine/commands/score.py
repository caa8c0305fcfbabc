"""`phrasebeam score`"""

import json
from pathlib import Path
from typing import Annotated

import typer


def score(
    references: Annotated[
        list[Path], typer.Argument(help="Reference translations: plain text, or NIST SGML or XML.")
    ],
    systems: Annotated[
        list[Path] | None,
        typer.Option(
            "--input",
            "-i",
            help="Translations to score. Repeat it to compare systems with the first.",
            show_default="standard input",
        ),
    ] = None,
    metrics: Annotated[
        str, typer.Option(help="Any of bleu,chrf,ter,nist,wer,per,cer,accuracy.")
    ] = "bleu,chrf",
    lowercase: Annotated[
        bool | None,
        typer.Option("--lowercase/--cased", help="Ignore case, or not.", show_default="only TER does"),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the bootstrap that compares systems.")] = 12345,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score translations against references."""
    from ..tuning.scoring import score_files

    results = score_files(systems or "-", references, metrics, lowercase, seed)
    if as_json:
        rows = [
            {"system": system, **{key: one._asdict() for key, one in scores.items()}}
            for system, scores in results
        ]
        print(json.dumps(rows, indent=2))
        return
    for system, scores in results:
        if len(results) > 1:
            print(system)
        print(*scores.values(), sep="\n")
