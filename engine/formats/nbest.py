"""Moses's n-best format: `id ||| text ||| Name= values ... ||| score`."""

import re
from collections.abc import Iterable

import numpy as np

from .columns import float_column, paste

_SEPARATOR = re.compile(rb"\|\|\|+")


def format_nbest(
    first_id: int,
    sizes: np.ndarray,
    texts: bytes,
    names: Iterable[tuple[str, int]],
    features: np.ndarray,
    scores: np.ndarray,
) -> bytes:
    """The lines for lists of the given `sizes`. `names` has each feature's name and number of columns.

    Three or more bars in a text would read as a separator, so they are written as `&#124;`.
    """
    values, parts = iter(features.T), []
    for name, size in names:
        parts += [f"{name}=\n".encode() * len(scores), *(float_column(next(values)) for _ in range(size))]
    ids = b"".join(b"%d\n" % number * size for number, size in enumerate(sizes.tolist(), first_id))
    texts = _SEPARATOR.sub(lambda bars: b"&#124;" * len(bars[0]), texts)
    return paste([ids, texts, paste(parts, b" "), float_column(scores.astype(np.float32))], b" ||| ")
