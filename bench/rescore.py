"""Perplexity, test BLEU and speed of a 3-gram, a 4-gram and a CSLM, on TED en-fr or Europarl fr-en.

    python bench/rescore.py ted|europarl FOLDER [--minutes N] [--device auto] [--threads N]

The corpora are those in $PHRASEBEAM_SHARED. FOLDER keeps the systems and their translations, and a later
run does only the steps whose results are missing. Each p is from a paired bootstrap against the 4-gram.
"""

import argparse
import json
import logging
import os
import platform
import shutil
import time
from pathlib import Path

from phrasebeam import Translator, add_cslm, load_model, train, tune
from phrasebeam.files import lines_of, new_folder, read_block
from phrasebeam.kernels.devices import choose_device
from phrasebeam.model.folder import save_second_pass
from phrasebeam.model.report import read_report
from phrasebeam.training.cslm.settings import CslmSettings
from phrasebeam.training.lm.perplexity import file_perplexity
from phrasebeam.training.second_pass import model_perplexities, with_lm
from phrasebeam.tuning.scoring import compare

DATA = Path(os.environ.get("PHRASEBEAM_SHARED", "../shared"), "data")
CORPORA = {"ted": ("ted-en-fr", "en", "fr"), "europarl": ("europarl-fr-en", "fr", "en")}
SYSTEMS = {
    "order4": "4-gram",
    "order3": "3-gram",
    "rescored": "3-gram, then 4-gram",
    "cslm": "4-gram, then CSLM",
}


class Experiment:
    def __init__(self, corpus: str, folder: Path, device: str, threads: int | None):
        name, *self.languages = CORPORA[corpus]
        self.data, self.folder = DATA / name, folder
        self.hardware = {"device": choose_device(device), "threads": threads}

    def files(self, part: str) -> list[Path]:
        return [next(self.data.glob(f"{part}.{language}*")) for language in self.languages]

    def build(self, minutes: float | None) -> None:
        order3, order4, rescored, cslm = (
            self.folder / name for name in ("order3", "order4", "rescored", "cslm")
        )
        languages = dict(zip(("source_lang", "target_lang"), self.languages, strict=True))
        for order, system in (3, order3), (4, order4):
            if not system.exists():
                train(
                    system,
                    self.files("train"),
                    self.files("dev"),
                    lm_order=order,
                    **languages,
                    **self.hardware,
                )
        if not linked_copy(order3, rescored).second_pass:
            save_second_pass(rescored, with_lm(load_model(order3), load_model(order4).lms[0], replacing=True))
        if not linked_copy(order4, cslm).second_pass:
            texts = self.files("train")[1], self.files("dev")[1]
            add_cslm(cslm, *texts, CslmSettings(minutes=minutes), **self.hardware)
        for system in rescored, cslm:
            if load_model(system).second_pass.weights is None:
                tune(system, self.files("dev"), passes="second", **self.hardware)

    def translate(self, name: str) -> dict:
        """The test set's translations, and the time that they took once the kernels were loaded."""
        result = self.folder / f"{name}.{self.hardware['device'].partition(':')[0]}.json"
        if not result.exists():
            sources = lines_of(read_block(self.files("test")[0]))
            translator = Translator(self.folder / name, **self.hardware)
            translator.translate(sources[:10])
            wall, cpu = time.perf_counter(), time.process_time()
            lines = translator.translate(sources)
            times = {"wall": time.perf_counter() - wall, "cpu": time.process_time() - cpu}
            result.write_text(json.dumps({"lines": lines, "words": len(" ".join(sources).split())} | times))
        return json.loads(result.read_text())

    def perplexity(self, name: str) -> float:
        """Of the system's last LM on the test references, unknown words included."""
        system, text = self.folder / name, self.files("test")[1]
        if name == "cslm":
            return model_perplexities(system, text, **self.hardware).mixture
        return [*file_perplexity(system, text).values()][-1].with_unknown

    def print_table(self) -> None:
        runs = [self.translate(name) for name in SYSTEMS]
        scores = compare([run["lines"] for run in runs], lines_of(read_block(self.files("test")[1])), "bleu")
        print(f"{self.data.name}; {self.hardware}; {platform.platform()}; {scores[0]['bleu'].signature}")
        print("| System | Perplexity | Dev BLEU | Test BLEU | p | Words/s | Words per CPU second |")
        print("|---" * 7 + "|")
        for (name, title), run, score in zip(SYSTEMS.items(), runs, scores, strict=True):
            report, bleu = read_report(self.folder / name), score["bleu"]
            cells = [
                title,
                f"{self.perplexity(name):.1f}",
                f"{report.get('tune_second_pass', report['tune'])['score']:.2f}",
                f"{bleu.score:.2f}",
                "" if bleu.p_value is None else f"{bleu.p_value:.3f}",
                *(f"{run['words'] / run[clock]:,.0f}" for clock in ("wall", "cpu")),
            ]
            print(f"| {' | '.join(cells)} |")


def linked_copy(system: Path, copy: Path):
    """Load the copy, made now if need be. Changes to a model replace its files, so links are safe."""
    if not copy.exists():
        with new_folder(copy) as temporary:
            shutil.copytree(system, temporary, copy_function=os.link, dirs_exist_ok=True)
    return load_model(copy)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("corpus", choices=CORPORA)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--minutes", type=float, help="a time budget for training the CSLM")
    parser.add_argument("--device", default="auto")
    parser.add_argument("--threads", type=int)
    options = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    options.folder.mkdir(parents=True, exist_ok=True)
    experiment = Experiment(options.corpus, options.folder, options.device, options.threads)
    experiment.build(options.minutes)
    experiment.print_table()


if __name__ == "__main__":
    main()
