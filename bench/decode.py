"""Model score against source words a second, for each back end, and for Moses2 in the same run.

    python bench/decode.py [--moses2 PROGRAM] [--model MODEL --input TOKENS] [--output FOLDER]

Times are wall-clock, file to file, on tokenised text, with kernels compiled. Every run starts with no
options cached. The default model is moses/europarl in the folder that PHRASEBEAM_SHARED names. On a GPU a
short input is repeated to fill the batches, which flatters the caches, and the row says so.
"""

import argparse
import json
import os
import platform
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import moses2

from phrasebeam import InputError, Translator, import_moses, load_model
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.threads import thread_count

EUROPARL = Path(os.environ.get("PHRASEBEAM_SHARED", Path(__file__).parents[2] / "shared")) / "moses/europarl"
GPU_WORDS = 6_000_000
SCORED_LINES = 2000
NBEST_LINES = 200


def count_words(lines: list[str]) -> int:
    return sum(len(line.split()) for line in lines)


def speed(
    model: Path, lines: list[str], scratch: Path, runs: int, nbest: int | None = None, **settings
) -> float:
    """The median words a second. On a GPU, lists are timed as arrays."""
    (scratch / "in").write_bytes(block_of(lines))
    rates = []
    for _ in range(runs):
        translator = Translator(model, tokenized=True, **settings)
        started = time.perf_counter()
        if nbest and settings["device"] == "cuda":
            translator.nbest(lines, nbest)
        else:
            translator.translate_file(scratch / "in", scratch / "out", nbest=nbest)
        rates.append(count_words(lines) / (time.perf_counter() - started))
    return statistics.median(rates)


