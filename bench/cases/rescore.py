"""Perplexity, test BLEU and speed of a 3-gram, a 4-gram and a CSLM.

Perplexity is that of the system's last LM on the references, with unknown words. Each p is from a paired
bootstrap against the 4-gram. A full run adds Europarl, and larger CSLMs of order 7.
"""

from collections.abc import Iterator
from pathlib import Path

from phrasebeam.model.report import read_report
from phrasebeam.training.cslm.settings import CslmSettings
from phrasebeam.training.lm.perplexity import file_perplexity
from phrasebeam.training.second_pass import cslm_stage, model_perplexities
from phrasebeam.tuning.scoring import compare

from .. import jobs
from ..data import EUROPARL, Dataset, count_words, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite
from ..translating import api_settings
from ..work import in_page_cache


def run(suite: Suite) -> Iterator[Row]:
    for data in suite.corpora(slow=True):
        (source, reference), models = data.files("test"), systems(suite, data)
        settings = api_settings(suite, rescore=True)
        runs = [
            suite.meter.api(jobs.on_lines, "translate", in_page_cache(model), Input(source), **settings)
            for model in models.values()
        ]
        scores = compare([run.lines() for run in runs], read_lines(reference), "bleu")
        for (name, model), run, score in zip(models.items(), runs, scores, strict=True):
            facts = lm_facts(model, reference) | {"BLEU": score["bleu"].score, "p": score["bleu"].p_value}
            yield run.row("translate by LM", data.name, count_words(source), name, **facts)


def systems(suite: Suite, data: Dataset) -> dict[str, Path]:
    work = suite.work
    models = {
        "4-gram": work.trained(data),
        "3-gram": work.trained(data, "3-gram", lm_order=3),
        "3-gram, then 4-gram": work.trained(data, "3-then-4-gram", lm_order=3, rescore_order=4),
        "4-gram, then CSLM": work.with_cslm(data),
    }
    if suite.full:
        larger = CslmSettings(order=7, projections=(128,) if data == EUROPARL else (128, 64))
        models["4-gram, then CSLM of order 7"] = work.with_cslm(data, "cslm-7", larger)
    return models


def lm_facts(model: Path, text: Path) -> dict[str, float]:
    if cslm := read_report(model).get(cslm_stage(None)):
        return {"Perplexity": model_perplexities(model, text).mixture, "CPU s to train": cslm["cpu_seconds"]}
    return {"Perplexity": [*file_perplexity(model, text).values()][-1].with_unknown}
