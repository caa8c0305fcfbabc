"""Importing moses/europarl, exporting it, and loading it."""

from collections.abc import Iterator
from pathlib import Path

import phrasebeam

from ..data import SHARED, present
from ..meter import Input
from ..rows import Row
from ..suite import Suite

NAME = "moses/europarl"


def run(suite: Suite) -> Iterator[Row]:
    ini = Input(present(SHARED / NAME / "moses.ini"), tiny=SHARED / "moses/tiny-lattice/moses.ini")
    model = Input(suite.work.moses_europarl(), tiny=suite.work.imported("tiny-lattice"))
    yield suite.meter.cli("import", ini, "model").row("import", NAME, None)
    yield suite.meter.api(import_moses, ini).row("import", NAME, None)
    yield suite.meter.cli("export", model, "exported").row("export", NAME, None)
    loading = suite.meter.api(load, model)
    yield loading.row("load", NAME, None, **loading.result, Milliseconds=1000 * loading.cost.seconds)


def import_moses(ini: Path) -> None:
    phrasebeam.import_moses(ini, "model")


def load(folder: Path) -> dict[str, int]:
    model = phrasebeam.load_model(folder)
    return {"Phrase pairs": len(model.table.scores), "N-grams": int(sum(sum(lm.counts) for lm in model.lms))}
