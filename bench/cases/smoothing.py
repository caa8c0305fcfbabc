"""Dev BLEU by phrase smoothing. Each system is tuned from the default one's weights."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import phrasebeam
from phrasebeam.model.report import read_report

from ..data import Dataset
from ..retabling import save_retabled
from ..rows import Row
from ..suite import Suite


def run(suite: Suite) -> Iterator[Row]:
    for data in suite.corpora():
        default = suite.work.trained(data)
        systems = {
            method: suite.work.kept(f"{data.key}-smoothing-{method}", partial(tuned, default, data, method))
            for method in ("none", "good-turing")
        }
        for method, model in (systems | {"kneser-ney": default}).items():
            yield Row(
                "smoothing",
                data.name,
                setting=method,
                facts={"Dev BLEU": read_report(model)["tune"]["score"]},
            )


def tuned(default: Path, data: Dataset, method: str, model: Path) -> None:
    save_retabled(default, data, model, smoothing=method)
    phrasebeam.tune(model, data.files("dev"))
