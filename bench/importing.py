"""CPU seconds and peak memory of `import` and `export`, and the time to load the model.

    python bench/importing.py [MOSES_INI]

The default is moses/europarl in $PHRASEBEAM_SHARED. Times include start-up. Each command runs twice and
the second run counts, so that compiling does not.
"""

import argparse
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from phrasebeam.model.folder import load_model

EUROPARL = Path(os.environ.get("PHRASEBEAM_SHARED", "../shared"), "moses/europarl/moses.ini")
CLI = Path(__file__).parent.parent / "cli.py"


def measure(command: str, source: Path, folder: Path) -> None:
    for _ in range(2):
        shutil.rmtree(folder, ignore_errors=True)
        process = subprocess.Popen([sys.executable, CLI, command, source, folder])
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{command} failed")
    peak = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    size = sum(path.stat().st_size for path in folder.iterdir()) / (1 << 20)
    print(f"{command}: {usage.ru_utime + usage.ru_stime:.1f} s, peak {peak:,.0f} MiB, writes {size:,.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("moses_ini", nargs="?", type=Path, default=EUROPARL)
    ini = parser.parse_args().moses_ini
    print(f"{ini} on {platform.platform()}")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "model")
        measure("import", ini, folder)
        measure("export", folder, Path(scratch, "export"))
        start = time.process_time()
        model = load_model(folder)
        print(f"load: {1000 * (time.process_time() - start):.1f} ms")
        print(f"{len(model.table.scores):,} pairs, {sum(sum(lm.counts) for lm in model.lms):,} n-grams")


if __name__ == "__main__":
    main()
