"""Text processing from a cold cache, beside sacremoses and Moses's scripts.

Raw to tokens is normalising, tokenising and truecasing, and tokens to raw undoes the last two. Words are
those of the raw text. The peers keep no cache, so a part shows their speed; our cache gains from a longer
text.
"""

import shlex
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from phrasebeam.files import filter_file, read_blocks
from phrasebeam.text.pipeline import Pipeline
from phrasebeam.text.settings import TextSettings
from phrasebeam.text.truecase import train_truecaser

from ..data import count_words, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite

PEER_LINES = 10_000
IN, OUT = "raw to tokens", "tokens to raw"


def run(suite: Suite) -> Iterator[Row]:
    data, meter = suite.corpora()[-1], suite.meter
    lang, truecase = data.source_lang, meter.new_folder() / "truecase-model"
    truecase.write_bytes(train_truecaser(read_blocks(suite.work.tokens(data, "train")[0])))
    settings = TextSettings(lang, lang, truecase=truecase.read_bytes())
    part = suite.head(data.files("train")[0], PEER_LINES)
    whole = suite.work.large_europarl() if suite.full else data
    for name, path in (f"{data.name}, first lines", part), (whole.name, whole.files("train")[0]):
        raw, words = Input(path), count_words(path)
        there = meter.api(ours, "preprocess", settings, raw)
        tokens = Input(there.folder / "result")
        yield there.row(IN, name, words)
        yield meter.api(ours, "postprocess", settings, tokens).row(OUT, name, words)
        if path != part:
            yield meter.cli("text", "tokenize", "-l", lang, "-i", raw).row("tokenize", name, words)
            yield meter.cli("text", "detokenize", "-l", lang, "-i", tokens).row("detokenize", name, words)
            continue
        yield meter.call("sacremoses", sacremoses_in, lang, truecase, raw).row(IN, name, words)
        yield meter.call("sacremoses", sacremoses_out, lang, tokens).row(OUT, name, words)
        if tokenizer := suite.peers.get("tokenizer.perl"):
            for task, text, steps in (IN, raw, perl_in(lang, truecase)), (OUT, tokens, perl_out(lang)):
                pipe = " | ".join(
                    shlex.join(["perl", str(tokenizer.parents[1] / script), *options])
                    for script, *options in steps
                )
                yield meter.command(
                    "Moses's scripts", "bash", "-o", "pipefail", "-c", f'< "$0" {pipe}', text
                ).row(task, name, words)


def ours(step: str, settings: TextSettings, source: Path) -> Callable[[], None]:
    pipeline = Pipeline(settings)
    getattr(pipeline, step)(b".\n")
    return partial(filter_file, source, "result", getattr(pipeline, step))


def sacremoses_in(lang: str, truecase: Path, source: Path) -> Callable[[], list[str]]:
    import sacremoses

    normalize, tokenize = (
        sacremoses.MosesPunctNormalizer(lang).normalize,
        sacremoses.MosesTokenizer(lang).tokenize,
    )
    recase = partial(sacremoses.MosesTruecaser(str(truecase)).truecase, return_str=True, use_known=True)
    return lambda: [recase(tokenize(normalize(line), return_str=True)) for line in read_lines(source)]


def sacremoses_out(lang: str, source: Path) -> Callable[[], list[str]]:
    import sacremoses

    detruecase, detokenize = (
        sacremoses.MosesDetruecaser().detruecase,
        sacremoses.MosesDetokenizer(lang).detokenize,
    )
    return lambda: [detokenize(detruecase(line)) for line in read_lines(source)]


def perl_in(lang: str, truecase: Path) -> list[list[str]]:
    return [
        ["tokenizer/normalize-punctuation.perl", "-l", lang],
        ["tokenizer/tokenizer.perl", "-l", lang],
        ["recaser/truecase.perl", "--model", str(truecase)],
    ]


def perl_out(lang: str) -> list[list[str]]:
    return [["recaser/detruecase.perl"], ["tokenizer/detokenizer.perl", "-l", lang]]
