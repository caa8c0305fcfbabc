"""The speed of the pieces of tuning, on real n-best lists.

    python bench/score.py MODEL SOURCE REFERENCE [--rounds 5] [--nbest 200]

It tunes for BLEU from the model's weights, then measures the last round's lists by each metric, beside
sacreBLEU on one entry a sentence. Times are CPU seconds, with kernels compiled beforehand.
"""

import argparse
import platform
import time
from collections.abc import Callable
from typing import Any

import sacrebleu

from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.search.lists import NBest
from phrasebeam.translator import Translator
from phrasebeam.tuning.mert import mert
from phrasebeam.tuning.objective import METRICS, Objective
from phrasebeam.tuning.pool import Pool

PEERS = {"bleu": sacrebleu.BLEU, "chrf": sacrebleu.CHRF, "ter": sacrebleu.TER}


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    started = time.process_time()
    return function(*arguments), time.process_time() - started


def tune(translator: Translator, sources: list[str], references: list[str], rounds: int, size: int) -> NBest:
    small = Pool(Objective(references[:5]))
    small.add(translator.nbest(sources[:5], size))
    mert(small, translator.model.weights)

    pool, weights = Pool(Objective(references)), translator.model.weights
    print(f"{'BLEU':>6}{'pool':>12}{'decode':>8}{'merge':>8}{'MERT':>8}")
    for _ in range(rounds):
        lists, decoding = timed(translator.with_weights(weights).nbest, sources, size)
        bleu = pool.objective.score(pool.objective.statistics(block_of(first_entries(lists))))
        _, merging = timed(pool.add, lists)
        weights, optimising = timed(mert, pool, weights)
        print(f"{bleu:6.2f}{len(pool):12,}{decoding:8.2f}{merging:8.2f}{optimising:8.2f}", flush=True)
    return lists


def first_entries(lists: NBest) -> list[str]:
    lines = lines_of(lists.block)
    return [lines[start] for start in lists.offsets[:-1]]


def measure(lists: NBest, references: list[str]) -> None:
    firsts = first_entries(lists)
    print(f"\n{'':<6}{'seconds':>8}{'entries/s':>12}{'sacreBLEU':>12}")
    for name in METRICS:
        objective = Objective(references, name)
        objective.statistics(block_of(firsts))
        statistics, seconds = timed(objective.statistics, lists.block, lists.offsets)
        row = f"{name:<6}{seconds:8.2f}{len(statistics) / seconds:12,.0f}"
        if name in PEERS:
            _, seconds = timed(PEERS[name](references=[references]).corpus_score, firsts, None)
            row += f"{len(firsts) / seconds:12,.0f}"
        print(row, flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in "model", "source", "reference":
        parser.add_argument(name)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--nbest", type=int, default=200)
    options = parser.parse_args()
    sources, references = (lines_of(read_block(path)) for path in (options.source, options.reference))
    print(f"{len(sources):,} sentences, {platform.machine()}, sacreBLEU {sacrebleu.__version__}")
    translator = Translator(options.model, device="cpu", threads=1)
    measure(tune(translator, sources, references, options.rounds, options.nbest), references)


if __name__ == "__main__":
    main()
