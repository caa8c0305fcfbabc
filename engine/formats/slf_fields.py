"""The `name=value` fields of HTK's Standard Lattice Format."""

import re
from collections.abc import Iterator

import numpy as np

from ..errors import InputError
from ..jit import inline, lean_kernel
from ..strings import CR, LF, MISSING, SPACE, TAB, StringTable, Tokens
from .decimals import parse_floats, spelling
from .lattice_weights import error_at

_BACKSLASH, _EQUALS, _COMMENT, _SINGLE_QUOTE, _DOUBLE_QUOTE = b"\\=#'\""
_LONG_NAMES = {
    name[0]: name
    for name in ("NODES", "LINKS", "WORD", "START", "END", "time", "acoustic", "language", "posterior")
}
_DEFINITIONS_OR_HEADER = re.compile(rb"(?m)((?:^[ \t]*[IJ]=.*\n)+)|^[ \t]*\w+=.*\n")
_SIZE = re.compile(rb"(?<!\S)(N|L)(?:ODES|INKS)?=(\d{1,18})")


def holds_lattice(text: bytes) -> bool:
    """Whether there is more than comments, blank lines and the full stop that may end a lattice."""
    return re.search(rb"(?m)^[ \t]*[^\s#.]", text) is not None


class LatticeEnds:
    """Finds where lattices end in one block after another: at the last of the promised nodes and links."""

    def __init__(self) -> None:
        self._sizes: dict[bytes, int] = {}
        self._defined = 0

    def __call__(self, block: bytes) -> Iterator[int]:
        for lines in _DEFINITIONS_OR_HEADER.finditer(block):
            if lines[1]:
                self._defined += lines[1].count(b"\n")
            else:
                if self._defined:  # The lattice is cut short, which its parser will report.
                    self._sizes, self._defined = {}, 0
                    yield lines.start()
                self._sizes |= {name: int(size) for name, size in _SIZE.findall(lines[0])}
            if len(self._sizes) == 2 and self._defined >= sum(self._sizes.values()):
                self._sizes, self._defined = {}, 0
                yield lines.end()


class Fields:
    """One lattice's fields. `nodes` and `links` are the lines, from 0, that define those."""

    def __init__(self, text: bytes):
        self.values, name_starts = _split(text)
        self._names = StringTable()
        self._name_of = self._names.add(self.values.text, name_starts, self.values.starts - 1)
        lengths = np.diff(self.values.lines)
        self._line_of = np.repeat(np.arange(len(lengths)), lengths)
        lines = np.flatnonzero(lengths)
        kinds = self._name_of[self.values.lines[lines]]
        is_node, is_link = (kinds == self._names.number_of(name) for name in "IJ")
        self.nodes, self.links, self._header = lines[is_node], lines[is_link], lines[~(is_node | is_link)]
        nameless = np.flatnonzero(self._name_of == self._names.number_of(""))
        if (stray := nameless[~np.isin(self._line_of[nameless], self._header)]).size:
            remedy = "fields are name=value, and a word with spaces needs quotes"
            raise error_at(self.values, stray[0], f"unexpected {spelling(self.values, stray[0])}; {remedy}")

    def find(self, name: str, lines: np.ndarray) -> np.ndarray:
        """The number in `values` of each line's field of this name, or MISSING."""
        short, long = (self._names.number_of(form) for form in (name, _LONG_NAMES.get(name, name)))
        fields = np.flatnonzero((self._name_of == short) | (self._name_of == long))
        by_line = np.full(len(self.values.lines), MISSING)
        by_line[self._line_of[fields]] = fields
        return by_line[lines]

    def numbers(self, name: str, lines: np.ndarray) -> np.ndarray:
        """The value of this field on each line, or NaN where it is left out."""
        fields = self.find(name, lines)
        given = fields != MISSING
        numbers = np.full(len(lines), np.nan)
        numbers[given] = parse_floats(self.values, fields[given])
        if (faulty := fields[given & ~(numbers < np.inf)]).size:
            message = f"{name}= takes a number such as -1.5, not {spelling(self.values, faulty[0])}"
            raise error_at(self.values, faulty[0], message)
        return numbers

    def setting(self, name: str, default: float) -> float:
        """A number in the header."""
        numbers = self.numbers(name, self._header)
        numbers = numbers[~np.isnan(numbers)]
        return float(numbers[-1]) if len(numbers) else default

    def header_error(self, name: str, message: str) -> InputError:
        """An error at the header's field of this name, or else at the header's start."""
        lines = np.append(self._header[self.find(name, self._header) != MISSING], self._header)
        return InputError(message, line=int(lines[0]) + 1 if len(lines) else 1)


def _split(block: bytes) -> tuple[Tokens, np.ndarray]:
    """The values, and where their names start. A field without `=` has the empty name."""
    text = np.frombuffer(block, np.uint8)
    name_starts, starts, ends = np.empty((3, len(text) // 2 + 1), np.int64)
    lines = np.zeros(block.count(b"\n") + 1, np.int64)
    count = _scan(Tokens(text, starts, ends, lines), name_starts)
    return Tokens(text, starts[:count], ends[:count], lines), name_starts[:count]


@inline
def _is_blank(byte: int) -> bool:
    return (byte == SPACE) | (byte == TAB) | (byte == LF) | (byte == CR)


@inline
def _value_end(text: np.ndarray, start: int) -> int:
    """A quote that is not closed is part of the word, as in 'em."""
    if text[start] == _SINGLE_QUOTE or text[start] == _DOUBLE_QUOTE:
        end = start + 1
        while text[end] != text[start] and text[end] != LF:
            end += 2 if text[end] == _BACKSLASH and text[end + 1] != LF else 1
        if text[end] != LF and _is_blank(text[end + 1]):
            return end + 1
    end = start
    while not _is_blank(text[end]):
        end += 2 if text[end] == _BACKSLASH and text[end + 1] != LF else 1
    return end


@lean_kernel
def _scan(values: Tokens, name_starts: np.ndarray) -> int:
    text = values.text
    position = count = line = 0
    while position < len(text):
        if _is_blank(text[position]):
            if text[position] == LF:
                line += 1
                values.lines[line] = count
            position += 1
        elif text[position] == _COMMENT:
            while text[position] != LF:
                position += 1
        else:
            end = position
            while text[end] != _EQUALS and not _is_blank(text[end]):
                end += 1
            named = text[end] == _EQUALS
            name_starts[count] = position if named else position - 1
            values.starts[count] = end + 1 if named else position
            values.ends[count] = position = _value_end(text, end + 1) if named else end
            count += 1
    return count
