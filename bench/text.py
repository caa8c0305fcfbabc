"""Words a second of text processing on one core, from a cold cache, beside sacremoses and Moses's scripts.

    python bench/text.py RAW_TEXT LANG TRUECASE_MODEL [--moses-scripts FOLDER]

"In" is normalising, tokenising and truecasing; "out" is detruecasing and detokenising the result.
Words are those of the raw text, and times are CPU seconds with reading and start-up left out.
"""

import argparse
import platform
import resource
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

import sacremoses

from phrasebeam.files import block_of, lines_of, read_blocks
from phrasebeam.text.pipeline import Pipeline
from phrasebeam.text.settings import TextSettings
from phrasebeam.text.truecase import read_truecase_model

Step = Callable[[bytes], bytes]


def phrasebeam_steps(lang: str, model: Path) -> tuple[Step, Step]:
    pipeline = Pipeline(TextSettings(lang, lang, truecase=read_truecase_model(model)))
    return pipeline.preprocess, pipeline.postprocess


def sacremoses_steps(lang: str, model: Path) -> tuple[Step, Step]:
    normalizer, tokenizer = sacremoses.MosesPunctNormalizer(lang), sacremoses.MosesTokenizer(lang)
    truecaser, detruecaser = sacremoses.MosesTruecaser(str(model)), sacremoses.MosesDetruecaser()
    detokenizer = sacremoses.MosesDetokenizer(lang)

    def preprocess(line: str) -> str:
        tokens = tokenizer.tokenize(normalizer.normalize(line), return_str=True)
        return truecaser.truecase(tokens, return_str=True, use_known=True)

    def postprocess(line: str) -> str:
        return detokenizer.detokenize(detruecaser.detruecase(line))

    return (
        lambda block: block_of(map(preprocess, lines_of(block))),
        lambda block: block_of(map(postprocess, lines_of(block))),
    )


def perl_steps(lang: str, model: Path, scripts: Path) -> tuple[Step, Step]:
    def chain(*commands: list[str]) -> Step:
        def run(block: bytes) -> bytes:
            for script, *options in commands:
                command = ["perl", str(scripts / script), *options]
                block = subprocess.run(command, input=block, capture_output=True, check=True).stdout
            return block

        return run

    return (
        chain(
            ["tokenizer/normalize-punctuation.perl", "-l", lang],
            ["tokenizer/tokenizer.perl", "-l", lang],
            ["recaser/truecase.perl", "--model", str(model)],
        ),
        chain(["recaser/detruecase.perl"], ["tokenizer/detokenizer.perl", "-l", lang]),
    )


def cpu_seconds() -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def timed(step: Step, blocks: list[bytes]) -> tuple[list[bytes], float]:
    started = cpu_seconds()
    return list(map(step, blocks)), cpu_seconds() - started


def report(name: str, steps: tuple[Step, Step], blocks: list[bytes]) -> None:
    words = sum(len(block.split()) for block in blocks)
    rates = []
    for step in steps:
        step(b".\n")  # loads kernels
        _, start_up = timed(step, [b".\n"])  # what a script pays at each call
        blocks, seconds = timed(step, blocks)
        rates.append(words / (seconds - start_up))
    print(f"{name:<12}{words:>12,}{rates[0]:>14,.0f}{rates[1]:>14,.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("text", type=Path)
    parser.add_argument("lang")
    parser.add_argument("model", type=Path)
    parser.add_argument("--moses-scripts", type=Path, help="the scripts folder of a Moses checkout")
    options = parser.parse_args()
    blocks = list(read_blocks(options.text))
    sample = [b"".join(blocks[:2])]  # The peers keep no cache, so a part shows their speed.
    print(f"{options.text.name}, {platform.machine()}, sacremoses {sacremoses.__version__}")
    print(f"{'':<12}{'words':>12}{'in, words/s':>14}{'out, words/s':>14}")
    report("phrasebeam", phrasebeam_steps(options.lang, options.model), blocks)
    report("sacremoses", sacremoses_steps(options.lang, options.model), sample)
    if options.moses_scripts:
        report("Perl", perl_steps(options.lang, options.model, options.moses_scripts), sample)


if __name__ == "__main__":
    main()
