"""Training a whole system. Each stage reads the files of earlier ones, so that its memory is free again."""

import json
import logging
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..files import read_sentences, require_vacant
from ..formats.pharaoh import check_alignments, read_alignments
from ..formats.tensors import TensorFile, write_tensors
from ..kernels.devices import choose_device
from ..model.assemble import assemble_model
from ..model.features import Feature, Kind
from ..model.folder import (
    lm_tensors,
    load_model,
    ragged_tensors,
    read_lm,
    read_ragged,
    read_words,
    save_second_pass,
    save_weights,
    word_tensors,
    write_model,
)
from ..model.moses_text import detect_text, stated_text
from ..model.report import update_report
from ..ragged import Ragged
from ..text.settings import TextSettings
from ..threads import thread_count
from ..translator import Translator
from ..tuning.devset import DevSet, read_dev
from ..tuning.loop import tune_weights
from ..tuning.objective import metric_named
from .align import align
from .corpus import Corpus, read_parallel, spell_out
from .cslm.settings import CslmSettings
from .holdout import held_out_set, hold_out
from .lm.train import MAX_ORDER, train_lm
from .phrases.extract import extract_phrases
from .prepare import prepare
from .second_pass import with_lm
from .second_stages import SecondStages
from .stages import Progress, Share, fingerprint, no_progress, open_stages

File = str | Path
Facts = dict[str, Any]

STARTING_WEIGHTS = {
    Feature("TranslationModel0", Kind.PHRASE_TABLE, 4): 0.06,
    Feature("LexicalReordering0", Kind.REORDERING, 6): 0.06,
    Feature("LM0", Kind.LM, 1): 0.12,
    Feature("Distortion0", Kind.DISTORTION, 1): 0.05,
    Feature("WordPenalty0", Kind.WORD_PENALTY, 1): -0.2,
    Feature("PhrasePenalty0", Kind.PHRASE_PENALTY, 1): 0.03,
}

