"""The command line. Commands import what they need when they run, which keeps start-up short."""

import atexit
import gc
import logging
import os
import sys

import typer

from ..errors import InputError
from ..temporary import NO_ROOM
from . import corpus, cslm, lm, text
from .add_lm import add_lm
from .add_table import add_table
from .align import align
from .demo import demo
from .export import export
from .extract import extract
from .import_ import import_
from .info import info
from .lattice import lattice
from .rescore import rescore
from .restorer import train_restorer
from .score import score
from .train import recipes, stages, train
from .translate import translate
from .tune import tune

app = typer.Typer(
    help="Phrase-based statistical machine translation, rebuilt for batches and GPUs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(demo)
app.command()(train)
app.command()(recipes)
app.command()(stages)
app.command()(train_restorer)
app.command()(translate)
app.command()(tune)
app.command()(add_lm)
app.command()(rescore)
app.command("import")(import_)
app.command()(add_table)
app.command()(align)
app.command()(extract)
app.command()(score)
app.command()(lattice)
app.command()(export)
app.command()(info)
app.add_typer(corpus.app, name="corpus")
app.add_typer(lm.app, name="lm")
app.add_typer(cslm.app, name="cslm")
app.add_typer(text.app, name="text")


class _Stderr(logging.Handler):
    """Looks up `sys.stderr` at each message, because a progress bar replaces it while it shows."""

    def emit(self, record: logging.LogRecord) -> None:
        print(record.getMessage(), file=sys.stderr)


def _leave_quickly() -> None:
    """Skip the last garbage collection, unless Triton is there to report what is left as leaks."""
    if "triton" not in sys.modules:
        gc.freeze()


def main() -> None:
    run(app, "phrasebeam")


def run(program: typer.Typer, name: str) -> None:
    gc.set_threshold(100_000)  # Start-up makes many objects and little garbage.
    atexit.register(_leave_quickly)
    log = logging.getLogger("phrasebeam")
    log.setLevel(logging.INFO)
    log.addHandler(_Stderr())
    try:
        program(prog_name=name)
    except InputError as error:
        sys.exit(f"error: {error}")
    except MemoryError:
        sys.exit("error: out of memory; use fewer --threads, or less data")
    except OSError as error:
        place = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        remedy = "; make room there, and run the command again" if error.errno in NO_ROOM else ""
        sys.exit(f"error: {place}{error.strerror or error}{remedy}")
