"""Words a second on one core with a filtered table, with a whole trained one, and with that unpruned.

    python bench/whole_table.py SHARED

The filtered model, moses/europarl, suits only the test set. The others, from the same corpus, get its
weights, and also translate text from `more`, which never repeats. Every run starts with no options cached.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from phrasebeam import Translator, import_moses
from phrasebeam.files import lines_of, read_block, read_blocks
from phrasebeam.model.assemble import assemble_model
from phrasebeam.model.folder import save_model
from phrasebeam.text.settings import TextSettings
from phrasebeam.training.align import align
from phrasebeam.training.corpus import read_parallel, spell_out
from phrasebeam.training.lm.train import train_lm
from phrasebeam.training.phrases.extract import extract_phrases
from phrasebeam.training.prepare import prepare


def rate(model: Path, lines: list[str], runs: int) -> str:
    """Source words, as spaces part them, for each CPU second."""
    times = []
    for _ in range(runs):
        translator, started = Translator(model, device="cpu", threads=1), time.process_time()
        translator.translate(lines)
        times.append(time.process_time() - started)
    return f"{sum(len(line.split()) for line in lines) / statistics.median(times):,.0f}"


def main(shared: Path, scratch: Path) -> None:
    moses, data = shared / "moses/europarl", shared / "data/europarl-fr-en"
    languages = {"source_lang": "fr", "target_lang": "en", "truecase_model": moses / "truecase-model.fr"}
    filtered = import_moses(moses / "moses.ini", scratch / "filtered", **languages)
    test, more = (
        lines_of(read_block(data / "test.fr")),
        lines_of(next(read_blocks(data / "more.fr.xz", 3 << 20))),
    )
    prepared = prepare(*read_parallel(data / "train.fr.xz", data / "train.en.xz"), TextSettings("fr", "en"))
    corpus = prepared.corpus.take(prepared.kept)
    links, lm = align(corpus), train_lm(spell_out(corpus.words, corpus.target))
    for name, limit in ("whole", 50), ("unpruned", None):
        parts = corpus.words, extract_phrases(corpus, links, max_options=limit), [lm]
        save_model(
            assemble_model(*parts, filtered.features, filtered.weights, text=prepared.text), scratch / name
        )
        del parts
    for name in "filtered", "whole", "unpruned":
        long = "" if name == "filtered" else f"; {len(more):,} lines of more: {rate(scratch / name, more, 1)}"
        print(f"{name:9} test: {rate(scratch / name, test, 3)}{long}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
