"""The two kinds of input, text and lattices: how each is cut into batches and made ready for the search."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from .batches import Batch, batches_of
from .errors import InputError, after_lines, check_choice
from .files import block_of
from .formats.lattice_files import FORMATS, Format, LatticeBatch, batch_of, lattice_batches
from .kernels.cpu.lattice_spans import MAX_SPAN
from .model.vocabulary import Encoded, encode
from .search.decoder import Decoder
from .search.derivations import Source
from .strings import lines_in, split
from .text.steps import Step


class Input(Protocol):
    def batches(self, blocks: Iterable[bytes], size: int, lines: int, sentences: int) -> Iterator[Any]:
        """Cut a file's text into batches of about `size` bytes. So many lines and sentences came before."""

    def batch(self, sentences: Sequence[str], before: int) -> Any:
        """A batch of strings, of which so many came `before`."""

    def first_number(self, batch: Any) -> int:
        """The number of the batch's first sentence, counted from 0."""

    def read(
        self, batch: Any, decoder: Decoder, preprocess: Step | None, limit: int
    ) -> tuple[Source, Encoded]:
        """What to search, and how to spell its words. No sentence may be longer than `limit`."""

    def finish(self, text: bytes) -> bytes:
        """What the output needs after the detokeniser."""
        return text


def input_of(format: str, log_weights: bool) -> Input:
    if format == "text":
        if log_weights:
            raise InputError("only lattices have weights; give their format too")
        return Text()
    check_choice("input format", format, ("text", *FORMATS))
    return LatticeText(format, log_weights)  # type: ignore[arg-type]


class Text(Input):
    def batches(self, blocks: Iterable[bytes], size: int, lines: int, sentences: int) -> Iterator[Batch]:
        return batches_of(blocks, 2 * size, lines)

    def batch(self, sentences: Sequence[str], before: int) -> Batch:
        with after_lines(before):
            return Batch(block_of(sentences), before)

    def first_number(self, batch: Batch) -> int:
        return batch.lines_before

    def read(
        self, batch: Batch, decoder: Decoder, preprocess: Step | None, limit: int
    ) -> tuple[Source, Encoded]:
        words = encode(decoder.model.vocabulary, self.tokens_of(batch, preprocess, limit))
        self.check_lengths(batch, words.sentences.lengths, limit)
        return words.sentences, words

    def tokens_of(self, batch: Batch, preprocess: Step | None, limit: int) -> bytes:
        """A line that has too many words already is refused before the slow work of tokenising it."""
        if preprocess and len(batch.block) > 2 * limit:
            self.check_lengths(batch, np.diff(split(batch.block).lines), limit)
            _check_beginnings(batch, preprocess, limit)
        return preprocess(batch.block) if preprocess else batch.block

    def check_lengths(self, batch: Batch, lengths: np.ndarray, limit: int) -> None:
        _check_lengths(lengths, "words", limit, lambda line: batch.lines_before + line + 1)


@dataclass(frozen=True)
class LatticeText(Input):
    format: Format
    log_weights: bool

    def batches(
        self, blocks: Iterable[bytes], size: int, lines: int, sentences: int
    ) -> Iterator[LatticeBatch]:
        return lattice_batches(blocks, self.format, size, lines, sentences)

    def batch(self, sentences: Sequence[str], before: int) -> LatticeBatch:
        return batch_of(sentences, self.format)._replace(lines_before=before, lattices_before=before)

    def first_number(self, batch: LatticeBatch) -> int:
        return batch.lattices_before

    def read(
        self, batch: LatticeBatch, decoder: Decoder, preprocess: Step | None, limit: int
    ) -> tuple[Source, Encoded]:
        from .lattice.decoder_input import decoder_input

        scores = decoder.model.input_scores
        lattices = decoder_input(
            batch, self.format, log_weights=self.log_weights, score_count=scores, preprocess=preprocess
        )
        _check_lengths(np.diff(lattices.offsets), "nodes", limit, batch.line_of)
        words = encode(decoder.model.vocabulary, lattices.vocabulary.lines())
        matched = decoder.match(lattices, np.append(np.int32(0), words.sentences.values))
        for lattice in matched.impassable[:1].tolist():
            message = (
                f"every path has a word or a silence that crosses over {MAX_SPAN:,} nodes; prune the lattice"
            )
            raise InputError(message, line=batch.line_of(lattice))
        return matched, words


def _check_beginnings(batch: Batch, preprocess: Step, limit: int) -> None:
    """Spaces do not show all tokens, so ever longer beginnings of a huge line are tokenised first."""
    lines, size = lines_in(batch.block), 2 * limit
    while huge := np.flatnonzero(lines.lengths > 2 * size).tolist():
        beginnings = block_of(lines.row(line)[:size].tobytes().decode(errors="ignore") for line in huge)
        lengths = np.diff(split(preprocess(beginnings)).lines)
        _check_lengths(lengths, "words or more", limit, lambda index: batch.lines_before + huge[index] + 1)
        size *= 2


def _check_lengths(lengths: np.ndarray, unit: str, limit: int, line_of: Callable[[int], int]) -> None:
    for index in np.flatnonzero(lengths > limit)[:1].tolist():
        message = f"it has {lengths[index]:,} {unit}, and the limit is {limit:,} at this beam and list size"
        raise InputError(f"{message}; give one sentence at a time", line=line_of(index))