def our_rows(
    model: Path, lines: list[str], scratch: Path, device: str, threads: int, beams: list[int]
) -> Iterator[dict]:
    repeats = max(GPU_WORDS // count_words(lines), 1) if device == "cuda" else 1
    name = f"phrasebeam, {threads} core{'s' * (threads > 1)}" if device == "cpu" else "phrasebeam, GPU"
    name += f", input repeated {repeats} times" * (repeats > 1)
    for beam in beams:
        settings = {"device": device, "threads": threads, "beam": beam}
        translator = Translator(model, tokenized=True, **settings)
        translator.translate(lines[:NBEST_LINES])
        score = translator.nbest(lines[:SCORED_LINES], 1).scores.mean()
        rate = speed(model, lines * repeats, scratch, 3 if beam == 32 else 1, **settings)
        yield {"decoder": name, "setting": f"beam {beam}", "score": score, "words/s": rate}
    settings["beam"], some = 32, lines[: SCORED_LINES if device == "cuda" else NBEST_LINES]
    translator = Translator(model, tokenized=True, **settings)
    found = translator.nbest(some, 1000).sizes.mean()
    rate = speed(model, some, scratch, 3, 1000, **settings)
    yield {"decoder": name.split(", input")[0], "setting": "1,000 distinct", "found": found, "words/s": rate}


def moses2_rows(program: Path, model: Path, lines: list[str], scratch: Path, nbest: bool) -> Iterator[dict]:
    ini = moses2.binarise(load_model(model), program.parent, scratch / "moses2")
    lines, name = lines[:SCORED_LINES], "Moses2, 1 core"
    (scratch / "in").write_bytes(block_of(lines))
    for limit in 20, 100, 400, 1000:
        seconds, output = moses2.decode(program, ini, scratch / "in", limit, "-output-hypo-score", 1)
        score = statistics.mean(float(line.split()[0]) for line in output.splitlines())
        yield {
            "decoder": name,
            "setting": f"pop limit {limit}",
            "score": score,
            "words/s": count_words(lines) / seconds,
        }
    if nbest:
        lines = lines[:NBEST_LINES]
        (scratch / "in").write_bytes(block_of(lines))
        seconds, _ = moses2.decode(
            program, ini, scratch / "in", 400, "-n-best-list", scratch / "out", 1000, "distinct"
        )
        found = read_block(scratch / "out").count(b"\n") / len(lines)
        yield {
            "decoder": name,
            "setting": "1,000 distinct",
            "found": found,
            "words/s": count_words(lines) / seconds,
        }


def start_up(model: Path, line: str) -> float:
    """Median seconds from starting the command to its first translation of raw text."""
    command = [sys.executable, Path(__file__).parents[1] / "cli.py", "translate", model, "--device", "cpu"]
    times = []
    for _ in range(5):
        started = time.perf_counter()
        subprocess.run(command, input=block_of([line]), capture_output=True, check=True)
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def has_gpu(model: Path) -> bool:
    try:
        Translator(model, device="cuda")
    except InputError as error:
        print(error)
        return False
    return True


def hardware(gpu: bool) -> str:
    cpu = (
        re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        if sys.platform == "linux"
        else []
    )
    card = [sys.modules["torch"].cuda.get_device_name()] if gpu else []
    return ", ".join([*(cpu[:1] or [platform.machine()]), f"{thread_count(None)} cores", *card])


def plot(rows: list[dict], path: Path) -> None:
    from matplotlib.figure import Figure

    axes = Figure(figsize=(7, 4.2), layout="constrained").subplots()
    for name in dict.fromkeys(row["decoder"] for row in rows if "score" in row):
        own = [row for row in rows if row["decoder"] == name and "score" in row]
        axes.plot([row["words/s"] for row in own], [row["score"] for row in own], "o-", label=name)
        for row in own:
            place = row["words/s"], row["score"]
            axes.annotate(row["setting"].split()[-1], place, (4, 4), textcoords="offset points", fontsize=8)
    axes.set(
        xscale="log", xlabel="Source words a second (labels: beam or pop limit)", ylabel="Mean model score"
    )
    axes.grid(alpha=0.3, which="both")
    axes.legend()
    axes.figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--moses2", type=Path, help="with CreateProbingPT and build_binary beside it")
    parser.add_argument("--moses2-nbest", action="store_true", help="also its lists: 4 minutes and 5 GB")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--input", type=Path, default=EUROPARL / "test.tok.fr")
    parser.add_argument("--output", type=Path, help="a folder for decode.json, and decode.png by matplotlib")
    options = parser.parse_args()
    lines, rows = lines_of(read_block(options.input)), []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        model = options.model or scratch / "model"
        if not options.model:
            text = {
                "source_lang": "fr",
                "target_lang": "en",
                "truecase_model": EUROPARL / "truecase-model.fr",
            }
            import_moses(EUROPARL / "moses.ini", model, **text)
        gpu, cores = has_gpu(model), thread_count(None)
        jobs = [our_rows(model, lines, scratch, "cuda", cores, [16, 32, 64])] if gpu else []
        jobs.append(our_rows(model, lines[:SCORED_LINES], scratch, "cpu", 1, [4, 8, 16, 32, 64, 128]))
        if cores > 1:
            jobs.append(our_rows(model, lines[: SCORED_LINES * cores], scratch, "cpu", cores, [8, 32, 128]))
        if options.moses2:
            jobs.append(moses2_rows(options.moses2, model, lines, scratch, options.moses2_nbest))
        print(hardware(gpu))
        for row in (row for job in jobs for row in job):
            quality = f"score {row['score']:.3f}" if "score" in row else f"{row['found']:.0f} a sentence"
            print(
                f"{row['decoder']:24} {row['setting']:16} {quality:18} {row['words/s']:12,.0f} words/s",
                flush=True,
            )
            rows.append(row)
        seconds = start_up(model, lines[0])
        print(f"Start to first translation: {seconds:.2f} s")
    if options.output:
        options.output.mkdir(parents=True, exist_ok=True)
        report = {"hardware": hardware(gpu), "start-up": seconds, "rows": rows}
        (options.output / "decode.json").write_text(json.dumps(report, indent=1))
        plot(rows, options.output / "decode.png")


if __name__ == "__main__":
    main()
