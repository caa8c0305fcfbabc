"""CPU seconds to read and to clean lattices, and what cleaning does to them.

    python bench/lattice_tools.py [--transcript FILE SLF...]

Without files, it takes the Fisher test lattices in $PHRASEBEAM_SHARED. They have no transcript there, so
the corpus's oracle paths stand in: those come from larger lattices. Times do not cover compiling.
"""

import argparse
import os
import platform
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from phrasebeam.formats.lattice_files import read_lattices
from phrasebeam.lattice.convert import convert_lattices

FISHER = Path(os.environ.get("PHRASEBEAM_SHARED", "../shared"), "data/fisher-es-en")


def show(title: str, work: Callable[[], object]) -> None:
    work()
    start = time.process_time()
    result = work()
    print(f"\n{title}: {time.process_time() - start:.2f} CPU s\n{result}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="*", metavar="SLF")
    parser.add_argument("--transcript")
    options = parser.parse_args()
    files, format, transcript = options.files, "slf", options.transcript
    if not files:
        files, format, transcript = [FISHER / "test.plf.xz"], "plf", FISHER / "test.oracle.es"

    print(f"{platform.platform()}, one thread")
    show(
        "read",
        lambda: f"{sum(len(read_lattices(one, format, log_weights=True).jumps) for one in files)} arcs",
    )
    convert = partial(
        convert_lattices,
        files,
        os.devnull,
        input_format=format,
        log_weights=True,
        transcript=transcript,
        threads=1,
    )
    for output_format in "plf", "cn":
        show(f"clean to {output_format}", partial(convert, output_format=output_format))


if __name__ == "__main__":
    main()
