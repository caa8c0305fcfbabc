"""The fresh process in which `Meter.call` runs a function: first on tiny inputs, then on the real ones."""

import pickle
import sys
import time
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path
from typing import Any


def timed(job: Callable[[], Any]) -> tuple[Any, float, float]:
    """The result, and wall and CPU seconds. A job that returns a function has only set that work up."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = job()
    return (
        timed(result) if callable(result) else (result, time.perf_counter() - wall, time.process_time() - cpu)
    )


if __name__ == "__main__":
    tiny, real = pickle.loads(Path(sys.argv[1]).read_bytes())
    Path("tiny").mkdir()
    with chdir("tiny"):
        timed(tiny)
    ready = time.monotonic(), time.process_time()
    Path("result.pickle").write_bytes(pickle.dumps((*ready, *timed(real))))
