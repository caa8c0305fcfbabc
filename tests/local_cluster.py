"""A real Dask scheduler and worker processes, which listen on 127.0.0.1 alone."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress

_LOCAL = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class LocalCluster:
    """`processes` has the scheduler first. Their logs are in `folder`."""

    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def __enter__(self):
        card = self.folder / "scheduler.json"
        scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card)
        while scheduler.poll() is None:
            with suppress(FileNotFoundError, ValueError):
                self.address = json.loads(card.read_text())["address"]
                return self
            time.sleep(0.05)
        raise RuntimeError((self.folder / "0.log").read_text())

    def __exit__(self, *exception):
        for process in self.processes:
            process.kill()
            process.wait()

    def add_worker(self):
        """It has one thread, and no nanny that would replace it."""
        options = ["--nthreads", "1", "--no-nanny", "--memory-limit", "0", "--local-directory", self.folder]
        return self._start("worker", self.address, *options)

    def _start(self, *arguments):
        command = [sys.executable, "-m", "dask", *map(str, arguments), *_LOCAL]
        with open(self.folder / f"{len(self.processes)}.log", "wb") as log:
            environment = os.environ | {"OMP_NUM_THREADS": "1"}
            self.processes.append(
                subprocess.Popen(command, stdout=log, stderr=log, cwd=self.folder, env=environment)
            )
        return self.processes[-1]
