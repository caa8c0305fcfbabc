"""`phrasebeam corpus`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from .options import Threads

app = Typer(help="Work on parallel text.", no_args_is_help=True)


@app.command()
def prepare(
    corpus: Annotated[tuple[Path, Path], Argument(metavar="SRC TRG", help="Raw text, line by line.")],
    output: Annotated[
        tuple[Path, Path], Option("--output", "-o", metavar="SRC TRG", help="The files to write.")
    ],
    source_lang: Annotated[str, Option(help="Such as fr.")],
    target_lang: Annotated[str, Option(help="Such as en.")],
    threads: Threads = None,
) -> None:
    """Tokenise, truecase and clean a corpus, as `train` does."""
    from ..training.prepare import prepare_files

    prepare_files(corpus, output, source_lang=source_lang, target_lang=target_lang, threads=threads)
