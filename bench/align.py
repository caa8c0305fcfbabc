"""Alignment error rate and CPU seconds, beside eflomal if asked.

    python bench/align.py [--eflomal PATH_OF_EFLOMAL_ALIGN] [--corpus SOURCE TARGET]

Errors are measured on the Hansard pairs in $PHRASEBEAM_SHARED, with grow-diag-final-and. The aligner's
settings were chosen on the first 100 of them. `--corpus` times two tokenised files instead.
Times cover reading, both directions and symmetrising, but not compiling.
"""

import argparse
import os
import platform
import re
import resource
import subprocess
import tempfile
from pathlib import Path

from phrasebeam.files import lines_of, read_block
from phrasebeam.formats.pharaoh import read_alignments
from phrasebeam.ragged import Ragged
from phrasebeam.training.align import align
from phrasebeam.training.corpus import Corpus
from phrasebeam.training.symmetrize import symmetrize

HANSARDS = Path(os.environ.get("PHRASEBEAM_SHARED", "../shared"), "data/hansards-alignments")
PARTS = {"all 447": range(447), "first 100": range(100), "other 347": range(100, 447)}


def error_rate(alignments: Ragged, gold: list[str], pairs: range) -> str:
    """Och and Ney's measures. A gold link counts from 1, and is `1-1` if sure or `1p1` if possible."""
    found = {(pair, *link) for pair in pairs for link in alignments.row(pair).tolist()}
    sure, possible = (
        {
            (pair, int(one) - 1, int(other) - 1)
            for pair in pairs
            for one, other in re.findall(link, gold[pair])
        }
        for link in (r"(\d+)-(\d+)", r"(\d+)[-p](\d+)")
    )
    recalled, precise = len(found & sure), len(found & possible)
    errors = 1 - (recalled + precise) / (len(found) + len(sure))
    return f"AER {errors:.2%}, precision {precise / len(found):.1%}, recall {recalled / len(sure):.1%}"


def eflomal(program: Path, source: Path, target: Path) -> Ragged:
    with tempfile.TemporaryDirectory() as folder:
        files = {option: Path(folder, option) for option in "stfr"}
        files["s"].write_bytes(read_block(source))
        files["t"].write_bytes(read_block(target))
        subprocess.run([program, *(f"-{option}{path}" for option, path in files.items())], check=True)
        return symmetrize(read_alignments(files["f"]), read_alignments(files["r"]))


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--eflomal", type=Path)
    parser.add_argument("--corpus", type=Path, nargs=2)
    options = parser.parse_args()
    files = options.corpus or (HANSARDS / "corpus.en.xz", HANSARDS / "corpus.fr.xz")
    aligners = {"phrasebeam": lambda: align(Corpus.read(*files))}
    if options.eflomal:
        aligners["eflomal"] = lambda: eflomal(options.eflomal, *files)

    align(Corpus.from_blocks(b"a\n", b"a\n"))
    print(f"{platform.platform()}, {os.cpu_count()} cores")
    for name, aligner in aligners.items():
        start = cpu_seconds()
        alignments = aligner()
        seconds = cpu_seconds() - start
        print(f"{name}: {alignments.rows:,} pairs, {len(alignments.values):,} links, {seconds:.1f} s")
        if not options.corpus:
            gold = lines_of(read_block(HANSARDS / "gold"))
            for part, pairs in PARTS.items():
                print(f"  {part}: {error_rate(alignments, gold, pairs)}")
    print(f"phrasebeam's peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB")


if __name__ == "__main__":
    main()
