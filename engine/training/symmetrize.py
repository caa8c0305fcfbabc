"""One alignment from the two that a pair of directional models give."""

from typing import Literal, get_args

import numpy as np

from ..errors import InputError, check_choice
from ..jit import inline, kernel
from ..ragged import Ragged

Method = Literal["grow-diag-final-and", "intersection", "union", "forward", "reverse"]

# Each link of the union has these flags.
_FORWARD, _REVERSE = 1, 2
_BOTH = _FORWARD | _REVERSE


def check_method(method: str) -> None:
    check_choice("way to symmetrise", method, get_args(Method))


def symmetrize(forward: Ragged, reverse: Ragged, method: Method = "grow-diag-final-and") -> Ragged:
    """Combine two alignments of the same pairs. Both give the source position first."""
    check_method(method)
    if forward.rows != reverse.rows:
        raise InputError(
            f"the forward alignments have {forward.rows:,} lines but the reverse ones have {reverse.rows:,}. "
            "Give both for the same corpus."
        )
    if method in ("forward", "reverse"):
        return forward if method == "forward" else reverse
    union, flags = _merge(forward, reverse)
    if method == "union":
        return union
    kept = flags == _BOTH
    if method == "grow-diag-final-and":
        _grow_diag_final_and(union, flags, kept, int(union.values.max(initial=0)) + 1)
    return Ragged(union.values[kept], np.searchsorted(np.flatnonzero(kept), union.offsets))


@inline
def _rank(alignments: Ragged, pair: int, link: int) -> int:
    """A number that sorts as the link does; the end of the row comes last."""
    if link == alignments.offsets[pair + 1]:
        return 1 << 32
    return alignments.values[link, 0] << 16 | alignments.values[link, 1]


@kernel
def _merge(forward: Ragged, reverse: Ragged) -> tuple[Ragged, np.ndarray]:
    """The union, and which of the two hold each of its links."""
    links = np.empty((len(forward.values) + len(reverse.values), 2), np.int16)
    flags = np.empty(len(links), np.uint8)
    offsets = np.zeros(len(forward.offsets), np.int64)
    count = 0
    for pair in range(len(offsets) - 1):
        in_forward, in_reverse = forward.offsets[pair], reverse.offsets[pair]
        while in_forward < forward.offsets[pair + 1] or in_reverse < reverse.offsets[pair + 1]:
            forward_rank, reverse_rank = _rank(forward, pair, in_forward), _rank(reverse, pair, in_reverse)
            rank = min(forward_rank, reverse_rank)
            links[count, 0], links[count, 1] = rank >> 16, rank & 0xFFFF
            flags[count] = _FORWARD * (forward_rank == rank) + _REVERSE * (reverse_rank == rank)
            in_forward += forward_rank == rank
            in_reverse += reverse_rank == rank
            count += 1
        offsets[pair + 1] = count
    return Ragged(links[:count], offsets), flags[:count]


@inline
def _has_kept_neighbour(links: np.ndarray, kept: np.ndarray, link: int) -> bool:
    for step in (-1, 1):
        other = link + step
        while 0 <= other < len(links) and abs(links[other, 0] - links[link, 0]) <= 1:
            if kept[other] and abs(links[other, 1] - links[link, 1]) <= 1:
                return True
            other += step
    return False


@inline
def _keep(links: np.ndarray, kept: np.ndarray, aligned: np.ndarray, link: int) -> None:
    kept[link] = aligned[0, links[link, 0]] = aligned[1, links[link, 1]] = True


@inline
def _aligned_ends(links: np.ndarray, aligned: np.ndarray, link: int) -> int:
    return aligned[0, links[link, 0]] + aligned[1, links[link, 1]]


@inline
def _grow(links: np.ndarray, kept: np.ndarray, aligned: np.ndarray) -> bool:
    """One sweep that keeps each link with an unaligned word and a kept neighbour. Says if there was any."""
    grown = False
    for link in range(len(links)):
        if _aligned_ends(links, aligned, link) < 2 and _has_kept_neighbour(links, kept, link):
            _keep(links, kept, aligned, link)
            grown = True
    return grown


@kernel
def _grow_diag_final_and(union: Ragged, all_flags: np.ndarray, all_kept: np.ndarray, positions: int) -> None:
    """Widen `all_kept` from the intersection."""
    aligned = np.zeros((2, positions), np.uint8)
    for pair in range(len(union.offsets) - 1):
        start, end = union.offsets[pair], union.offsets[pair + 1]
        links, flags, kept = union.values[start:end], all_flags[start:end], all_kept[start:end]
        for link in range(len(links)):
            if kept[link]:
                _keep(links, kept, aligned, link)
        while _grow(links, kept, aligned):
            pass
        for direction in (_FORWARD, _REVERSE):
            for link in range(len(links)):
                if flags[link] == direction and _aligned_ends(links, aligned, link) == 0:
                    _keep(links, kept, aligned, link)
        for link in range(len(links)):
            aligned[0, links[link, 0]] = aligned[1, links[link, 1]] = False
