"""Training, mixing and scoring with 4-gram LMs, beside lmplz and KenLM.

An LM is ready to decode with after lmplz and build_binary, or after `train_lm`. The two halves of the text
give the LMs to mix, and the first one's scores the second half. Reading that LM counts as start-up or not at
all.
"""

from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

from phrasebeam.files import read_blocks
from phrasebeam.formats.arpa import read_arpa
from phrasebeam.model.ngram_build import build_lm
from phrasebeam.training.lm.interpolate import interpolate_files
from phrasebeam.training.lm.perplexity import perplexity
from phrasebeam.training.lm.train import train_arpa, train_lm

from ..data import Dataset, count_words, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite

TINY_LINES = 20


def run(suite: Suite) -> Iterator[Row]:
    for data in suite.corpora():
        text = suite.work.tokens(data, "train")[1]
        yield from training(suite, data, text)
        lines = read_lines(text)
        halves = [suite.meter.file_of(half) for half in (lines[: len(lines) // 2], lines[len(lines) // 2 :])]
        lms = [Input(arpa_of(half), tiny=arpa_of(suite.head(half, TINY_LINES))) for half in halves]
        yield from scoring(suite, data, lms[0].path, halves[1])
        if data in suite.corpora(slow=True):
            yield from mixing(suite, data, lms, count_words(text))


def arpa_of(text: Path) -> Path:
    train_arpa(text, text.with_suffix(".arpa"))
    return text.with_suffix(".arpa")


def training(suite: Suite, data: Dataset, path: Path) -> Iterator[Row]:
    text, words, meter = Input(path, TINY_LINES), count_words(path), suite.meter
    yield meter.cli("lm", "train", text, "-o", "lm.arpa").row("LM to ARPA", data.name, words)
    run = meter.api(count_ngrams, text)
    yield run.row("LM, ready to decode", data.name, words, **{"N-grams": run.result})
    if lmplz := suite.peers.get("lmplz"):
        options = "-o", 4, "-S", "1G", "-T", "./", "--discount_fallback", "--text", text, "--arpa", "lm.arpa"
        run = meter.command("lmplz", lmplz, *options)
        yield run.row("LM to ARPA", data.name, words)
        if build_binary := suite.peers.get("build_binary"):
            arpa = Input(run.folder / "lm.arpa", tiny=arpa_of(suite.head(path, TINY_LINES)))
            both = run.cost.then(meter.command("build_binary", build_binary, arpa, "lm.binary").cost)
            yield Row("LM, ready to decode", data.name, "lmplz, build_binary", words=words, cost=both)


def count_ngrams(text: Path) -> int:
    return int(sum(train_lm(read_blocks(text)).counts))


def scoring(suite: Suite, data: Dataset, arpa: Path, path: Path) -> Iterator[Row]:
    text, words = Input(path), count_words(path)
    run = suite.meter.cli("lm", "perplexity", arpa, text)
    yield run.row("perplexity", data.name, words)
    runs = [suite.meter.api(our_perplexity, arpa, text)]
    if find_spec("kenlm"):
        runs.append(suite.meter.call("KenLM", kenlm_perplexity, arpa, text))
    yield from (run.row("perplexity", data.name, words, Perplexity=run.result) for run in runs)


def our_perplexity(arpa: Path, text: Path) -> Callable[[], float]:
    lm = build_lm(read_arpa(arpa))
    return lambda: perplexity(lm, read_blocks(text)).with_unknown


def kenlm_perplexity(arpa: Path, text: Path) -> Callable[[], float]:
    import kenlm

    lm, lines = kenlm.Model(str(arpa)), [line for line in read_lines(text) if line]
    tokens = count_words(text) + len(lines)
    return lambda: 10 ** (-sum(map(lm.score, lines)) / tokens)


def mixing(suite: Suite, data: Dataset, lms: list[Input], words: int) -> Iterator[Row]:
    dev = suite.work.tokens(data, "dev")[1]
    yield suite.meter.cli("lm", "interpolate", *lms, "--dev", dev, "-o", "mixed.arpa").row(
        "mix LMs", data.name, words
    )
    run = suite.meter.api(mixed_perplexity, lms, dev)
    yield run.row("mix LMs", data.name, words, Perplexity=run.result)


def mixed_perplexity(lms: list[Path], dev: Path) -> float:
    return interpolate_files(lms, "mixed.arpa", dev=dev).perplexities.merged
