"""Lattice decoding on one core: model score and speed on moses/fisher, and BLEU against the best path.

python bench/lattices.py SHARED
"""

import resource
import sys
import tempfile
import time
from pathlib import Path

from phrasebeam import Translator, train, tune
from phrasebeam.files import lines_of, read_block
from phrasebeam.model.moses import read_moses
from phrasebeam.tuning.scoring import score_files

LATTICES = {"input_format": "plf", "log_weights": True}


def main(shared: Path, scratch: Path) -> None:
    model, lattices = (
        read_moses(shared / "moses/fisher/moses.ini"),
        lines_of(read_block(shared / "moses/fisher/input.plf")),
    )
    mean = Translator(model, device="cpu", input_format="plf").nbest(lattices, 1).scores.mean()
    translator, started = Translator(model, device="cpu", threads=1, input_format="plf"), time.process_time()
    translator.translate(lattices)
    print(f"{len(lattices)} lattices: mean score {mean:.3f} in {time.process_time() - started:.2f} CPU s")

    data, folder = shared / "data/fisher-es-en", scratch / "model"
    dev, test = (sorted(data.glob(f"{name}.en.?")) for name in ("dev", "test"))
    train(
        folder,
        (data / "train.es", data / "train.en"),
        [data / "dev.es", *dev],
        source_lang="es",
        target_lang="en",
    )
    Translator(folder).translate_file(data / "test.es", scratch / "best path")
    tune(folder, [data / "dev.plf.xz", *dev], **LATTICES)
    started = time.process_time()
    Translator(folder, device="cpu", **LATTICES).translate_file(data / "test.plf.xz", scratch / "lattices")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"Test lattices: {time.process_time() - started:.1f} CPU s; peak of the whole run {peak:.0f} MiB")
    for name, scores in score_files([scratch / "best path", scratch / "lattices"], test, "bleu"):
        print(f"{Path(name).name:10} {scores['bleu']}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
