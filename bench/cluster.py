"""Two Dask workers against two threads, on SOURCE repeated to about WORDS words (1,000,000 by default).

python bench/cluster.py MODEL SOURCE [WORDS]
"""

import filecmp
import sys
import tempfile
import time
from pathlib import Path

import psutil
from distributed import Client

from phrasebeam import Translator
from phrasebeam.files import read_block

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from local_cluster import LocalCluster

ROUNDS = 3


def measure(
    translator: Translator, source: Path, target: Path, processes: list[psutil.Process]
) -> list[float]:
    """The seconds that pass, and then each process's CPU seconds."""

    def clocks() -> list[float]:
        return [time.perf_counter(), *(sum(process.cpu_times()[:2]) for process in processes)]

    before = clocks()
    translator.translate_file(source, target)
    return [end - start for start, end in zip(before, clocks(), strict=True)]


def main(model: Path, text: bytes, wanted: int, scratch: Path) -> None:
    copies = max(round(wanted / len(text.split())), 1)
    words, source = copies * len(text.split()), scratch / "source"
    source.write_bytes(text * copies)
    with LocalCluster(scratch) as cluster:
        cluster.add_worker(), cluster.add_worker()
        with Client(cluster.address) as client:
            client.wait_for_workers(2)
        processes = [psutil.Process(), *(psutil.Process(process.pid) for process in cluster.processes)]
        options = {"device": "cpu", "threads": 2, "rescore": False}
        translators = {
            "threads": Translator(model, **options),
            "workers": Translator(model, scheduler=cluster.address, **options),
        }
        print(f"{words:,} words, first pass. Round 0 warms up, and is not counted.")
        best = {name: [float("inf")] * 2 for name in translators}
        for number in range(ROUNDS + 1):
            for name, translator in translators.items():
                wall, *cpu = measure(translator, source, scratch / name, processes)
                memory = [
                    f"{(info.rss - info.shared) >> 20}" for info in map(psutil.Process.memory_info, processes)
                ]
                print(
                    f"{number} {name}: {words / wall:9,.0f} words/s; client, scheduler and workers: "
                    f"{', '.join(f'{seconds:.2f}' for seconds in cpu)} CPU s; {', '.join(memory)} MiB"
                )
                if number:
                    best[name] = list(
                        map(min, best[name], (wall, sum(cpu if name == "workers" else cpu[:1])))
                    )
    assert filecmp.cmp(scratch / "threads", scratch / "workers", shallow=False)
    wall, work = (own / theirs for own, theirs in zip(*best.values(), strict=True))
    print(
        f"The workers reach {wall:.0%} of the threads' speed, and {work:.0%} of their words per CPU second."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]).resolve(), read_block(sys.argv[2]), int([*sys.argv, 10**6][3]), Path(folder))
