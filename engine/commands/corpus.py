"""`phrasebeam corpus`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from .options import Threads, Tokenized
from .progress import progress_bar

app = Typer(help="Work on parallel text.", no_args_is_help=True)

Corpus = Annotated[tuple[Path, Path], Argument(metavar="SRC TRG", help="Raw text, line by line.")]
Outputs = Annotated[
    tuple[Path, Path], Option("--output", "-o", metavar="SRC TRG", help="The files to write.")
]


@app.command()
def prepare(
    corpus: Corpus,
    output: Outputs,
    source_lang: Annotated[str, Option(help="Such as fr.")],
    target_lang: Annotated[str, Option(help="Such as en.")],
    threads: Threads = None,
) -> None:
    """Tokenise, truecase and clean a corpus, as `train` does."""
    from ..training.prepare import prepare_files

    prepare_files(corpus, output, source_lang=source_lang, target_lang=target_lang, threads=threads)


@app.command("filter")
def filter_(
    corpus: Corpus,
    output: Outputs,
    source_lang: Annotated[str | None, Option(help="Such as fr.")] = None,
    target_lang: Annotated[str | None, Option(help="Such as en.")] = None,
    in_domain_source: Annotated[
        Path | None, Option(help="Source text of the kind that you will translate.")
    ] = None,
    in_domain_target: Annotated[Path | None, Option(help="Target text of that kind.")] = None,
    keep: Annotated[
        float | None, Option(metavar="SHARE", help="Keep the best pairs, as in 0.8 for 80% of the corpus.")
    ] = None,
    max_cost: Annotated[
        float | None, Option(help="The limit on the lexical cost; lower is stricter.", show_default="0")
    ] = None,
    max_difference: Annotated[
        float | None, Option(help="The limit on the cross-entropy difference, likewise.", show_default="0")
    ] = None,
    scores: Annotated[Path | None, Option(help="Also write every pair's scores to this file.")] = None,
    tokenized: Tokenized = False,
    threads: Threads = None,
) -> None:
    """Leave out misaligned pairs and, given in-domain text, those that are unlike it."""
    from ..training.select.files import filter_files

    with progress_bar("Filtering"):
        filter_files(
            corpus,
            output,
            source_lang=source_lang,
            target_lang=target_lang,
            tokenized=tokenized,
            in_domain_source=in_domain_source,
            in_domain_target=in_domain_target,
            keep=keep,
            max_cost=max_cost,
            max_difference=max_difference,
            scores=scores,
            threads=threads,
        )
