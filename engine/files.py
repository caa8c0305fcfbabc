"""Text in and out as *blocks*: `bytes` of UTF-8 in which every line, the last too, ends with LF."""

import os
import select
import stat
import sys
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable, Iterator
from io import BufferedReader
from pathlib import Path

from xopen import xopen

from .errors import InputError, input_name
from .outputs import new_folder, open_output, open_outputs, require_apart, require_vacant

__all__ = [
    "block_of",
    "filter_file",
    "lines_of",
    "new_folder",
    "open_output",
    "open_outputs",
    "path_list",
    "read_block",
    "read_blocks",
    "read_sentences",
    "refusing_cr_endings",
    "require_apart",
    "require_vacant",
]

MAX_LINE_BYTES = 16 << 20
CR_ENDINGS = "lines end with CR alone; convert them with `tr '\\r' '\\n'`"


def read_blocks(
    path: str | Path | None, size: int = 1 << 20, progress: Callable[[float], None] | None = None
) -> Iterator[bytes]:
    """The lines of a file, about `size` bytes at a time: decompressed, without BOM, and with LF for CRLF.

    None or "-" is standard input. From a pipe or a terminal, lines are yielded as soon as no more are
    waiting. For a regular file, `progress` gets the share of it that has been read.
    """
    standard = path is None or str(path) == "-"
    name = input_name(path)
    with open(sys.stdin.fileno() if standard else name, "rb", closefd=not standard) as source:
        line, pending = 1, bytearray()
        for piece in _pieces(source, name, min(size, MAX_LINE_BYTES), progress):
            if len(pending) + len(piece.partition(b"\n")[0]) > MAX_LINE_BYTES:
                limit = f"{MAX_LINE_BYTES >> 20} MiB"
                raise InputError(
                    f"the line is longer than {limit}; put one sentence on each line", name, line
                )
            whole, newline, rest = piece.rpartition(b"\n")
            if newline:
                block = _checked(b"".join((pending, whole, newline)), name, line)
                line += block.count(b"\n")
                pending.clear()
                yield block
            pending += rest
        if pending and pending != BOM_UTF8:
            yield _checked(bytes(pending) + b"\n", name, line)


def read_sentences(path: str | Path | None) -> Iterator[bytes]:
    """`read_blocks`, but a file whose lines end with CR does not pass for one long sentence."""
    return refusing_cr_endings(read_blocks(path), input_name(path))


def refusing_cr_endings(blocks: Iterable[bytes], name: str) -> Iterator[bytes]:
    lines, block = 0, b""
    for block in blocks:
        lines += block.count(b"\n")
        yield block
    if lines == 1 and b"\r" in block.strip():
        raise InputError(CR_ENDINGS, name, 1)


def read_block(path: str | Path | None) -> bytes:
    """The whole file as one block."""
    return b"".join(read_blocks(path))


def filter_file(
    source: str | Path | None, target: str | Path | None, *steps: Callable[[bytes], bytes]
) -> None:
    """Pass a file through functions from block to block, answering typed lines at once."""
    with open_output(target) as stream:
        for block in read_blocks(source):
            for step in steps:
                block = step(block)
            stream.write(block)
            stream.flush()


def path_list(paths: Iterable[str | Path] | str | Path) -> list[str | Path]:
    """Where one path may stand for a list of them."""
    return [paths] if isinstance(paths, str | Path) else list(paths)


def block_of(lines: Iterable[str]) -> bytes:
    """One line for each string: an LF inside a string becomes a space."""
    text = "".join([line.replace("\n", " ") + "\n" for line in lines])
    try:
        return text.encode()
    except UnicodeEncodeError as error:
        message = "the string holds a lone surrogate; decode its source with the right encoding"
        raise InputError(message, line=text.count("\n", 0, error.start) + 1) from None


def lines_of(block: bytes) -> list[str]:
    return block.decode().split("\n")[:-1]


def _pieces(
    source: BufferedReader, name: str, size: int, progress: Callable[[float], None] | None
) -> Iterator[bytes]:
    """The decompressed bytes of `source`, cut anywhere."""
    if not source.peek(1):  # A terminal reports its end only once.
        return
    status = os.fstat(source.fileno())
    with xopen(source, "rb", threads=0) as stream:
        if stream is source and not stat.S_ISREG(status.st_mode):
            yield from _arrivals(source, size)
            return
        while True:
            try:
                piece = stream.read(size)
            except MemoryError:
                raise
            except Exception as error:  # Each decompressor has error types of its own.
                if stream is source:
                    raise
                message = f"the compressed data is cut short or damaged ({error}); copy or make it again"
                raise InputError(message, name) from None
            if not piece:
                return
            if progress and stat.S_ISREG(status.st_mode) and status.st_size:
                progress(min(source.tell() / status.st_size, 1.0))
            yield piece


def _arrivals(pipe: BufferedReader, size: int) -> Iterator[bytes]:
    """What has come down a pipe, each time that it pauses or `size` bytes are there."""
    arrived = bytearray()
    while piece := pipe.read1(size - len(arrived)):
        arrived += piece
        # Whoever writes whole buffers is a program with more to come, and needs a moment to refill the pipe.
        patience = 0.02 if len(piece) >= 4096 else 0
        if len(arrived) == size or os.name != "posix" or not select.select([pipe], [], [], patience)[0]:
            yield bytes(arrived)
            arrived.clear()
    yield bytes(arrived)


def _checked(block: bytes, name: str, line: int) -> bytes:
    """Make a clean block of the whole lines that start at number `line`."""
    if line == 1:
        if block.startswith((BOM_UTF16_LE, BOM_UTF16_BE)) or 0 in block[:2]:
            raise _not_utf8("UTF-16", name, line)
        block = block.removeprefix(BOM_UTF8)
    try:
        block.decode()
    except UnicodeDecodeError as error:
        raise _not_utf8("WINDOWS-1252", name, line + block.count(b"\n", 0, error.start)) from None
    return block.replace(b"\r\n", b"\n") if b"\r" in block else block


def _not_utf8(likely: str, name: str, line: int) -> InputError:
    return InputError(f"not UTF-8; convert it, for example with `iconv -f {likely} -t UTF-8`", name, line)
