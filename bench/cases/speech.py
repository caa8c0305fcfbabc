"""Recogniser-like input: a matched system against a plain one, the restorer, and the steps for spoken text.

The input is the test source in lower case, with no punctuation and with numbers as words. BLEU is cased,
against the references as they are.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import phrasebeam
from phrasebeam.files import block_of, read_block
from phrasebeam.text.marks import MARKS, NO_MARK, marked_words

from .. import jobs
from ..data import Dataset, count_words, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite, Trial
from ..translating import api_settings

CLASSES = {"comma": ",:", "full stop": ".!;", "question mark": "?"}


def run(suite: Suite) -> Iterator[Row]:
    data, work = suite.small, suite.work
    plain, matched = Trial.of(data, work.trained(data)), work.trained(data, "spoken", spoken="recognizer")
    texts = data.files("train")[0], data.files("dev")[0]
    restorer = work.kept(
        f"{data.key}-restorer", lambda model: phrasebeam.train_restorer(model, *texts, lang=data.source_lang)
    )
    heard = (
        suite.meter.cli("text", "spoken", "recognizer", "-l", data.source_lang, "-i", plain.source).folder
        / "stdout"
    )
    for name, model, source, settings in (
        ("written input", plain.model, plain.source, {}),
        ("system for written text", plain.model, heard, {}),
        ("the same, after a restorer", plain.model, heard, {"restore_before": restorer}),
        ("trained on spoken forms", matched, heard, {}),
    ):
        run = suite.meter.api(
            jobs.on_lines, "translate", model, Input(source), **api_settings(suite, **settings)
        )
        yield run.row("translate speech", data.name, count_words(source), name, **plain.quality(run.lines()))
    yield restoring(suite, data, restorer, plain.source)
    for step in ("spoken", "verbatim"), ("spoken", "recognizer"), ("digits",):
        run = suite.meter.cli("text", *step, "-l", data.source_lang, "-i", Input(texts[0]))
        yield run.row(" ".join(step), data.name, count_words(texts[0]))


def restoring(suite: Suite, data: Dataset, restorer: Path, written: Path) -> Row:
    bare = suite.meter.file_of(
        [line.lower() for line in read_lines(written)]
    )  # The restorer drops the marks itself.
    run = suite.meter.api(jobs.on_lines, "translate", restorer, Input(bare), **api_settings(suite))
    pairs = list(
        zip(words_and_classes(read_block(written)), words_and_classes(block_of(run.lines())), strict=True)
    )
    counts = Counter((true, guess) for (_, true), (_, guess) in pairs)
    facts = {
        "Right case": 100 * sum(true == guess for (true, _), (guess, _) in pairs) / len(pairs),
        "If all lower": 100 * sum(true == true.lower() for (true, _), _ in pairs) / len(pairs),
        "F1": f1(counts, set(CLASSES)),
    } | {f"F1, {name}": f1(counts, {name}) for name in CLASSES}
    return run.row("restore", data.name, count_words(written), **facts)


def words_and_classes(block: bytes) -> list[tuple[str, str]]:
    """Each word, and the class of the mark after it."""
    pairs = []
    for token in marked_words()(block).decode().split():
        if token not in MARKS:
            pairs.append((token, ""))
        elif token != NO_MARK:
            pairs[-1] = pairs[-1][0], next(name for name, marks in CLASSES.items() if token[-1] in marks)
    return pairs


def f1(counts: Counter[tuple[str, str]], classes: set[str]) -> float:
    wanted_or_given = sum(count for pair, count in counts.items() for name in pair if name in classes)
    return 200 * sum(counts[name, name] for name in classes) / max(wanted_or_given, 1)
