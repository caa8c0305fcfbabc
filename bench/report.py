"""A JSON file for each case, with all that is needed to repeat it."""

import json
import os
import platform
import re
import subprocess
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import UTC, datetime
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from phrasebeam.files import open_output
from phrasebeam.kernels.devices import choose_device
from phrasebeam.threads import thread_count

from .rows import Cost, Row

PACKAGES = ("phrasebeam", "numba", "numpy", "torch", "triton", "sacrebleu", "sacremoses", "kenlm")


def hardware() -> str:
    info = Path("/proc/cpuinfo")
    names = re.findall(r"model name\s*: (.*)", info.read_text()) if info.exists() else []
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    parts = [*(names[:1] or [platform.machine()]), f"{thread_count(None)} cores", f"{memory:.0f} GiB"]
    if choose_device("auto") != "cpu":
        import torch

        parts.append(torch.cuda.get_device_name())
    return ", ".join(parts)


def versions() -> dict[str, str]:
    found = {"system": platform.platform(), "python": platform.python_version()}
    for package in PACKAGES:
        with suppress(PackageNotFoundError):
            found[package] = version(package)
    with suppress(OSError, subprocess.CalledProcessError):
        command = "git", "-C", Path(__file__).parent, "describe", "--always", "--dirty"
        found["commit"] = subprocess.run(command, capture_output=True, check=True, text=True).stdout.strip()
    return found


@dataclass
class Report:
    """`outcome` is "done", or else says why rows are missing. `load` is the machine's, at the start."""

    case: str
    description: str
    settings: dict[str, Any]
    hardware: str = field(default_factory=hardware)
    versions: dict[str, str] = field(default_factory=versions)
    date: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    load: float = field(default_factory=lambda: os.getloadavg()[0])
    seconds: float = 0
    outcome: str = "interrupted"
    rows: list[Row] = field(default_factory=list)

    def write(self, folder: Path) -> None:
        with open_output(folder / f"{self.case}.json") as file:
            file.write(json.dumps(asdict(self), indent=1, default=str).encode())

    @staticmethod
    def read(path: Path) -> "Report":
        fields = json.loads(path.read_bytes())
        rows = [Row(**row | {"cost": row["cost"] and Cost(**row["cost"])}) for row in fields["rows"]]
        return Report(**fields | {"rows": rows})
