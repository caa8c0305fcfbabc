"""Two Dask workers on this machine against two threads, on a text that is repeated to a million words.

CPU time includes the cluster's, and so the start-up of new workers. Memory is the client's alone.
"""

import filecmp
from collections.abc import Iterator
from dataclasses import replace
from importlib.util import find_spec

from .. import jobs
from ..data import Skipped, count_words, read_lines
from ..meter import Input
from ..rows import Row
from ..suite import Suite

WORDS = 1_000_000


def run(suite: Suite) -> Iterator[Row]:
    if not find_spec("distributed"):
        raise Skipped("it needs Dask; install phrasebeam[dask]")
    import psutil
    from distributed import Client

    from tests.local_cluster import LocalCluster

    trial = next(suite.trials())
    source = suite.meter.file_of(read_lines(trial.source) * max(WORDS // count_words(trial.source), 1))
    words, settings = count_words(source), {"device": "cpu", "threads": 2, "rescore": False}
    threads = suite.meter.api(jobs.on_file, trial.model, Input(source), **settings)
    yield threads.row("translate on 2 cores", trial.name, words, "threads")
    with LocalCluster(suite.meter.new_folder()) as cluster:
        cluster.add_worker(), cluster.add_worker()
        with Client(cluster.address) as client:
            client.wait_for_workers(2)
        processes = [psutil.Process(process.pid) for process in cluster.processes]
        for setting in "new workers", "warm workers":
            before = sum(sum(process.cpu_times()[:2]) for process in processes)
            workers = suite.meter.api(
                jobs.on_file, trial.model, Input(source), scheduler=cluster.address, **settings
            )
            used = sum(sum(process.cpu_times()[:2]) for process in processes) - before
            if not filecmp.cmp(
                threads.folder / "translations", workers.folder / "translations", shallow=False
            ):
                raise RuntimeError("the workers' translations differ from the threads'")
            cost = replace(workers.cost, cpu_seconds=workers.cost.cpu_seconds + used)
            yield replace(workers, cost=cost).row("translate on 2 cores", trial.name, words, setting)
