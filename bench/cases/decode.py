"""Model score against speed, beside Moses2 and Moses.

Tokenised text, file to file, with no options cached. The model is moses/europarl, whose table is filtered to
the input. Moses2 uses cube pruning, a KenLM probing binary, and a ProbingPT table with the reordering scores
inside. "Same text" counts a peer's translations that our default beam gives too. A GPU gets a short input
many times over, which flatters its caches.
"""

from collections.abc import Iterator
from dataclasses import replace

from phrasebeam.kernels.devices import choose_device
from phrasebeam.threads import thread_count

from .. import curves, moses
from ..data import count_words, read_lines
from ..rows import Row
from ..suite import Suite, Trial

GPU_WORDS = 6_000_000


def run(suite: Suite) -> Iterator[Row]:
    whole = moses.standard_trial(suite)
    trial = suite.part(whole, 1000)
    yield from curves.compared(suite, trial)
    if (cores := thread_count(None)) > 1:
        yield from curves.our_rows(
            suite, trial, f"phrasebeam, {cores} cores", (8, 32, 128), threads=cores, device="cpu"
        )
    if choose_device("auto") != "cpu":
        yield from on_gpu(suite, whole, cores)
    if "moses" in suite.peers:
        part = suite.first(whole, 200)
        yield from curves.our_rows(suite, part, "phrasebeam, 1 core", (32,), threads=1, device="cpu")
        yield curves.peer_row(
            suite, part, "moses", moses.ini_for(suite, "moses", part.model, part.source), 400
        )


def on_gpu(suite: Suite, trial: Trial, cores: int) -> Iterator[Row]:
    copies = max(GPU_WORDS // count_words(trial.source), 1)
    repeated = replace(trial, source=suite.meter.file_of(read_lines(trial.source) * copies))
    program = "phrasebeam, GPU" + f", input repeated {copies} times" * (copies > 1)
    yield from curves.our_rows(suite, repeated, program, (16, 32, 64), threads=cores, device="cuda")
