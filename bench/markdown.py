"""Reports as Markdown tables."""

from .report import Report
from .rows import Row


def section(report: Report) -> str:
    outcome = [] if report.outcome == "done" else [f"**{report.outcome.splitlines()[0]}**"]
    machine = f"{report.hardware}; load {report.load:.1f} at the start; {report.seconds:.0f} s in all."
    parts = [f"## {report.case}", report.description, machine, *outcome, table(report.rows)]
    return "\n\n".join(filter(None, parts)) + "\n"


def table(rows: list[Row]) -> str:
    """Columns that no row fills are left out."""
    cells = [cells_of(row, rows) for row in rows]
    columns = [
        name for name in {name: 0 for row in cells for name in row} if any(row.get(name) for row in cells)
    ]
    lines = [columns, ["---"] * len(columns), *([row.get(name, "") for name in columns] for row in cells)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines) if rows else ""


def cells_of(row: Row, others: list[Row]) -> dict[str, str]:
    cost = row.cost
    return {
        "Task": row.task,
        "Input": row.input,
        "Program": row.program,
        "Setting": row.setting,
        "Words": _number(row.words, 0),
        "Words/s": _number(row.speed, 0),
        "Words per CPU s": _number(row.cpu_speed, 0),
        "Times the best peer": _number(_lead(row, others), 1),
        "CPU s": _number(cost and cost.cpu_seconds, 2),
        "Start-up, s": _number(cost and cost.start_up, 2),
        "Its CPU s": _number(cost and cost.start_up_cpu, 2),
        "Peak MiB": _number(cost and cost.peak_mib, 0),
    } | {name: _number(value, _decimals(name, value)) for name, value in row.facts.items()}


def _lead(row: Row, others: list[Row]) -> float | None:
    """In words per CPU second, over the fastest peer that did the same work."""
    peers = [
        other.cpu_speed
        for other in others
        if not other.is_ours
        and other.cpu_speed
        and (other.task, other.input, other.setting) == (row.task, row.input, row.setting)
    ]
    return row.cpu_speed / max(peers) if row.is_ours and row.cpu_speed and peers else None


def _decimals(name: str, value: float) -> int:
    return 0 if isinstance(value, int) else 3 if name in ("Model score", "p") else 2


def _number(value: float | None, decimals: int) -> str:
    return "" if value is None else f"{value:,.{decimals}f}"
