"""Seeing and removing the stages that runs have kept."""

import json
import shutil
import time
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from .stages import MARKER, RECORD, UNFINISHED, without_runs

KEPT_STAGES = "phrasebeam-stages"
"""Where recipes keep their stages by default, beside the model."""

_DAY = 24 * 60 * 60


class KeptStage(NamedTuple):
    folder: Path
    title: str
    size: int
    """In bytes."""
    last_used: datetime


def list_stages(folder: str | Path = KEPT_STAGES, unused_days: float = 0) -> list[KeptStage]:
    """Those that no run has used for so many days. The one that has gone unused for longest comes first."""
    folder = _checked(folder)
    stages = [
        _described(record.parent, json.loads(record.read_text())["title"], record)
        for record in folder.glob(f"*/{RECORD}")
    ]
    stages += [_described(path, "Unfinished", path) for path in folder.glob(f"{UNFINISHED}/*")]
    old = [
        stage
        for stage in stages
        if not unused_days or time.time() - stage.last_used.timestamp() >= unused_days * _DAY
    ]
    return sorted(old, key=lambda stage: stage.last_used)


def remove_stages(folder: str | Path = KEPT_STAGES, unused_days: float = 0) -> list[KeptStage]:
    """Remove what `list_stages` gives, and return that."""
    folder = _checked(folder)
    with without_runs(folder):
        old = list_stages(folder, unused_days)
        for stage in old:
            # A stage that is half removed must not pass for a whole one.
            shutil.rmtree(stage.folder.replace(folder / UNFINISHED / f"{stage.folder.name}-removed"))
    return old


def _checked(folder: str | Path) -> Path:
    if not Path(folder, MARKER).exists():
        raise InputError("no stages are kept here; give the folder that `phrasebeam train` named", folder)
    return Path(folder)


def _described(folder: Path, title: str, touched: Path) -> KeptStage:
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    return KeptStage(folder, title, size, datetime.fromtimestamp(touched.stat().st_mtime))
