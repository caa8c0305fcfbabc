"""Training a whole system."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path

from ..errors import InputError
from ..files import read_sentences, require_vacant
from ..formats.pharaoh import check_alignments, read_alignments
from ..kernels.devices import choose_device
from ..model.features import USUAL_WEIGHTS, Feature, Kind
from ..model.folder import (
    load_model,
    save_second_pass,
)
from ..model.moses_text import stated_text
from ..model.report import update_report
from ..ragged import Ragged
from ..text.settings import Spoken, SpokenSide, TextSettings
from ..threads import thread_count
from ..tuning.devset import read_dev
from ..tuning.objective import metric_named
from .corpus import read_parallel
from .cslm.settings import CslmSettings
from .first_stages import Facts, FirstStages, Shape, check_training, store_prepared, stored_dev, stored_lm
from .holdout import held_out_set, hold_out
from .prepare import prepare, spoken_settings
from .second_pass import with_lm
from .second_stages import SecondStages
from .stages import Progress, Share, fingerprint, no_progress, open_stages

File = str | Path

_FEATURES = [
    Feature("TranslationModel0", Kind.PHRASE_TABLE, 4),
    Feature("LexicalReordering0", Kind.REORDERING, 6),
    Feature("LM0", Kind.LM, 1),
    Feature("Distortion0", Kind.DISTORTION, 1),
    Feature("WordPenalty0", Kind.WORD_PENALTY, 1),
    Feature("PhrasePenalty0", Kind.PHRASE_PENALTY, 1),
]
STANDARD = Shape({feature: USUAL_WEIGHTS[feature.kind] for feature in _FEATURES})

log = logging.getLogger(__name__)


@dataclass
class _Texts:
    """The input files as blocks."""

    source: list[bytes]
    target: list[bytes]
    monolingual: list[bytes]
    alignments: Ragged | None
    alignments_file: File | None

    def fingerprints(self) -> list[str]:
        links = [array.tobytes() for array in self.alignments or ()]
        return [fingerprint(blocks) for blocks in (self.source, self.target, self.monolingual, links)]


def train(
    model: File,
    corpus: tuple[File, File],
    dev: Sequence[File] | None = None,
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    monolingual: Sequence[File] = (),
    tokenized: bool = False,
    alignments: File | None = None,
    spoken: Spoken | None = None,
    spoken_side: SpokenSide = "source",
    digits: bool = False,
    lm_order: int = 4,
    rescore_order: int | None = None,
    cslm: bool | CslmSettings = False,
    metric: str = "bleu",
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Facts:
    """Train and tune a system in the new folder `model`, and return the report that stays there.

    A killed run goes on from its last finished stage. The device and threads change only the CSLM.

    Args:
        corpus: the source and the target file, line by line.
        dev: the source to tune on, then one or more references. Without it, pairs are held out.
        monolingual: more target text for the LM.
        tokenized: all the files hold tokens already. Then the languages may be left out.
        alignments: the user's own links between those tokens, in Pharaoh format.
        spoken: train on this spoken form of the source, or of both sides if `spoken_side` says so.
        digits: the model turns spelled numbers in its output into digits.
        rescore_order: give the second pass an LM of this order, in the place of the search's.
        cslm: give the second pass a CSLM, with the default settings or with these.
    """
    text = stated_text(source_lang, target_lang, None, normalize=True)
    _check_settings(text, tokenized, alignments)
    check_training([lm_order, rescore_order], seed)
    text = spoken_settings(text, spoken, spoken_side, digits, tokenized)
    metric_named(metric)
    device, threads, destination = choose_device(device), thread_count(threads), require_vacant(model)
    dev_set = None if dev is None else read_dev(dev)
    with open_stages(destination.with_name(f"{destination.name}.training"), progress) as stages:
        more = [monolingual] if isinstance(monolingual, File) else monolingual
        links = None if alignments is None else read_alignments(alignments)
        texts = _Texts(
            *read_parallel(*corpus), list(chain.from_iterable(map(read_sentences, more))), links, alignments
        )
        hold_seed = None if dev_set else seed
        inputs = version("phrasebeam"), texts.fingerprints(), text, tokenized, hold_seed
        data = stages.run(
            "prepare",
            "Preparing the text",
            inputs,
            partial(_prepare, texts, text, tokenized, hold_seed, threads),
        )
        del texts
        if not (dev_set := dev_set or stored_dev(data)) and (cslm or rescore_order):
            raise InputError(
                "a second pass needs a dev set, and the corpus is too small to spare one; give --dev"
            )
        first = FirstStages(stages, data, tokenized, device, threads)
        aligned = data if links else first.align()
        lm = first.train_lm(lm_order)
        system = first.extract(aligned, lm, STANDARD)
        trained = replace(load_model(system), second_pass=None)
        if dev_set:
            tuned, trained = first.tune(system, trained, dev_set, metric, seed)
            second = SecondStages(stages, dev_set, tokenized, seed, device, threads)
            if rescore_order:
                lm = first.train_lm(rescore_order, "second_lm", "Training the second pass's LM")
                trained = with_lm(trained, stored_lm(lm), replacing=True)
            if cslm:
                cslm = CslmSettings() if cslm is True else cslm
                trained = second.add_cslm(trained, lm.name, first.lm_text, cslm)
            if trained.second_pass:
                trained = second.tune(trained, (tuned.name, lm.name, cslm), metric)
        save_second_pass(system, trained)
        update_report(system, stages.facts)
        stages.deliver(system, destination)
    log.info(f"The model is in {model}.")
    return stages.facts


def _check_settings(text: TextSettings | None, tokenized: bool, alignments: File | None) -> None:
    if not (text or tokenized):
        raise InputError("give --source-lang and --target-lang, or --tokenized if the text is tokens already")
    if alignments and not tokenized:
        message = "links count tokens, so give the tokenised corpus that they were made for, with --tokenized"
        raise InputError(message, alignments)


def _prepare(
    texts: _Texts,
    text: TextSettings | None,
    tokenized: bool,
    hold_seed: int | None,
    threads: int,
    folder: Path,
    share: Share,
) -> Facts:
    prepared = prepare(
        texts.source, texts.target, text, monolingual=texts.monolingual, tokenized=tokenized, threads=threads
    )
    if texts.alignments:
        check_alignments(texts.alignments, *prepared.corpus[1:], texts.alignments_file)
    held = hold_out(prepared, hold_seed)
    dev = held_out_set(texts.source, texts.target, held) if len(held) else None
    return store_prepared(prepared, held, dev, texts.alignments, folder)
