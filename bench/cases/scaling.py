"""How time and working memory grow when a job is made ten times as large. Needs Linux.

Text is repeated as needed, and lattices are made from its words. Working memory is the peak of anonymous
memory above what was in use before, so it leaves out the mapped model.
"""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from phrasebeam import Translator
from phrasebeam.lattice.convert import convert_lattices

from ..data import read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite

Words = Iterator[str]


def lines(words: Words, size: int) -> str:
    return "".join(one_line(words, 25) for _ in range(size))


def one_line(words: Words, size: int) -> str:
    return " ".join(islice(words, size)) + "\n"


def one_word(words: Words, size: int) -> str:
    return "".join(islice(words, size)) + "\n"


def long_plf(words: Words, size: int) -> str:
    jumps = ((1, 1, min(3, size - node)) for node in range(size))
    return repr(tuple(tuple((next(words), 1 / 3, jump) for jump in node) for node in jumps)) + "\n"


def wide_cn(words: Words, size: int) -> str:
    return "".join(" ".join(f"{word} {1 / size}" for word in islice(words, size)) + "\n" for _ in range(20))


def sparse_cn(words: Words, size: int) -> str:
    return "".join(f"*EPS* 0.99 {word} 0.01\n" for word in islice(words, size))


def long_slf(words: Words, size: int) -> str:
    nodes = [f"I={node} t={node / 4}" for node in range(size + 1)]
    arcs = [(node, min(node + jump, size)) for node in range(size) for jump in (1, 1, 2)]
    links = [
        f"J={arc} S={start} E={end} W={next(words) if arc % 7 else 'sil'} a={-(arc % 5)}"
        for arc, (start, end) in enumerate(arcs)
    ]
    return "\n".join([f"N={len(nodes)} L={len(links)}", *nodes, *links, ""])


JOBS: dict[str, tuple[Callable[[Words, int], str], str, int, str | int | None]] = {
    # The input, its format and its small size; then a list size, or the format to clean lattices to.
    "lines": (lines, "text", 4000, None),
    "line": (one_line, "text", 10_000, None),
    "line-100-best": (one_line, "text", 1000, 100),
    "word": (one_word, "text", 10_000, None),
    "plf": (long_plf, "plf", 5000, None),
    "wide-cn": (wide_cn, "cn", 1000, None),
    "sparse-cn": (sparse_cn, "cn", 1000, None),
    "slf": (long_slf, "slf", 5000, None),
    "clean-plf": (long_plf, "plf", 10_000, "cn"),
    "clean-wide-cn": (wide_cn, "cn", 1000, "cn"),
    "clean-sparse-cn": (sparse_cn, "cn", 10_000, "plf"),
    "clean-slf": (long_slf, "slf", 10_000, "plf"),
}


def anonymous_mib() -> float:
    _, resident, mapped, *_ = map(int, Path("/proc/self/statm").read_text().split())
    return (resident - mapped) * os.sysconf("SC_PAGE_SIZE") / (1 << 20)


def working_mib(work: Callable[[], object]) -> float:
    before = peak = anonymous_mib()
    done = ThreadPoolExecutor(1).submit(work)
    while wait([done], 0.005).not_done:
        peak = max(peak, anonymous_mib())
    done.result()
    return peak - before


def set_up(model: Path, job: str, source: Path) -> Callable[[], float]:
    _, format, _, goal = JOBS[job]
    if isinstance(goal, str):
        work = partial(
            convert_lattices, source, os.devnull, input_format=format, output_format=goal, threads=1
        )
    else:
        translator = Translator(model, device="cpu", threads=1, rescore=False, input_format=format)
        work = partial(translator.translate_file, source, os.devnull, nbest=goal)
    return partial(working_mib, work)


def run(suite: Suite) -> Iterator[Row]:
    trial = next(suite.trials())
    words = " ".join(read_lines(trial.source)).split()
    for job, (make, format, size, _) in JOBS.items():
        usable = words if format == "text" else [word for word in words if word.isalpha()]
        tiny, *sources = (
            suite.meter.file_of(make(cycle(usable), count).splitlines()) for count in (10, size, 10 * size)
        )
        small, large = (suite.meter.api(set_up, trial.model, job, Input(source, tiny)) for source in sources)
        growth = {"Times as long": large.cost.cpu_seconds / small.cost.cpu_seconds}
        yield small.row(job, trial.name, None, f"size {size:,}", **{"Working MiB": round(small.result)})
        yield large.row(
            job, trial.name, None, f"size {10 * size:,}", **{"Working MiB": round(large.result)}, **growth
        )
