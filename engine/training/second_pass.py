"""Giving a model a second pass."""

import logging
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import read_sentences
from ..formats.arpa import read_arpa
from ..kernels.devices import choose_device
from ..model.cslm import Cslm
from ..model.folder import load_model, save_second_pass
from ..model.model import Model
from ..model.ngram import NgramLM
from ..model.ngram_build import build_lm
from ..model.report import update_report
from ..model.second_pass import DEFAULT_NBEST, Extra, SecondPass, check_list_size
from .cslm.mixture import CslmPerplexities, cslm_perplexities
from .cslm.settings import CslmSettings
from .cslm.train import train_cslm
from .lm.target_text import target_preparer
from .lm.train import train_lm
from .stages import Progress, no_progress

File = str | Path

CHECKPOINTS = "cslm-checkpoints"

log = logging.getLogger(__name__)


def add_cslm(
    model: File,
    texts: File | Sequence[File],
    dev: File,
    settings: CslmSettings | None = None,
    *,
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
    """Train a CSLM for a model folder's second pass, in the place of any that it has. Returns its report.

    The model changes only if all goes well, and a killed run goes on from its last checkpoint.

    Args:
        texts, dev: in the target language; raw if the model takes raw text, unless `tokenized`.
        shares: for each of the texts, how much of it an epoch draws; by default all.
        lm: an ARPA file, as a back-off LM for the second pass and for the CSLM to build on.
        lm_order: or else train such an LM on the texts, with this order.
        replacing: each new LM takes the place of the one before it, and does not join it.
        nbest: the size of the lists.
    """
    texts = [texts] if isinstance(texts, File) else list(texts)
    _check_arguments(len(texts), len(shares), lm, lm_order, nbest)
    system, device = load_model(model), choose_device(device)
    if not (system.backoff_lms or lm or lm_order):
        raise InputError(
            "a CSLM needs a back-off LM, and this model has none; give --lm or --lm-order", model
        )
    update_report(model, {})  # A folder that cannot be written to should fail before the work.
    if lm:
        system = with_lm(system, build_lm(read_arpa(lm)), replacing)
    prepare = preparer_of(system, tokenized)
    held, *corpora = (list(_tokens(path, prepare)) for path in (dev, *texts))
    if lm_order is not None:
        system = with_lm(system, train_lm(chain.from_iterable(corpora), order=lm_order), replacing)
    checkpoints = Path(model, CHECKPOINTS)
    cslm, facts = train_cslm(
        system.backoff_lms[main_lm(system)],
        list(zip(corpora, shares or [1.0] * len(corpora), strict=True)),
        held,
        settings,
        device=device,
        threads=threads,
        seed=seed,
        checkpoints=checkpoints,
        progress=progress,
    )
    save_second_pass(model, with_cslm(system, cslm, replacing, nbest))
    update_report(model, {"cslm": facts})
    shutil.rmtree(checkpoints)
    log.info(f"Now tune the second pass: `phrasebeam tune {model} --dev SRC REF --pass second`.")
    return facts


def model_perplexities(
    model: File,
    text: File | None,
    *,
    tokenized: bool = False,
    device: str = "auto",
    threads: int | None = None,
) -> CslmPerplexities:
    """Of a model folder's CSLM and its parts, on text that is raw or tokens as for `add_cslm`."""
    system = load_model(model)
    cslms = [lm for lm in (system.second_pass.lms if system.second_pass else ()) if isinstance(lm, Cslm)]
    if not cslms:
        raise InputError("this model has no CSLM; add one with `phrasebeam cslm train`", model)
    blocks = _tokens(text, preparer_of(system, tokenized))
    return cslm_perplexities(cslms[-1], blocks, device=choose_device(device), threads=threads)


def with_lm(model: Model, lm: NgramLM, replacing: bool = False) -> Model:
    """The model with this back-off LM alone in its second pass, which is not tuned."""
    first = replace(model, second_pass=None)
    extra = Extra(_new_name(model, "LM", len(model.lms)), main_lm(first) if replacing and first.lms else None)
    return replace(model, second_pass=SecondPass((extra,), (lm,), _list_size(model)))


def with_cslm(model: Model, cslm: Cslm, replacing: bool = False, nbest: int | None = None) -> Model:
    """The model with this CSLM after its second pass's back-off LMs. That pass is then not tuned."""
    backoff, second = main_lm(model), model.second_pass or SecondPass((), ())
    if cslm.lm is not model.backoff_lms[backoff]:
        raise InputError(f"this CSLM builds on another back-off LM; train it for the model's {backoff}")
    kept = {extra: lm for extra, lm in zip(second.extras, second.lms, strict=True) if not extra.backoff}
    kept[Extra(_new_name(model, "CSLM", 0), backoff if replacing else None, backoff)] = cslm
    return replace(model, second_pass=SecondPass((*kept,), (*kept.values(),), nbest or second.nbest))


def main_lm(model: Model) -> str:
    """The name of the second pass's last back-off LM, or else of the first pass's with the most weight."""
    names, weights = list(model.backoff_lms), model.weighted.by_name()
    return names[-1] if len(names) > len(model.lms) else max(names, key=weights.__getitem__)


def preparer_of(model: Model, tokenized: bool) -> Callable[[bytes], bytes]:
    """From target text to the tokens that the search writes."""
    if tokenized or not model.text:
        return bytes
    if not model.backoff_lms:
        raise InputError(
            "a model without an LM cannot tell how to prepare raw text; give tokens, and --tokenized"
        )
    guide = replace(model, second_pass=None) if model.lms else model
    return target_preparer(model.text, guide.backoff_lms[main_lm(guide)])


def _check_arguments(
    texts: int, shares: int, lm: File | None, lm_order: int | None, nbest: int | None
) -> None:
    if shares not in (0, texts):
        raise InputError(f"there are {shares} share(s) for {texts} text(s); give one for each, or none")
    if lm and lm_order is not None:
        raise InputError("give --lm or --lm-order, not both")
    if nbest is not None:
        check_list_size(nbest)


def _tokens(path: File | None, prepare: Callable[[bytes], bytes]) -> Iterator[bytes]:
    return map(prepare, read_sentences(path))


def _list_size(model: Model) -> int:
    return model.second_pass.nbest if model.second_pass else DEFAULT_NBEST


def _new_name(model: Model, stem: str, start: int) -> str:
    taken = {feature.name for feature in model.features}
    return next(name for number in count(start) if (name := f"{stem}{number}") not in taken)
