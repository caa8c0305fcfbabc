"""Training a restorer of case and punctuation: a monotone system from bare words to the whole text."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import regex

from ..errors import InputError, check_seed
from ..files import new_folder, path_list, read_sentences, require_vacant
from ..formats.pharaoh import MAX_POSITION
from ..kernels.devices import choose_device
from ..model.features import Feature, Kind
from ..model.folder import write_model
from ..model.model import Model
from ..model.report import update_report
from ..ragged import Ragged
from ..stamps import fingerprint
from ..strings import StringTable
from ..text.marks import END, MARKS, bare_words, marked_words, shorter_end
from ..text.rules import unescape_text
from ..text.settings import TextSettings
from ..text.truecase import train_truecaser, truecaser
from ..threads import ordered_map, thread_count
from ..tuning.devset import DevSet, read_dev
from .clean import EMPTY, MARKUP, TOO_LONG, line_faults, measure_text
from .corpus import Corpus, number_words
from .first_stages import FirstStages, Shape
from .holdout import held_out_set, hold_out
from .lm.train import check_order
from .lm_stages import LmStages
from .prepare import Prepared
from .prepared import SIDES, PreparedCorpora, Span, store_prepared
from .stages import Facts, Lazy, Progress, Share, no_progress, open_stages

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

_NAME = "text"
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
    check_order(lm_order)
    check_seed(seed)
    if not lang.strip():
        raise InputError("give the text's language with --lang, such as en")
    device, threads, destination = choose_device(device), thread_count(threads), require_vacant(model)
    dev_lines = None if dev is None else read_dev([dev, dev]).references[0]
    with open_stages(destination, None, progress) as stages:
        blocks = list(chain.from_iterable(map(read_sentences, path_list(texts))))
        first = FirstStages(stages, False, seed, device, threads)
        restorer = restorer_stages(
            first, Lazy(fingerprint(blocks), lambda: blocks), dev_lines, lang, lm_order
        )
        with new_folder(destination) as folder:
            write_model(restorer, folder)
            update_report(folder, stages.facts)
    log.info(f"The restorer is in {model}.")
    return stages.facts


def restorer_stages(
    first: FirstStages, text: Lazy[list[bytes]], dev: list[str] | None, lang: str, lm_order: int
) -> Model:
    """Without `dev`, lines are held out."""
    hold_seed = None if dev else first.seed

    def work(folder: Path, share: Share) -> Facts:
        return _prepare(text.load(), lang, hold_seed, first.threads, folder)

    inputs = text.key, lang, hold_seed
    data = PreparedCorpora(first.stages.run("prepare", "Preparing the restorer's text", inputs, work))
    rows = data.pairs(_NAME)
    source, target = (data.sentences(_NAME, side).take(rows) for side in SIDES)
    corpus = Lazy(data.key, lambda: Corpus(source.words, source.lines, target.lines))
    table = first.extract(
        corpus, Lazy(data.key, lambda: data.links(_NAME).take(rows)), MONOTONE, np.ones_like(rows)
    )
    lm = LmStages(first.stages).estimate({_NAME: Lazy(data.key, target.blocks)}, lm_order)
    system = first.assemble(table, lm, MONOTONE, data.text("source"))
    dev_set = DevSet(dev, [dev]) if dev else data.held_out
    return (first.tune(system, _lowered(dev_set)) if dev_set else system).load()


def _prepare(blocks: list[bytes], lang: str, hold_seed: int | None, threads: int, folder: Path) -> Facts:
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
    span = Span(0, len(fit))
    held = np.zeros(0, np.int64) if hold_seed is None else hold_out(prepared, span, hold_seed)
    dev = held_out_set(blocks, blocks, held) if len(held) else None
    return store_prepared(prepared, {_NAME: span}, held, dev, {_NAME: _links(source, target)}, folder)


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
