"""CPU seconds and peak memory of training an n-gram LM, beside KenLM.

    python bench/lm.py [TEXT...] [--order 4] [--characters] [--kenlm FOLDER]

TEXT is raw English, which is tokenised first; the default is data/europarl-fr-en/train.en.xz in
$PHRASEBEAM_SHARED. FOLDER holds lmplz and build_binary. Times include start-up, but not compiling.
"""

import argparse
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

EUROPARL = Path(os.environ.get("PHRASEBEAM_SHARED", "../shared"), "data/europarl-fr-en/train.en.xz")
PHRASEBEAM = [sys.executable, Path(__file__).parent.parent / "cli.py"]
IN_MEMORY = """
import sys
from phrasebeam.files import read_blocks
from phrasebeam.training.lm.train import train_lm
print(f"{sum(train_lm(read_blocks(sys.argv[1]), order=int(sys.argv[2])).counts):,} n-grams")
"""


def measure(title: str, *command: object) -> None:
    process = subprocess.Popen(list(map(str, command)), stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    peak = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    figures = f"{usage.ru_utime + usage.ru_stime:.1f} s, peak {peak:,.0f} MiB"
    print(f"{title}: {'failed' if status else figures}", flush=True)


def prepare(texts: list[Path], characters: bool, corpus: Path) -> None:
    """Another process tokenises, because children inherit the peak memory of this one."""
    tokens = 0
    with corpus.open("w", encoding="utf-8") as file:
        for text in texts:
            command = [*PHRASEBEAM, "text", "tokenize", "-i", text]
            with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as tokenizer:
                for line in tokenizer.stdout:
                    if units := "_".join(line.split()) if characters else line.split():
                        tokens += len(units)
                        print(" ".join(units), file=file)
    print(f"{tokens:,} tokens on {platform.platform()}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("texts", nargs="*", type=Path, default=[EUROPARL], metavar="TEXT")
    parser.add_argument("--order", default="4")
    parser.add_argument("--characters", action="store_true")
    parser.add_argument("--kenlm", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        corpus, arpa, tiny = (Path(scratch, name) for name in ("corpus", "lm.arpa", "tiny"))
        prepare(options.texts, options.characters, corpus)
        in_memory, to_arpa = [sys.executable, "-c", IN_MEMORY], [*PHRASEBEAM, "lm", "train", "-o", arpa]
        tiny.write_text("a b\n")
        for warm_up in [*in_memory, tiny, "3"], [*to_arpa, tiny]:
            subprocess.run(warm_up, capture_output=True, check=True)

        measure("train_lm, ready to decode", *in_memory, corpus, options.order)
        measure("lm train, to ARPA", *to_arpa, corpus, "--order", options.order)
        if options.kenlm:
            flags = "-o", options.order, "-S", "1G", "-T", scratch, "--discount_fallback"
            measure("lmplz, to ARPA", options.kenlm / "lmplz", *flags, "--text", corpus, "--arpa", arpa)
            measure("build_binary", options.kenlm / "build_binary", arpa, Path(scratch, "lm.binary"))


if __name__ == "__main__":
    main()
