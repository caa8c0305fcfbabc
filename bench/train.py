"""CPU seconds of each stage of `phrasebeam train`, its peak memory, and the test scores of the result.

    python bench/train.py FOLDER SOURCE_LANG TARGET_LANG [--keep MODEL] [-- more options for train]
    python bench/train.py FOLDER --recipe NAME [--keep MODEL] [-- more options for train]

FOLDER has train.LANG.xz, dev.LANG and test.LANG, or the recipe's data. No earlier stage is reused.
Run `phrasebeam demo` first, so that kernels are compiled.
"""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from phrasebeam import Translator, score
from phrasebeam.files import lines_of, read_block


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("languages", nargs="*")
    parser.add_argument("--recipe")
    parser.add_argument("--keep", type=Path, help="where to leave the model")
    cut = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    given, options = parser.parse_args(sys.argv[1:cut]), sys.argv[cut + 1 :]
    if len(given.languages) != (0 if given.recipe else 2):
        parser.error("give two languages, or a recipe")
    corpus, dev, test = (
        [given.folder / name.format(language) for language in given.languages]
        for name in ("train.{}.xz", "dev.{}", "test.{}")
    )
    with tempfile.TemporaryDirectory() as scratch:
        model, started = given.keep or Path(scratch) / "model", time.perf_counter()
        command = [sys.executable, Path(__file__).parents[1] / "cli.py", "train", model, *options]
        if given.recipe:
            command += [
                "--recipe",
                given.recipe,
                "--data",
                given.folder,
                "--stages",
                Path(scratch) / "stages",
            ]
        else:
            command += ["--corpus", *corpus, "--dev", *dev]
            command += ["--source-lang", given.languages[0], "--target-lang", given.languages[1]]
        subprocess.run(command, check=True)
        wall, used = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
        for stage, facts in json.loads((model / "report.json").read_text()).items():
            if "cpu_seconds" in facts:
                print(f"{stage:24} {facts['cpu_seconds']:7.1f} CPU s {facts['seconds']:7.1f} s")
        cpu, peak = used.ru_utime + used.ru_stime, used.ru_maxrss / 2**20
        print(f"{'all':24} {cpu:7.1f} CPU s {wall:7.1f} s {peak:.2f} GiB")
        if test:  # A recipe prints its own scores.
            sources, references = (lines_of(read_block(path)) for path in test)
            print(*score(Translator(model).translate(sources), references).values(), sep="\n")


if __name__ == "__main__":
    main()
