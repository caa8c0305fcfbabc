"""Training a CSLM for a back-off LM."""

import logging
import time
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError, check_seed
from ...kernels.devices import choose_device
from ...model.cslm import Cslm
from ...model.cslm_mass import short_list_masses
from ...model.ngram import END, UNKNOWN, NgramLM
from ...ragged import Ragged
from ...search.cslm_score import CslmScorer
from ...stamps import digest, fingerprint, own_version
from ...threads import thread_count
from ..lm.mixture_weights import mixture_weights
from ..lm.sentences import Blocks
from ..stages import Progress, no_progress
from .examples import examples_of
from .lexicon import build_lexicon
from .mixture import numbered_text, perplexities_of
from .settings import CslmSettings

DEV_EXAMPLES = 10_000
"""Early stopping looks at no more than so many. The mixture's weights are found on all the dev text."""
MOST_UNKNOWN = 0.5

log = logging.getLogger(__name__)


class CslmCorpus(NamedTuple):
    """Tokenised text, and the share of it that each epoch draws."""

    blocks: Blocks
    share: float = 1.0


def train_cslm(
    lm: NgramLM,
    corpora: Sequence[CslmCorpus | tuple[Blocks, float]],
    dev: Blocks,
    settings: CslmSettings | None = None,
    *,
    device: str = "auto",
    threads: int | None = None,
    seed: int = 0,
    checkpoints: str | Path | None = None,
    progress: Progress = no_progress,
) -> tuple[Cslm, dict[str, Any]]:
    """Train the networks, and mix them with `lm`. Returns the CSLM, and facts for a JSON report.

    All text is tokenised as that of `lm` was. With a folder for `checkpoints`, a run that was killed goes
    on where it was, if its inputs are the same. The folder is the caller's to remove.
    """
    settings, device, threads = settings or CslmSettings(), choose_device(device), thread_count(threads)
    shares, started = [share for _, share in corpora], time.process_time()
    _check_arguments(shares, seed)
    dev_text = _known_text(lm, dev, "to tune the CSLM on")
    texts = [_known_text(lm, blocks, "to train the CSLM on") for blocks, _ in corpora]
    lexicon = build_lexicon(lm.words, _word_counts(texts, shares, len(lm.words)), settings.short_list)
    if (listed := len(lexicon.frequencies)) < settings.short_list:
        log.info(f"The text has only {listed:,} distinct words, so the short-list holds them all.")
    examples = examples_of(texts, shares, lexicon, settings.order - 1)
    del texts
    held = examples_of([dev_text], [1], lexicon, settings.order - 1)
    dev_windows = held.windows(held.places[0][:: held.batches_per_epoch(DEV_EXAMPLES)])

    from .fit import Task, fit_network  # torch is slow to import, so the checks come first.

    task = Task(lexicon, examples, dev_windows, settings, device, threads)
    data = fingerprint(array.tobytes() for array in (examples.text, lexicon.pieces, dev_windows))
    run = digest(own_version(), settings, examples.draws, seed, data)
    if checkpoints is not None:
        Path(checkpoints).mkdir(parents=True, exist_ok=True)
    fitted = []
    for index, size in enumerate(settings.projections):
        checkpoint = None if checkpoints is None else Path(checkpoints, f"network{index}-{run}.pt")
        with progress(f"Training network {index + 1} of {len(settings.projections)}") as share:
            fitted.append(fit_network(task, size, (seed, index), checkpoint, share))
    networks, courses = zip(*fitted, strict=True)

    even = np.full(len(networks) + 1, 1 / (len(networks) + 1), np.float32)
    cslm = Cslm(lm, networks, even, lexicon.rows, short_list_masses(lm, lexicon.rows < listed))
    components = CslmScorer(cslm, device, threads).score_components(dev_text)
    cslm = replace(cslm, weights=mixture_weights(components))
    found = perplexities_of(cslm, dev_text, components)
    log.info(f"Dev perplexity: {found.backoff:.2f} with the back-off LM, {found.mixture:.2f} with the CSLM.")
    return cslm, {
        "settings": asdict(settings) | {"short_list": listed, "shares": shares, "seed": seed},
        "networks": list(courses),
        "weights": cslm.weights.tolist(),
        "dev_perplexity": found._asdict(),
        "cpu_seconds": round(time.process_time() - started, 1),
    }


def _check_arguments(shares: list[float], seed: int) -> None:
    if not shares:
        raise InputError("there is no text to train the CSLM on; give a corpus")
    for share in shares:
        if not 0 < share <= 1:
            raise InputError(f"a corpus's share must be above 0 and at most 1, not {share}")
    check_seed(seed)


def _known_text(lm: NgramLM, blocks: Blocks, purpose: str) -> Ragged:
    sentences = numbered_text(lm, blocks, purpose)
    if (unknown := np.mean(sentences.values == UNKNOWN)) > MOST_UNKNOWN:
        raise InputError(
            f"the back-off LM lacks {unknown:.0%} of the words in the text {purpose}; "
            "give text in the LM's language, tokenised as the LM's was"
        )
    return sentences


def _word_counts(texts: list[Ragged], shares: list[float], words: int) -> np.ndarray:
    """Scaled so that a word counts as 1 in the corpus with the largest share."""
    counts = np.zeros(words)
    for sentences, share in zip(texts, shares, strict=True):
        counts += share / max(shares) * np.bincount(sentences.values, minlength=words)
        counts[END] += share / max(shares) * sentences.rows
    return counts
