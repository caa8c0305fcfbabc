"""How time and working memory grow when a job is made ten times as large. Needs Linux.

    python bench/scaling.py MODEL TEXT [JOB...]

TEXT is raw source text, which is repeated as needed; lattices are made from its words. Each size runs in a
process of its own, on one thread, after a tiny one that loads the kernels. Memory is the peak of anonymous
memory above what was in use before, so it leaves out the mapped model.
"""

import argparse
import os
import platform
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from itertools import cycle, islice
from pathlib import Path

from phrasebeam import Translator
from phrasebeam.lattice.convert import convert_lattices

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


def measure(model: str, job: str, warm_up: Path, source: Path) -> tuple[float, float]:
    """CPU seconds, and MiB."""
    _, format, _, goal = JOBS[job]
    translator = Translator(model, device="cpu", threads=1, rescore=False, input_format=format)

    def run(path: Path) -> None:
        if isinstance(goal, str):
            convert_lattices(path, os.devnull, input_format=format, output_format=goal, threads=1)
        else:
            translator.translate_file(path, os.devnull, nbest=goal)

    run(warm_up)
    before = peak = anonymous_mib()
    started = time.process_time() - time.thread_time()
    work = ThreadPoolExecutor(1).submit(run, source)
    while wait([work], 0.002).not_done:
        peak = max(peak, anonymous_mib())
    work.result()
    return time.process_time() - time.thread_time() - started, peak - before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("text", type=Path)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=", ".join(JOBS))
    options = parser.parse_args()
    words = options.text.read_text().split()

    print(f"{platform.platform()}, one thread")
    print(f"{'job':<16}{'size':>8}{'CPU s':>8}{'x10':>8}{'ratio':>8}{'MiB':>8}{'x10':>8}")
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        warm_up, *sources = (Path(scratch, name) for name in ("warm-up", "small", "large"))
        for job in options.jobs or JOBS:
            make, format, size, _ = JOBS[job]
            usable = words if format == "text" else [word for word in words if word.isalpha()]
            for path, count in zip((warm_up, *sources), (10, size, 10 * size), strict=True):
                path.write_text(make(cycle(usable), count))
            (seconds, mib), (more_seconds, more_mib) = (
                pool.submit(measure, options.model, job, warm_up, source).result() for source in sources
            )
            times = f"{seconds:8.2f}{more_seconds:8.2f}{more_seconds / seconds:8.1f}"
            print(f"{job:<16}{size:8}{times}{mib:8.0f}{more_mib:8.0f}", flush=True)


if __name__ == "__main__":
    main()
