"""Small files share batches, because a batch has a cost of its own: a large one on a GPU."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import accumulate, pairwise
from typing import Any

from ..batches import Batch
from ..errors import InputError, input_name
from ..strings import lines_in
from .document import Piece
from .runner import Mapper


def translated(pieces: Iterable[Piece], mapper: Mapper, shared: bool) -> Iterator[tuple[Piece, bytes]]:
    """Each piece with its output. Only pieces that give a line for each line can be `shared`."""
    sent = deque[list[Piece]]()

    def batches() -> Iterator[Any]:
        for pack in _packs(pieces, mapper.size) if shared else ([piece] for piece in pieces):
            sent.append(pack)
            yield pack[0].batch if len(pack) == 1 else Batch(b"".join(piece.batch.block for piece in pack), 0)

    try:
        for text in mapper.map(batches()):
            pack = sent.popleft()
            yield from zip(pack, [text] if len(pack) == 1 else _split(text, pack), strict=True)
    except InputError as error:
        if error.path or not sent:
            raise
        raise _located(error, sent[0]) from None


def _packs(pieces: Iterable[Piece], size: int) -> Iterator[list[Piece]]:
    pack: list[Piece] = []
    filled = 0
    try:
        for piece in pieces:
            # A resumed file starts a pack, so that a fault in it is met while that file is open.
            if pack and piece.batch.lines_before and piece.document is not pack[-1].document:
                yield pack
                pack, filled = [], 0
            pack.append(piece)
            filled += len(piece.batch.block) or 1
            if 4 * filled >= 3 * size:  # A large file's batches fall a little short of the size.
                yield pack
                pack, filled = [], 0
    except (InputError, OSError):
        yield from filter(None, [pack])  # The files before a faulty one are still finished.
        raise
    yield from filter(None, [pack])


def _first_lines(pack: list[Piece]) -> list[int]:
    return [0, *accumulate(piece.batch.block.count(b"\n") for piece in pack)]


def _split(text: bytes, pack: list[Piece]) -> list[bytes]:
    return [text[start:end] for start, end in pairwise(lines_in(text).offsets[_first_lines(pack)])]


def _located(error: InputError, pack: list[Piece]) -> InputError:
    """The error, with the file and the line that it is about."""
    piece, line = pack[0], error.line
    if line and len(pack) > 1:
        piece, first = [pair for pair in zip(pack, _first_lines(pack), strict=False) if pair[1] < line][-1]
        line += piece.batch.lines_before - first
    return InputError(error.message, input_name(piece.document.source), line)
