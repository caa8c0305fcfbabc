"""How many misaligned pairs `corpus filter` catches, and how fast it is.

    python bench/filter.py [--data europarl-fr-en/train] [--pairs N] [--speed] [--threads N]

The data is a French-English corpus under $PHRASEBEAM_SHARED/data. 5% of its English side is shifted by one
line, in runs of 20, and 5% is swapped at random. The rest counts as good, though the corpus has faults of its
own. With --speed, the command runs on the corpus as it is; run without it first, to compile the kernels.
"""

import argparse
import os
import platform
import tempfile
from pathlib import Path

import numpy as np
from lm import PHRASEBEAM, measure

from phrasebeam.files import read_block
from phrasebeam.training.select.files import filter_files

DATA = Path(os.environ.get("PHRASEBEAM_SHARED", "../shared"), "data")
SHARE, RUN = 0.05, 20


def report_quality(corpus: list[Path], pairs: int | None, scratch: Path, threads: int) -> None:
    source, target = (read_block(path).split(b"\n")[:-1][:pairs] for path in corpus)
    random, lines = np.random.default_rng(0), np.arange(len(source) - 1)
    shifted = (random.random(len(lines)) < SHARE)[lines // RUN]
    swapped = ~shifted & (random.random(len(lines)) < SHARE / (1 - SHARE))
    partners = lines + shifted
    partners[swapped] = random.permutation(lines[swapped])
    noisy = scratch / "fr", scratch / "en"
    for path, side, rows in zip(noisy, (source, target), (lines, partners), strict=True):
        path.write_bytes(b"".join(side[row] + b"\n" for row in rows))
    output = scratch / "kept.fr", scratch / "kept.en"
    costs = filter_files(noisy, output, source_lang="fr", target_lang="en", threads=threads).costs
    kinds = shifted, swapped, ~shifted & ~swapped
    print(f"{len(lines):,} pairs\n--max-cost  shifted caught  swapped caught       good lost")
    for limit in 0.2, 0, -0.2, -0.4:
        print(f"{limit:10}" + "".join(f"{np.mean(costs[kind] > limit):16.2%}" for kind in kinds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", default="europarl-fr-en/train")
    parser.add_argument("--pairs", type=int)
    parser.add_argument("--speed", action="store_true")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()
    corpus = [DATA / f"{options.data}.{lang}.xz" for lang in ("fr", "en")]
    with tempfile.TemporaryDirectory() as scratch:
        if options.speed:
            output = Path(scratch, "fr"), Path(scratch, "en")
            flags = "--source-lang=fr", "--target-lang=en", f"--threads={options.threads}"
            title = f"corpus filter on {platform.platform()}"
            measure(title, *PHRASEBEAM, "corpus", "filter", *corpus, "-o", *output, *flags)
        else:
            report_quality(corpus, options.pairs, Path(scratch), options.threads)


if __name__ == "__main__":
    main()
