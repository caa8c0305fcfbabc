"""Giving a model a second pass."""

import logging
import shutil
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import path_list, read_sentences
from ..formats.arpa import read_arpa
from ..kernels.devices import choose_device
from ..model.cslm import Cslm
from ..model.folder import load_model, save_second_pass
from ..model.model import Model
from ..model.ngram_build import build_lm
from ..model.report import update_report
from ..model.second_pass import Over, check_list_size
from .cslm.mixture import CslmPerplexities, cslm_perplexities
from .cslm.settings import CslmSettings
from .cslm.train import train_cslm
from .extras import (
    checked_view,
    has_lm,
    main_lm,
    preparer_of,
    usual_order,
    with_added_lm,
    with_cslm,
    with_list_size,
    with_lm,
)
from .lm.train import check_order, train_lm
from .stages import Progress, no_progress
from .target_files import read_targets

File = str | Path

CHECKPOINTS = "cslm-checkpoints"

log = logging.getLogger(__name__)


def add_lm(
    model: File,
    texts: File | Sequence[File],
    *,
    over: Over | None = None,
    order: int | None = None,
    tagger: File | None = None,
    pretagged: bool = False,
    nbest: int | None = None,
    tokenized: bool = False,
) -> str:
    """Train a back-off LM, and add it to those in a model folder's second pass. Returns its name.

    Args:
        texts: in the target language; raw if the model takes raw text, unless `tokenized`.
        over: words, tags or enriched units; by default the model's own tokens.
        order: by default 7 for tags, and else 4.
        tagger: a spaCy pipeline, by name or folder, for a model that has no tags yet.
        pretagged: or else the texts hold word|TAG tokens, and a tagger is learnt from them.
        nbest: the size of the lists.
    """
    texts = path_list(texts)
    _check_arguments(len(texts), 0, None, order, nbest)
    system, over = _open(model, over)
    system, corpora = read_targets(
        system, texts, [], over, tagger=tagger, pretagged=pretagged, tokenized=tokenized
    )
    lm = train_lm(chain.from_iterable(corpora), order=order or usual_order(over))
    system = with_list_size(with_added_lm(system, lm, over), nbest)
    name = main_lm(system, over)
    _store(model, system, {name: {"ngrams": lm.counts}})
    return name


def add_cslm(
    model: File,
    texts: File | Sequence[File],
    dev: File,
    settings: CslmSettings | None = None,
    *,
    over: Over | None = None,
    tagger: File | None = None,
    pretagged: bool = False,
    shares: Sequence[float] = (),
    lm: File | None = None,
    lm_order: int | None = None,
    replacing: bool = False,
    nbest: int | None = None,
    tokenized: bool = False,
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = no_progress,
) -> dict[str, Any]:
    """Train a CSLM for a model folder's second pass, in the place of any over the same tokens.

    Returns its report. The model changes only if all goes well, and a killed run goes on from its last
    checkpoint.

    Args:
        texts, dev: in the target language; raw if the model takes raw text, unless `tokenized`.
        over, tagger, pretagged: as for `add_lm`. If the model has no such back-off LM, one is trained.
        shares: for each of the texts, how much of it an epoch draws; by default all.
        lm: an ARPA file, as a back-off LM for the second pass and for the CSLM to build on.
        lm_order: or else train such an LM on the texts, with this order.
        replacing: each new LM takes the place of the one before it, and does not join it.
        nbest: the size of the lists.
    """
    texts = path_list(texts)
    _check_arguments(len(texts), len(shares), lm, lm_order, nbest)
    device, (system, over) = choose_device(device), _open(model, over)
    if not (over or has_lm(system, None) or lm or lm_order):
        raise InputError(
            "a CSLM needs a back-off LM, and this model has none; give --lm or --lm-order", model
        )
    if lm:
        system = with_lm(system, build_lm(read_arpa(lm)), replacing, over)
    system, (*corpora, held) = read_targets(
        system, texts, [dev], over, tagger=tagger, pretagged=pretagged, tokenized=tokenized
    )
    if lm_order or not has_lm(system, over):
        backoff = train_lm(chain.from_iterable(corpora), order=lm_order or usual_order(over))
        system = with_lm(system, backoff, replacing, over)
    checkpoints = Path(model, CHECKPOINTS)
    cslm, facts = train_cslm(
        system.backoff_lms[main_lm(system, over)],
        list(zip(corpora, shares or [1.0] * len(corpora), strict=True)),
        held,
        settings,
        device=device,
        threads=threads,
        seed=seed,
        checkpoints=checkpoints,
        progress=progress,
    )
    _store(model, with_cslm(system, cslm, replacing, nbest, over), {cslm_stage(over): facts})
    shutil.rmtree(checkpoints)
    return facts


def model_perplexities(
    model: File,
    text: File | None,
    *,
    over: Over | None = None,
    tokenized: bool = False,
    device: str = "auto",
    threads: int | None = None,
) -> CslmPerplexities:
    """Of a model folder's CSLM and its parts, on text that is raw or tokens as for `add_cslm`.

    `over` chooses among several CSLMs; by default it is the one over the model's own tokens, or the last.
    """
    system = load_model(model)
    pairs = zip(second.extras, second.lms, strict=True) if (second := system.second_pass) else ()
    cslms = {extra.over: lm for extra, lm in pairs if isinstance(lm, Cslm)}
    view = checked_view(system, over) if over or None in cslms else next(reversed(cslms), None)
    if view not in cslms:
        which = f" over {over}" if over else ""
        raise InputError(f"this model has no CSLM{which}; add one with `phrasebeam cslm train`", model)
    blocks = map(preparer_of(system, tokenized, view), read_sentences(text))
    return cslm_perplexities(cslms[view], blocks, device=choose_device(device), threads=threads)


def cslm_stage(over: Over | None) -> str:
    """What a model's report calls the CSLM."""
    return f"{over}_cslm" if over else "cslm"


def _check_arguments(
    texts: int, shares: int, lm: File | None, lm_order: int | None, nbest: int | None
) -> None:
    if shares not in (0, texts):
        raise InputError(f"there are {shares} share(s) for {texts} text(s); give one for each, or none")
    if lm and lm_order is not None:
        raise InputError("give --lm or --lm-order, not both")
    if lm_order is not None:
        check_order(lm_order)
    if nbest is not None:
        check_list_size(nbest)


def _open(folder: File, over: Over | None) -> tuple[Model, Over | None]:
    model = load_model(folder)
    update_report(folder, {})  # A folder that cannot be written to should fail before the work.
    return model, checked_view(model, over)


def _store(folder: File, model: Model, report: dict[str, Any]) -> None:
    save_second_pass(folder, model)
    update_report(folder, report)
    log.info(f"Now tune the second pass: `phrasebeam tune {folder} --dev SRC REF --pass second`.")
