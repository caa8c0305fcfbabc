"""Moses's n-best format: `id ||| text ||| Name= values ... ||| score`."""

import re
from collections.abc import Iterable

import numpy as np

from .columns import labelled_columns, paste

_SEPARATOR = re.compile(rb"\|\|\|+")
_ESCAPED_SEPARATOR = re.compile(rb"(?:&#124;){3,}")


def format_nbest(
    ids: np.ndarray,
    sizes: np.ndarray,
    texts: bytes,
    names: Iterable[tuple[str, int]],
    features: np.ndarray,
    scores: np.ndarray,
) -> bytes:
    """The lines for lists with these `ids` and `sizes`. `names` has each feature's name and width.

    Three or more bars in a text would read as a separator, so they are written as `&#124;`.
    """
    labels, pending = [], b"|||"
    for name, size in names:
        pending += f" {name}=".encode()
        for _ in range(size):
            labels.append(pending + b" ")
            pending = b""
    values = np.column_stack([features, scores.astype(np.float32)])
    numbers = b"".join(
        b"%d |||\n" % number * size for number, size in zip(ids.tolist(), sizes.tolist(), strict=True)
    )
    texts = _SEPARATOR.sub(lambda bars: b"&#124;" * len(bars[0]), texts)
    return paste([numbers, texts, labelled_columns(values, [*labels, pending + b" ||| "])], b" ")


def restore_bars(texts: bytes) -> bytes:
    """Undo what `format_nbest` does to texts."""
    return _ESCAPED_SEPARATOR.sub(lambda bars: bars[0].replace(b"&#124;", b"|"), texts)
