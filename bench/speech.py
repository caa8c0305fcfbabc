"""Quality on recogniser-like input: a matched system against a plain one, and the restorer.

    python bench/speech.py WORK [--threads N]

It trains on TED English-French, and keeps its models in the folder WORK for the next run. The input is the
test set's source in lower case, with no punctuation and with numbers as words. BLEU is cased, against the
references as they are.
"""

import argparse
import os
import time
from collections import Counter
from pathlib import Path

from phrasebeam import Translator, train, train_restorer
from phrasebeam.files import block_of, lines_of, read_block
from phrasebeam.text.marks import MARKS, NO_MARK, marked_words
from phrasebeam.text.spoken.digits import DigitWriter
from phrasebeam.text.spoken.forms import recognizer_like, verbatim
from phrasebeam.tuning.objective import Objective

TED = Path(os.environ.get("PHRASEBEAM_SHARED", Path(__file__).parents[2] / "shared")) / "data" / "ted-en-fr"
CLASSES = {"comma": ",:", "full stop": ".!;", "question mark": "?", "all marks": ",:.!;?"}


def train_models(work: Path, threads: int | None) -> None:
    corpus, dev = (TED / "train.en.xz", TED / "train.fr.xz"), [TED / "dev.en", TED / "dev.fr"]
    for name, spoken in (("plain", None), ("matched", "recognizer")):
        if not (work / name).exists():
            train(
                work / name, corpus, dev, source_lang="en", target_lang="fr", spoken=spoken, threads=threads
            )
    if not (work / "restorer").exists():
        train_restorer(work / "restorer", corpus[0], dev[0], lang="en", threads=threads)


def words_and_classes(block: bytes) -> list[tuple[str, str]]:
    """Each word, and the class of the mark after it."""
    pairs = []
    for token in marked_words()(block).decode().split():
        if token not in MARKS:
            pairs.append((token, ""))
        elif token != NO_MARK:
            pairs[-1] = pairs[-1][0], next(name for name, marks in CLASSES.items() if token[-1] in marks)
    return pairs


def report_restorer(restorer: Translator, original: bytes) -> None:
    bare = [line.lower() for line in lines_of(original)]  # The restorer drops the marks by itself.
    restorer.translate(bare[:10])
    started = time.process_time()
    restored = block_of(restorer.translate(bare))
    seconds = time.process_time() - started
    pairs = list(zip(words_and_classes(original), words_and_classes(restored), strict=True))
    assert all(true.lower() == guess.lower() for (true, _), (guess, _) in pairs)
    right = sum(true == guess for (true, _), (guess, _) in pairs)
    lower = sum(true == true.lower() for (true, _), _ in pairs)
    print(f"Restorer: {len(pairs):,} words, {len(pairs) / seconds:,.0f} a CPU second")
    print(
        f"  case accuracy {100 * right / len(pairs):.1f}% (all lower case: {100 * lower / len(pairs):.1f}%)"
    )
    counts = Counter((true, guess) for (_, true), (_, guess) in pairs)
    for name in CLASSES:
        chosen = set(CLASSES) if name == "all marks" else {name}
        hits = sum(counts[one, one] for one in chosen)
        wanted, given = (sum(n for pair, n in counts.items() if pair[side] in chosen) for side in (0, 1))
        shares = f"precision {100 * hits / given:.1f}, recall {100 * hits / wanted:.1f}"
        print(f"  {name}: {shares}, F1 {200 * hits / (wanted + given):.1f}")


def report_steps() -> None:
    text = read_block(TED / "train.en.xz")
    steps = {
        "verbatim": verbatim("en"),
        "recogniser-like": recognizer_like("en"),
        "digits": DigitWriter("en"),
    }
    for name, step in steps.items():
        step(b"1\n")
        started = time.process_time()
        step(text)
        print(f"{name}: {len(text.split()) / (time.process_time() - started):,.0f} words a CPU second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("work", type=Path)
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    work, threads = options.work, options.threads
    work.mkdir(exist_ok=True)
    train_models(work, threads)

    written = read_block(TED / "test.en")
    heard = recognizer_like("en")(written)
    plain, matched = (Translator(work / name, threads=threads) for name in ("plain", "matched"))
    restoring = Translator(work / "plain", threads=threads, restore_before=work / "restorer")
    bleu = Objective(lines_of(read_block(TED / "test.fr")))
    for title, translator, source in [
        ("plain system, written input", plain, written),
        ("plain system", plain, heard),
        ("matched system", matched, heard),
        ("restorer, plain system", restoring, heard),
        ("digits, restorer, plain system", restoring, DigitWriter("en")(heard)),
    ]:
        translations = block_of(translator.translate(lines_of(source)))
        print(f"{title}: BLEU {bleu.score(bleu.statistics(translations)):.2f}")
    report_restorer(Translator(work / "restorer", threads=threads), written)
    report_steps()


if __name__ == "__main__":
    main()
