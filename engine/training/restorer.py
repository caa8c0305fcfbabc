"""Training a restorer of case and punctuation: a monotone system from bare words to the whole text."""

import logging
from collections import Counter
from collections.abc import Sequence
from functools import partial
from importlib.metadata import version
from itertools import chain
from pathlib import Path

import numpy as np
import regex

from ..errors import InputError
from ..files import read_sentences, require_vacant
from ..formats.pharaoh import MAX_POSITION
from ..kernels.devices import choose_device
from ..model.features import Feature, Kind
from ..model.folder import load_model
from ..model.report import update_report
from ..ragged import Ragged
from ..strings import StringTable
from ..text.marks import END, MARKS, bare_words, marked_words, shorter_end
from ..text.rules import unescape_text
from ..text.settings import TextSettings
from ..text.truecase import train_truecaser, truecaser
from ..threads import ordered_map, thread_count
from ..tuning.devset import DevSet, read_dev
from .clean import EMPTY, MARKUP, TOO_LONG, line_faults, measure_text
from .corpus import Corpus, number_words
from .first_stages import Facts, FirstStages, Shape, check_training, store_prepared, stored_dev
from .holdout import held_out_set, hold_out
from .prepare import Prepared
from .stages import Progress, Share, fingerprint, no_progress, open_stages

File = str | Path

MONOTONE = Shape(
    {
        Feature("TranslationModel0", Kind.PHRASE_TABLE, 4): 0.05,
        Feature("LM0", Kind.LM, 1): 0.3,
        Feature("WordPenalty0", Kind.WORD_PENALTY, 1): -0.3,
        Feature("PhrasePenalty0", Kind.PHRASE_PENALTY, 1): 0.0,
    },
    distortion_limit=0,
    max_length=4,
)

FEWEST_LINES, QUESTION_SHARE = 4, 0.25
"""What the first words of a line need to count as opening questions."""

_WRITTEN = regex.compile(r"[\p{Lu},.?!]")

log = logging.getLogger(__name__)


def train_restorer(
    model: File,
    texts: Sequence[File] | File,
    dev: File | None = None,
    *,
    lang: str,
    lm_order: int = 5,
    seed: int = 0,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Facts:
    """Train and tune a restorer in the new folder `model`, and return the report that stays there.

    Args:
        texts: files of ordinary text, with its case and punctuation.
        dev: such text to tune on. Without it, lines are held out.
    """
    check_training([lm_order], seed)
    if not lang.strip():
        raise InputError("give the text's language with --lang, such as en")
    device, threads, destination = choose_device(device), thread_count(threads), require_vacant(model)
    dev_set = None if dev is None else _lowered(read_dev([dev, dev]))
    with open_stages(destination.with_name(f"{destination.name}.training"), progress) as stages:
        blocks = list(chain.from_iterable(map(read_sentences, [texts] if isinstance(texts, File) else texts)))
        hold_seed = None if dev_set else seed
        inputs = version("phrasebeam"), fingerprint(blocks), lang, hold_seed
        data = stages.run(
            "prepare", "Preparing the text", inputs, partial(_prepare, blocks, lang, hold_seed, threads)
        )
        del blocks
        first = FirstStages(stages, data, False, device, threads)
        system = first.extract(data, first.train_lm(lm_order), MONOTONE)
        if dev_set := dev_set or stored_dev(data):
            first.tune(system, load_model(system), dev_set, "bleu", seed)
        update_report(system, stages.facts)
        stages.deliver(system, destination)
    log.info(f"The restorer is in {model}.")
    return stages.facts


def _prepare(
    blocks: list[bytes], lang: str, hold_seed: int | None, threads: int, folder: Path, share: Share
) -> Facts:
    marked = list(ordered_map(marked_words(), blocks, threads))
    words = StringTable.of(["", *MARKS])
    target = number_words(ordered_map(truecaser(train_truecaser(marked)), marked, threads), words)
    faults = line_faults(target, measure_text(blocks, False)) | {TOO_LONG: target.lengths > MAX_POSITION}
    faults[MARKUP] &= ~faults[EMPTY]
    fit = ~np.any(list(faults.values()), axis=0)
    if not fit.any():
        raise InputError("there is no text to train on; give sentences with case and punctuation, one a line")
    if not any(_WRITTEN.search(block.decode()) for block in blocks):
        raise InputError("the text has no punctuation or capitals to learn from; give it as it was written")
    log.info(f"Kept {fit.sum():,} of {len(fit):,} lines.")
    ends = _telling_ends(blocks, _last_tokens(target) == words.number_of("?"), threads)
    strip = bare_words(lambda token: not token.startswith(END) or token in ends)
    source = number_words(ordered_map(strip, blocks, threads), words)
    dropped = {fault: int(lines.sum()) for fault, lines in faults.items()}
    text = TextSettings(lang, lang, normalize=False, restorer=True)
    prepared = Prepared(
        Corpus(words, source, target), np.flatnonzero(fit), dropped, fit, Ragged.from_lists([]), text
    )
    held = hold_out(prepared, hold_seed)
    dev = _lowered(held_out_set(blocks, blocks, held)) if len(held) else None
    return store_prepared(prepared, held, dev, _links(source, target), folder)


def _telling_ends(blocks: list[bytes], asks: np.ndarray, threads: int) -> set[str]:
    """The ENDs whose words often open a question, and those whose second word may say otherwise."""
    tokens = StringTable()
    ends = _last_tokens(number_words(ordered_map(bare_words(lambda token: True), blocks, threads), tokens))
    lines, questions = Counter[str](), Counter[str]()
    for counter, chosen in ((lines, ends), (questions, ends[asks])):
        for number, count in zip(*np.unique_counts(chosen), strict=True):
            end = unescape_text(tokens[number])
            counter.update({end: count, shorter_end(end): count})
    common = {end for end, count in lines.items() if count >= FEWEST_LINES}
    asking = {end for end in common if questions[end] >= QUESTION_SHARE * lines[end]}
    return asking | {end for end in common if shorter_end(end) in asking}


def _last_tokens(lines: Ragged) -> np.ndarray:
    """Of those lines that have any."""
    return lines.values[lines.offsets[1:][lines.lengths > 0] - 1]


def _links(source: Ragged, target: Ragged) -> Ragged:
    """Each word links to itself. A mark has no link, but for the last, whose source is the END."""
    linked = target.values > len(MARKS)  # The marks have the first numbers.
    linked[target.offsets[1:][target.lengths > 0] - 1] = True
    starts = np.repeat(np.stack([source.offsets[:-1], target.offsets[:-1]], axis=1), source.lengths, axis=0)
    links = np.stack([np.arange(len(source.values)), np.flatnonzero(linked)], axis=1) - starts
    return source._replace(values=links.astype(np.int16))


def _lowered(dev: DevSet) -> DevSet:
    """The restorer drops a source's marks by itself, but would copy the capitals of unknown words."""
    return DevSet([line.lower() for line in dev.sources], dev.references)