_TENSORS, _TEXT, _DEV = "tensors.safetensors", "text.json", "dev.json"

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
        rescore_order: give the second pass an LM of this order, in the place of the search's.
        cslm: give the second pass a CSLM, with the default settings or with these.
    """
    text = stated_text(source_lang, target_lang, None, normalize=True)
    _check_settings(text, tokenized, alignments, [lm_order, rescore_order], seed)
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
        if not (dev_set := dev_set or _stored_dev(data)) and (cslm or rescore_order):
            raise InputError(
                "a second pass needs a dev set, and the corpus is too small to spare one; give --dev"
            )
        aligned = (
            data
            if links
            else stages.run("align", "Aligning words", data.name, partial(_align, data, threads))
        )
        lm = stages.run("lm", "Training the LM", (data.name, lm_order), partial(_train_lm, data, lm_order))
        extraction = partial(_extract, data, aligned, lm, tokenized, threads)
        system = stages.run("phrases", "Extracting phrases", (aligned.name, lm.name), extraction)
        trained = replace(load_model(system), second_pass=None)
        if dev_set:
            translator = Translator(trained, device=device, threads=threads, tokenized=tokenized)
            tuning = partial(_tune, translator, dev_set, metric, seed)
            tuned = stages.run("tune", "Tuning", (system.name, dev_set, metric, seed), tuning)
            trained = trained.with_weights(np.array(stages.facts["tune"]["weights"]))
            save_weights(system, trained)
            second = SecondStages(stages, dev_set, tokenized, seed, device, threads)
            if rescore_order:
                work = partial(_train_lm, data, rescore_order)
                lm = stages.run(
                    "second_lm", "Training the second pass's LM", (data.name, rescore_order), work
                )
                trained = with_lm(trained, read_lm(TensorFile(lm / _TENSORS)), replacing=True)
            if cslm:
                cslm = CslmSettings() if cslm is True else cslm
                trained = second.add_cslm(trained, lm.name, partial(_lm_text, data), cslm)
            if trained.second_pass:
                trained = second.tune(trained, (tuned.name, lm.name, cslm), metric)
        save_second_pass(system, trained)
        update_report(system, stages.facts)
        stages.deliver(system, destination)
    log.info(f"The model is in {model}.")
    return stages.facts


def _check_settings(
    text: TextSettings | None,
    tokenized: bool,
    alignments: File | None,
    lm_orders: list[int | None],
    seed: int,
) -> None:
    if not (text or tokenized):
        raise InputError("give --source-lang and --target-lang, or --tokenized if the text is tokens already")
    if alignments and not tokenized:
        message = "links count tokens, so give the tokenised corpus that they were made for, with --tokenized"
        raise InputError(message, alignments)
    for order in lm_orders:
        if order is not None and not 1 <= order <= MAX_ORDER:
            raise InputError(f"the LM's order must be from 1 to {MAX_ORDER}, not {order}")
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")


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
    held = np.zeros(0, np.int64) if hold_seed is None else hold_out(prepared, hold_seed)
    if len(held):
        (folder / _DEV).write_text(json.dumps(held_out_set(texts.source, texts.target, held)))
    pairs = np.setdiff1d(prepared.kept, held)
    words, source, target = prepared.corpus.take(pairs)
    fluent = prepared.corpus.target.take(np.setdiff1d(np.flatnonzero(prepared.fluent), held))
    parts = {"source": source, "target": target, "lm": Ragged.concatenate([fluent, prepared.monolingual])}
    tensors = word_tensors(words)
    for name, sentences in parts.items():
        tensors |= ragged_tensors(name, sentences)
    if texts.alignments:
        check_alignments(texts.alignments, *prepared.corpus[1:], texts.alignments_file)
        tensors |= _link_tensors(texts.alignments.take(pairs))
    write_tensors(tensors, folder / _TENSORS)
    if prepared.text:
        (folder / _TEXT).write_text(json.dumps(asdict(prepared.text), default=bytes.decode))
    counts = {"pairs_read": prepared.corpus.pairs, "dropped": prepared.dropped, "held_out": len(held)}
    return (
        counts | {"pairs": len(pairs)} | {f"{name}_words": len(part.values) for name, part in parts.items()}
    )


def _align(data: Path, threads: int, folder: Path, share: Share) -> Facts:
    links = align(_stored_corpus(data), threads=threads, progress=share)
    write_tensors(_link_tensors(links), folder / _TENSORS)
    return {"links": len(links.values)}


def _train_lm(data: Path, order: int, folder: Path, share: Share) -> Facts:
    lm = train_lm(_lm_text(data), order=order)
    write_tensors(lm_tensors(lm), folder / _TENSORS)
    return {"ngrams": lm.counts}


def _extract(
    data: Path, aligned: Path, lm: Path, tokenized: bool, threads: int, folder: Path, share: Share
) -> Facts:
    corpus, links = (
        _stored_corpus(data),
        read_ragged(TensorFile(aligned / _TENSORS), "links", None, np.int32, 2),
    )
    table = extract_phrases(
        corpus, links._replace(values=links.values.astype(np.int16)), threads=threads, progress=share
    )
    weights = [weight for feature, weight in STARTING_WEIGHTS.items() for _ in range(feature.size)]
    model = assemble_model(
        corpus.words, table, [read_lm(TensorFile(lm / _TENSORS))], [*STARTING_WEIGHTS], weights
    )
    if (data / _TEXT).exists():
        fields = json.loads((data / _TEXT).read_text())
        text = TextSettings(
            **fields | {"truecase": None if fields["truecase"] is None else fields["truecase"].encode()}
        )
        model = replace(model, text=detect_text(text, model) if tokenized else text)
    write_model(model, folder)
    return {"phrase_pairs": len(table.scores)}


def _tune(translator: Translator, dev: DevSet, metric: str, seed: int, folder: Path, share: Share) -> Facts:
    return tune_weights(translator, *dev, metric=metric, seed=seed, progress=share).facts()


def _link_tensors(links: Ragged) -> dict[str, np.ndarray]:
    return ragged_tensors("links", links._replace(values=links.values.astype(np.int32)))


def _stored_corpus(data: Path) -> Corpus:
    file = TensorFile(data / _TENSORS)
    return Corpus(
        read_words(file), *(read_ragged(file, name, None, np.int32) for name in ("source", "target"))
    )


def _lm_text(data: Path) -> Iterable[bytes]:
    file = TensorFile(data / _TENSORS)
    return spell_out(read_words(file), read_ragged(file, "lm", None, np.int32))


def _stored_dev(data: Path) -> DevSet | None:
    return DevSet(*json.loads((data / _DEV).read_text())) if (data / _DEV).exists() else None
