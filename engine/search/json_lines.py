"""The `details` of n-best lists as JSON, written a column at a time and not through Python objects."""

import json
import re

import numpy as np

from ..formats.columns import paste
from ..ragged import Ragged, offsets_of
from ..strings import StringTable, join, strings_of
from .lists import DECIMALS, NBest

_CONTROL = re.compile(rb"[\x00-\x09\x0b-\x1f]")
_LINE_ENDS = "\x85\u2028\u2029"


def json_lines(ids: np.ndarray, lists: NBest) -> bytes:
    """An object for each entry. Characters that some readers take for line ends are escaped."""
    assert lists.traces
    if not len(ids):
        return b""
    sources, targets = (_escaped(side.values.tobytes()) for side in lists.traces[:2])
    phrases = lists.traces.phrases
    pieces: list[str | bytes] = [
        _numbers(ids.astype(np.int64), ['{"id": ', ', "text": "']), _escaped(lists.block),
        '", ', _scores(lists),
        ', "source_tokens": [', _quoted(sources),
        '], "tokens": [', _quoted(targets),
        '], "phrases": [', _tuples(phrases._replace(values=phrases.values[:, :4])),
        '], "alignment": [', _tuples(lists.traces.links),
        '], "unknown": [', _quoted(_unknown(sources, phrases)),
        "]}",
    ]  # fmt: skip
    return paste([f"{one}\n".encode() * len(ids) if isinstance(one, str) else one for one in pieces], b"")


def _escaped(block: bytes) -> bytes:
    block = block.replace(b"\\", b"\\\\").replace(b'"', b'\\"')
    for line_end in _LINE_ENDS:
        block = block.replace(line_end.encode(), json.dumps(line_end)[1:-1].encode())
    return _CONTROL.sub(lambda found: json.dumps(found[0].decode())[1:-1].encode(), block)


def _quoted(tokens: bytes) -> bytes:
    """Each line's escaped tokens in quotes, with commas between."""
    quoted = b'\n"' + tokens.replace(b" ", b'", "').replace(b"\n", b'"\n"')
    # One pass leaves every second line of a run of empty ones.
    return quoted.replace(b'\n""\n', b"\n\n").replace(b'\n""\n', b"\n\n")[1:-1]


def _numbers(values: np.ndarray, labels: list[str]) -> bytes:
    """A line for each row of int64 or float64, with a label before each number and one at the end."""
    # Lists repeat their numbers, so each is spelt just once.
    bits, which = np.unique(values.ravel().view(np.int64), return_inverse=True)
    spelt = json.dumps(bits.view(values.dtype).tolist())[1:-1].split(", ")
    pieces = np.empty((len(values), 2 * len(labels) - 1), np.int64)
    pieces[:, ::2], pieces[:, 1::2] = np.arange(len(labels)), len(labels) + which.reshape(len(values), -1)
    return strings_of([*labels[:-1], labels[-1] + "\n", *spelt]).take(pieces.ravel()).values.tobytes()


def _scores(lists: NBest) -> bytes:
    """The fields `score` and `features`."""
    labels, separator = ['"score": ', ', "features": {'], ""
    for name, _, size in lists.layout:
        labels[-1] += f"{separator}{json.dumps(name, ensure_ascii=False)}: ["
        labels += [", " if column + 1 < size else "" for column in range(size)]
        labels[-1] += "]"
        separator = ", "
    labels[-1] += "}"
    scores = [round(score, DECIMALS) for score in lists.scores.tolist()]
    return _numbers(np.column_stack([scores, lists.features.astype(np.float64).round(DECIMALS)]), labels)


def _tuples(rows: Ragged) -> bytes:
    """A line such as `[0, 1], [2, 0]` for each row of tuples of positions."""
    width, places = rows.values.shape[1], rows.values.max(initial=0) + 1
    forms = StringTable.of(form % place for form in ("[%d,", "%d,", "%d],") for place in range(places))
    numbers = rows.values + places * np.array([0, *[1] * (width - 2), 2], np.int32)
    return join(forms.strings, Ragged(numbers.ravel(), rows.offsets * width)).replace(b",\n", b"\n")


def _unknown(sources: bytes, phrases: Ragged) -> bytes:
    """Each line of `sources` with only the tokens that had no translation."""
    words = StringTable()
    tokens, unknown = words.add_tokens(sources), phrases.values[:, 4] > 0
    owners = phrases.owners[unknown]
    places = np.sort(tokens.offsets[owners] + phrases.values[unknown, 0])
    sizes = np.bincount(owners, minlength=phrases.rows)
    return join(words.strings, Ragged(tokens.values[places], offsets_of(sizes)))
