"""Records that outlive a run, as lines of JSON that are only ever appended."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

Record = dict[str, Any]


def append_record(path: Path, record: Record) -> None:
    """A record starts with its line break, so that one which was cut short cannot spoil the next."""
    with open(path, "ab") as file:
        file.write(b"\n" + json.dumps(record).encode())


def read_records(path: Path) -> Iterator[Record]:
    """Those that were written whole."""
    with suppress(FileNotFoundError), open(path, "rb") as file:
        for line in file:
            with suppress(ValueError):
                if isinstance(record := json.loads(line), dict):
                    yield record
