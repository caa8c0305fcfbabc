"""Source words a second on a GPU, from the whole command down to the search kernel alone.

    python bench/gpu.py MODEL TEXT [--output JSON] [--kernel-only]

TEXT is raw, and should have millions of words that do not repeat. Words are counted between spaces, except
for the kernel, which sees tokens. Times are wall-clock, with kernels compiled and no words or options cached.
For the kernel's memory traffic, run it with `--kernel-only` under
`ncu --clock-control none -k _search --metrics dram__bytes.sum,lts__t_bytes.sum`.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import torch
from torch.profiler import ProfilerActivity, profile
from triton.testing import do_bench

from phrasebeam import Translator, load_model
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.kernels.gpu.backend import GpuBackend
from phrasebeam.model.vocabulary import encode
from phrasebeam.passes import pipeline_of
from phrasebeam.search.decoder import Decoder
from phrasebeam.search.effort import DEFAULT_BEAM
from phrasebeam.threads import thread_count

RUNS = 3
KERNEL_LINES, CPU_LINES, LIST_LINES, SINGLE_LINES = 30_000, 60_000, 8000, 300
Row = tuple[str, float]


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def words_of(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)


def kernel_rows(folder: Path, lines: list[str], profiled: bool) -> Iterator[Row]:
    model = load_model(folder)
    tokens = encode(model.vocabulary, pipeline_of(model).preprocess(block_of(lines))).sentences
    yield "tokens in the launch", len(tokens.values)
    Decoder(model, backend := GpuBackend(model, "cuda:0"), DEFAULT_BEAM).best(tokens)
    if profiled:
        with profile(activities=[ProfilerActivity.CUDA]) as profiler:
            Decoder(model, backend, DEFAULT_BEAM).best(tokens)
        microseconds = {event.key: event.device_time_total for event in profiler.key_averages()}
        yield "search kernel, tokens/s", 1e6 * len(tokens.values) / microseconds["_search"]
        yield "all kernels and copies, tokens/s", 1e6 * len(tokens.values) / sum(microseconds.values())
        source = torch.rand(1 << 29, device="cuda")
        target = torch.empty_like(source)
        yield "the card's copy rate, GB/s", 2 * source.nbytes / do_bench(lambda: target.copy_(source)) / 1e6


def api_rows(model: Path, lines: list[str], scratch: Path) -> Iterator[Row]:
    def rate(
        work: Callable[[Translator], object], some: list[str], device: str = "cuda", rescore: bool = False
    ) -> float:
        times = []
        for _ in range(RUNS):
            translator = Translator(model, device=device, rescore=rescore)
            times.append(seconds(lambda: work(translator)))  # noqa: B023
        return words_of(some) / statistics.median(times)

    def to_file(translator: Translator) -> None:
        translator.translate_file(scratch / "in", scratch / "out")

    part, listed, single = lines[:CPU_LINES], lines[:LIST_LINES], lines[:SINGLE_LINES]
    on_cpu = Translator(model, device="cpu", rescore=False).translate(part)
    yield "file to file", rate(to_file, lines)
    yield (
        "lines that differ from the CPU's",
        sum(map(str.__ne__, on_cpu, lines_of(read_block(scratch / "out")))),
    )
    yield "list to list", rate(lambda translator: translator.translate(lines), lines)
    yield "list to list, CPU only", rate(lambda translator: translator.translate(part), part, "cpu")
    for device in "cuda", "cpu":
        each = rate(lambda translator: [translator.translate([line]) for line in single], single, device)
        yield f"one sentence at a time, {device}", each
    yield "1,000 distinct, as arrays", rate(lambda translator: translator.nbest(listed, 1000), listed)
    if load_model(model).second_pass:
        yield "both passes", rate(lambda translator: translator.translate(listed), listed, rescore=True)


def command_rows(model: Path, lines: list[str], scratch: Path) -> Iterator[Row]:
    def run(device: str, *options: object, input: bytes = b"") -> float:
        command = [sys.executable, Path(__file__).parents[1] / "cli.py", "translate", model, "--no-rescore"]
        command += ["--device", device, *options]
        return seconds(lambda: subprocess.run(command, input=input, capture_output=True, check=True))

    for device in "cuda", "cpu":
        yield f"command for one line, {device}, seconds", run(device, input=block_of(lines[:1]))
    yield (
        "command, start-up included",
        words_of(lines) / run("cuda", "-i", scratch / "in", "-o", scratch / "out"),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model", type=Path)
    parser.add_argument("text", type=Path)
    parser.add_argument("--output", type=Path)
    parser.add_argument("--kernel-only", action="store_true")
    options = parser.parse_args()
    lines = lines_of(text := read_block(options.text))
    report = {"hardware": f"{torch.cuda.get_device_name()}, {thread_count(None)} cores"}
    print(report["hardware"], f"torch {torch.__version__}", sep="; ")
    with tempfile.TemporaryDirectory() as name:
        parts = [kernel_rows(options.model, lines[:KERNEL_LINES], not options.kernel_only)]
        if not options.kernel_only:
            (Path(name) / "in").write_bytes(text)
            parts.append(iter([("words in the text", words_of(lines))]))
            parts += [rows(options.model, lines, Path(name)) for rows in (api_rows, command_rows)]
        for title, figure in (row for part in parts for row in part):
            report[title] = figure
            print(f"{title:40}{figure:16,.{2 * (figure < 100)}f}", flush=True)
    if options.output:
        options.output.write_text(json.dumps(report, indent=1))


if __name__ == "__main__":
    main()
