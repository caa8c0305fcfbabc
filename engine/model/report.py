"""report.json: how a model was trained and tuned. Nothing needs it to translate."""

import json
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import open_output, read_block

REPORT = "report.json"


def read_report(folder: str | Path) -> dict[str, Any]:
    """A section for each stage; none for a model that was imported and never tuned."""
    path = Path(folder) / REPORT
    try:
        return dict(json.loads(read_block(path))) if path.exists() else {}
    except (ValueError, TypeError) as error:
        raise InputError(f"not a report ({error}); mend it, or remove it", path) from None


def update_report(folder: str | Path, sections: dict[str, Any]) -> None:
    report = read_report(folder) | sections
    with open_output(Path(folder) / REPORT) as file:
        file.write(json.dumps(report, indent=1).encode() + b"\n")
