"""Files of lattices in, cleaned lattices out."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError, check_choice, errors_in, input_name
from ..files import open_output, path_list, read_blocks, read_sentences, require_apart
from ..formats import lattice_writing
from ..formats.lattice_files import (
    BATCH_BYTES,
    FORMATS,
    Format,
    LatticeBatch,
    lattice_batches,
    parse_graphs,
)
from ..formats.lattice_graphs import Graphs
from ..formats.slf_scores import Scales
from ..strings import lines_in
from ..threads import ordered_map, thread_count
from .cleaning import Cleaning
from .confusion import confusion_networks
from .posteriors import best_paths
from .quality import Quality, quality_of

_SUFFIXES: dict[str, Format] = {f".{name}": name for name in FORMATS} | {".lat": "slf", ".htk": "slf"}
_WRITERS: dict[str, Callable[[Graphs], bytes]] = {
    "plf": lambda graphs: lattice_writing.format_plf(graphs.lattices()),
    "cn": lambda graphs: lattice_writing.format_cn(graphs.lattices()),
    "best": lambda graphs: lattice_writing.format_sentences(best_paths(graphs).lattices()),
    "dot": lambda graphs: lattice_writing.format_dot(graphs.lattices()),
}


class Report(NamedTuple):
    """`before` is measured once the words are spelled as the model's, and `after` on the result."""

    before: Quality
    after: Quality
    has_transcript: bool

    def __str__(self) -> str:
        rated = self.has_transcript
        lines = [
            f"{f'lattices: {self.before.lattices}':<16}      arcs  density" + "     WER  oracle WER" * rated
        ]
        for name, one in ("before", self.before), ("after", self.after):
            rates = f"{one.wer:8.2f}{one.oracle_wer:12.2f}" if rated else ""
            lines.append(f"{name:<16}{one.arcs:10}{one.density:9.2f}{rates}")
        return "\n".join(lines)


class _Job(NamedTuple):
    path: str | Path
    format: Format
    batch: LatticeBatch
    transcript: bytes | None = None


def convert_lattices(
    inputs: str | Path | Sequence[str | Path],
    output: str | Path | None = None,
    *,
    input_format: Format | None = None,
    output_format: str = "plf",
    log_weights: bool = False,
    scales: Scales | None = None,
    cleaning: Cleaning | None = None,
    transcript: str | Path | None = None,
    threads: int | None = None,
) -> Report:
    """Clean the lattices of all `inputs`, and write them in that order as plf, cn, best or dot.

    "-" is standard input, and no `output` is standard output. The `transcript` has a line for each lattice.
    """
    paths = path_list(inputs)
    files = [(path, input_format or _format_of(path)) for path in paths]
    check_choice("output format", output_format, _WRITERS)
    if scales not in (None, Scales()) and any(format != "slf" for _, format in files):
        raise InputError("only SLF has acoustic and LM scores to weigh; leave out the scales and the penalty")
    require_apart([*paths, transcript], [output])
    clean = cleaning or Cleaning()

    def convert(job: _Job) -> tuple[bytes, Quality, Quality]:
        with errors_in(job.path):
            spelled = clean.spelled(
                parse_graphs(job.batch, job.format, log_weights=log_weights, scales=scales)
            )
            result = clean.reduced(spelled)
        if output_format == "cn":
            result = confusion_networks(result)
        spoken = None if job.transcript is None else clean.spell(job.transcript)
        try:
            return _WRITERS[output_format](result), quality_of(spelled, spoken), quality_of(result, spoken)
        except InputError as error:  # Its line is the transcript's, counted in this batch.
            line = error.line and job.batch.line_of(error.line - 1)
            raise InputError(error.message, input_name(job.path), line) from None

    jobs = _jobs(files) if transcript is None else _with_transcript(_jobs(files), transcript)
    before = after = Quality()
    with open_output(output) as stream:
        for text, given, made in ordered_map(convert, jobs, thread_count(threads)):
            stream.write(text)
            stream.flush()
            before, after = before.plus(given), after.plus(made)
    return Report(before, after, transcript is not None)


def _format_of(path: str | Path) -> Format:
    for suffix in reversed(Path(path).suffixes):
        if suffix.lower() in _SUFFIXES:
            return _SUFFIXES[suffix.lower()]
    name = input_name(path)
    raise InputError(f"state the format with --input-format: {', '.join(FORMATS)}", name)


def _jobs(files: list[tuple[str | Path, Format]]) -> Iterator[_Job]:
    for path, format in files:
        batch = None
        with errors_in(path):
            for batch in lattice_batches(read_blocks(path), format, BATCH_BYTES):
                yield _Job(path, format, batch)
        # Where each utterance has its file, passing over one would shift all later lines.
        if batch is None and len(files) > 1:
            raise InputError("there is no lattice in this file; make it again, or leave it out", path)


def _with_transcript(jobs: Iterator[_Job], path: str | Path) -> Iterator[_Job]:
    lines, count = lines_in(b"".join(read_sentences(path))), 0
    for job in jobs:
        count += job.batch.count
        if count <= lines.rows:
            yield job._replace(transcript=lines.slice(count - job.batch.count, count).values.tobytes())
    if count != lines.rows:
        raise InputError(
            f"there are {count} lattices but {lines.rows} lines here; give a line for each", path
        )
