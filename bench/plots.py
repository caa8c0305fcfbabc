"""The plots that the docs show. They need matplotlib."""

from itertools import groupby
from pathlib import Path

from matplotlib.figure import Figure

from .curves import SCORE, TASK
from .report import Report
from .rows import API, CLI, Row

MARKS = {CLI: ("C0", "o"), API: ("C2", "+")}
PEER_MARK = "C1", "s"


def draw(reports: list[Report], folder: Path) -> None:
    """A plot of score against speed for each case that has such curves, and features.png for the rest."""
    for report in reports:
        if rows := [row for row in report.rows if row.task == TASK and row.speed]:
            _curves(rows).savefig(folder / f"{report.case}.png", dpi=110)
    rows = [row for report in reports for row in report.rows if row.task != TASK and row.cpu_speed]
    if rows:
        _features(rows).savefig(folder / "features.png", dpi=110)


def _curves(rows: list[Row]) -> Figure:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    same_input = [row for row in rows if row.input == rows[0].input]
    for program, curve in groupby(same_input, lambda row: row.program):
        points = [(row.speed, row.facts[SCORE], row.setting.split()[-1]) for row in curve]
        axes.plot(*list(zip(*points, strict=True))[:2], "o-", label=program)
        for *place, label in points:
            axes.annotate(label, place, (4, 4), textcoords="offset points", fontsize=8)
    axes.set(title=rows[0].input, xscale="log", ylabel="Mean model score")
    axes.set_xlabel("Source words a second (labels: beam or pop limit)")
    axes.grid(alpha=0.3, which="both")
    axes.legend()
    return figure


def _features(rows: list[Row]) -> Figure:
    """Each task on one input: the largest that a peer had, or else the largest."""
    tasks = list(dict.fromkeys(row.task for row in rows))
    figure = Figure(figsize=(8, 1.2 + 0.24 * len(tasks)), layout="constrained")
    axes = figure.subplots()
    for line, task in enumerate(tasks):
        own = [row for row in rows if row.task == task]
        chosen = max(own, key=lambda row: (not row.is_ours, row.words))
        shown = [row for row in own if (row.input, row.setting) == (chosen.input, chosen.setting)]
        for row in shown:
            colour, marker = MARKS.get(row.program, PEER_MARK)
            label = row.program if row.is_ours else "peer"
            axes.scatter(row.cpu_speed, line, color=colour, marker=marker, label=label, zorder=2)
        if peers := sorted((row.cpu_speed, row.program) for row in shown if not row.is_ours):
            names, place = "; ".join(name for _, name in peers), (peers[0][0], line)
            axes.annotate(names, place, (-6, -2), textcoords="offset points", fontsize=7, ha="right")
    axes.set(xscale="log", xlabel="Words per CPU second", ylim=(len(tasks) - 0.3, -1))
    axes.margins(x=0.12)
    axes.set_yticks(range(len(tasks)), tasks, fontsize=8)
    axes.grid(alpha=0.3)
    handles = {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    figure.legend(handles.values(), handles, loc="outside upper center", ncols=3)
    return figure
