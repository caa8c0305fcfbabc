"""The one way to measure: a fresh process in an empty folder, with start-up apart and compiling left out."""

import json
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from phrasebeam.files import block_of

from .data import read_lines
from .rows import API, CLI, Cost, Row

HERE = Path(__file__).parent
PHRASEBEAM = (sys.executable, HERE.parent / "cli.py")
_COMPILING = "Compiling kernels"
_NOISE = 0.1  # of a start-up


@dataclass(frozen=True)
class Input:
    """Marks an argument that sets a job's size. Start-up is the time for `tiny`: a file, or so many lines."""

    path: Path
    tiny: Path | int = 1


@dataclass(frozen=True)
class Run:
    """`folder` has the files that the process wrote under relative names, and `stdout`."""

    program: str
    cost: Cost
    folder: Path
    result: Any = None

    def lines(self) -> list[str]:
        """The lines that the function returned, or else standard output."""
        return read_lines(self.folder / "stdout") if self.result is None else self.result

    def row(self, task: str, input: str, words: int | None, setting: str = "", **facts: float) -> Row:
        return Row(task, input, self.program, setting, words, self.cost, facts)


@dataclass(frozen=True)
class Meter:
    scratch: Path

    def cli(self, *arguments: Any) -> Run:
        return self.command(CLI, *PHRASEBEAM, *arguments)

    def api(self, function: Callable[..., Any], *arguments: Any, **options: Any) -> Run:
        return self.call(API, function, *arguments, **options)

    def command(self, program: str, *command: Any) -> Run:
        """Run it on the tiny inputs, then on the real ones. The difference is the work, or 0 if it is noise.

        Without an `Input`, it runs once, and its start-up counts as work.
        """
        if not any(isinstance(word, Input) for word in command):
            real, folder = self._launch(*command)
            return Run(program, Cost(real["seconds"], real["cpu_seconds"], peak_mib=real["peak_mib"]), folder)
        tiny, _ = self._launch(*self._sized(command, tiny=True))
        real, folder = self._launch(*self._sized(command, tiny=False))
        work = [real[clock] - tiny[clock] for clock in ("seconds", "cpu_seconds")]
        if work[1] < _NOISE * tiny["cpu_seconds"]:
            work = [0, 0]
        return Run(program, Cost(*work, tiny["seconds"], tiny["cpu_seconds"], real["peak_mib"]), folder)

    def call(self, program: str, function: Callable[..., Any], *arguments: Any, **options: Any) -> Run:
        """The same for a function, in one process. If it returns a function, only that one's call is work."""
        jobs = [partial(function, *self._sized(arguments, tiny), **options) for tiny in (True, False)]
        job_file = self.new_folder() / "jobs.pickle"
        job_file.write_bytes(pickle.dumps(jobs))
        usage, folder = self._launch(sys.executable, "-m", "bench.child", job_file)
        ready, ready_cpu, result, seconds, cpu_seconds = pickle.loads((folder / "result.pickle").read_bytes())
        cost = Cost(seconds, cpu_seconds, ready - usage["started"], ready_cpu, usage["peak_mib"])
        return Run(program, cost, folder, result)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def file_of(self, lines: list[str]) -> Path:
        path = self.new_folder() / "lines"
        path.write_bytes(block_of(lines))
        return path

    def _sized(self, argument: Any, tiny: bool) -> Any:
        match argument:
            case tuple() | list():
                return [self._sized(part, tiny) for part in argument]
            case Input(path, int(count)) if tiny:
                return self.file_of(read_lines(path, count))
            case Input(path, other):
                return other if tiny else path
        return argument

    def _launch(self, *command: Any, may_compile: bool = True) -> tuple[dict[str, float], Path]:
        folder, words = self.new_folder(), [*map(str, command)]
        search_path = os.pathsep.join(filter(None, [str(HERE.parent), os.environ.get("PYTHONPATH")]))
        with open(folder / "stdout", "wb") as stdout:
            process = subprocess.run(
                [sys.executable, "-I", "-S", HERE / "launch.py", *words],
                cwd=folder,
                env=os.environ | {"PYTHONPATH": search_path},
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=subprocess.PIPE,
            )
        messages = process.stderr.decode(errors="replace")
        if process.returncode:
            raise RuntimeError(f"{' '.join(words)} failed:\n{messages[-2000:]}")
        if _COMPILING in messages:
            if not may_compile:
                raise RuntimeError(f"{' '.join(words)} compiles each time; is Numba's cache writable?")
            return self._launch(*command, may_compile=False)
        return json.loads((folder / "usage.json").read_text()), folder
