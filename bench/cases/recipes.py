"""Each shipped recipe from start to finish, with start-up, and with no stage reused."""

from collections.abc import Iterator

from phrasebeam.model.report import read_report

from ..data import SHARED, present
from ..rows import Row
from ..suite import Suite
from .train import stages

RECIPES = ("spelling", "talks", "parliament")


def run(suite: Suite) -> Iterator[Row]:
    for recipe in RECIPES:
        options = "--data", present(SHARED / "data"), "--threads", suite.threads, "--device", suite.device
        run = suite.meter.cli("train", "model", "--recipe", recipe, *options)
        yield run.row("recipe", recipe, None, **read_report(run.folder / "model")["test"])
        yield from stages(run, recipe)
