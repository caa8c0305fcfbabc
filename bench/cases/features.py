"""Markup, a glossary, JSON lines and the second pass, on raw text.

Markup forces one word of each sentence to be copied, and the glossary does the same for up to 1,000 words of
the input, so both lose BLEU. The second pass is a CSLM on 1,000-best lists; your own model's is used if it
has one.
"""

import json
from collections.abc import Iterator
from dataclasses import replace
from html import escape

from phrasebeam import load_model

from .. import jobs
from ..data import count_words, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite, Trial
from ..translating import api_settings, arguments, both_ways

TERMS = 1000


def run(suite: Suite) -> Iterator[Row]:
    for trial in suite.trials():
        lines = read_lines(trial.source)
        marked = replace(trial, source=suite.meter.file_of([*map(marked_up, lines)]))
        yield from both_ways(suite, "markup", marked, words=count_words(trial.source), markup="exclusive")
        yield from both_ways(suite, "glossary", trial, glossary=suite.meter.file_of(glossary_of(lines)))
        yield from details(suite, trial)
    trial = suite.own or Trial.of(suite.small, suite.work.with_cslm(suite.small))
    if load_model(trial.model).second_pass:
        yield from both_ways(suite, "second pass", suite.part(trial, 200), rescore=True)


def marked_up(line: str) -> str:
    words = escape(line, quote=False).split()
    longest = max(filter(str.isalpha, words), key=len, default=None)
    return " ".join(f'<n translation="{word}">{word}</n>' if word == longest else word for word in words)


def glossary_of(lines: list[str]) -> list[str]:
    words = sorted({word for line in lines for word in line.split() if word.isalpha() and word.islower()})
    return [f"{word}\t{word}" for word in words[:: len(words) // TERMS + 1]]


def details(suite: Suite, trial: Trial) -> Iterator[Row]:
    source, words = Input(trial.source), count_words(trial.source)
    run = suite.meter.cli(*arguments(suite, trial), "--format=jsonl", "-i", source)
    yield run.row(
        "jsonl", trial.name, words, **trial.quality([json.loads(line)["text"] for line in run.lines()])
    )
    run = suite.meter.api(jobs.on_lines, "details", trial.model, source, **api_settings(suite))
    yield run.row("jsonl", trial.name, words, **trial.quality([entry.text for entry in run.result]))
