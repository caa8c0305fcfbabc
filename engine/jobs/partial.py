"""An output that is written under a hidden name, with checkpoints from which a later run can go on.

The journal's first record holds the run's marks, and each later one is a checkpoint. A checkpoint is written
only when the output that it describes is on the disk.
"""

import logging
import os
import shutil
import time
import zlib
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from ..errors import InputError
from ..outputs import appending, replaceable
from ..stamps import digest
from ..temporary import locked, reported_as
from .journal import append_record, read_records
from .origin import Marks, changes
from .position import Position

CHECKPOINT_SECONDS = 1.0
MAX_NAME_BYTES = 200
CHANGED_INPUT = "the input changed"

log = logging.getLogger(__name__)


class Checkpoint(NamedTuple):
    """The input up to `position` gave the partial file's first `size` bytes, which have this CRC-32.

    source_size: that of the input file, which tells of changes beyond the `position`.
    mendable: the run stopped at a fault in the input, so the next may well have other input or settings.
    """

    position: Position = Position()
    size: int = 0
    checksum: int = 0
    source_size: int = 0
    mendable: bool = False


class PartialOutput:
    """Call `open`, then `write` for each batch, then either `finish` or `keep`."""

    def __init__(self, target: str | Path, marks: Marks, source_size: int):
        self.target, self._real = target, replaceable(target)
        self._marks, self._source_size = marks, source_size
        name = self._real.name
        name = name if len(os.fsencode(name)) <= MAX_NAME_BYTES else digest(name)
        self._stem = self._real.with_name(f".{name}")
        self._path, self._journal = Path(f"{self._stem}.partial"), Path(f"{self._stem}.journal")
        self.start = Checkpoint()
        """Where an earlier run stopped, if this one may go on from there."""
        self._held, self._member = ExitStack(), ExitStack()
        self._stream: BinaryIO | None = None
        self._position: Position | None = None
        """Where the input ends for all that has been written, if that is known."""
        self._saved: Checkpoint | None = None
        """None until the first write, before which an earlier run's files are left as they are."""
        self._saving: Future[None] | None = None
        self._due = 0.0

    def recall(self) -> None:
        """Find the `start`, or refuse to mix this run with the earlier one."""
        with self._held:
            if not (self._journal.exists() and self._path.exists() and self._lock()):
                return
            records = read_records(self._journal)
            marks, last = next(records, {}), deque(records, 1)
            try:
                start = Checkpoint(Position(*last[0].pop("position")), **last[0])
                whole = self._checksum(Checkpoint(), start.size) == start.checksum
            except (LookupError, TypeError, ValueError):
                whole = False
            if not whole:
                log.warning(f"An earlier run's work on {self.target} is damaged; starting afresh.")
                return
            self.start, self._recalled = start, self._stamp()
            resized = start.source_size != self._source_size and not start.mendable
            if changed := changes(marks, self._marks) + [CHANGED_INPUT] * resized:
                self.disown(changed)

    def disown(self, changed: list[str]) -> None:
        """The earlier run's work does not fit this one."""
        causes, lines = ", and ".join(changed), self.start.position.lines
        if not self.start.mendable:
            raise InputError(
                f"an unfinished run has translated {lines:,} lines for this file, but {causes}; "
                "undo that to go on, or add --restart to start afresh",
                self.target,
            )
        log.info(f"Starting {self.target} afresh, because {causes}.")
        self.start = Checkpoint()

    def open(self) -> bool:
        """False where files cannot be locked, because two runs could then mix."""
        with reported_as(self.target, self._stem):
            self._path.open("ab").close()
        if not self._lock():
            self._path.unlink(missing_ok=True)
            return False
        self._saver = self._held.enter_context(ThreadPoolExecutor(1))
        return True

    def write(self, text: bytes, position: Position | None) -> None:
        """`position` is where the input for `text` ends, if a run can go on from there."""
        if not self._saved:
            self._begin()
        if not self._stream:
            self._stream = self._member.enter_context(appending(self._path, str(self.target)))
        self._position = None  # A failure in between leaves no position that fits the file.
        self._stream.write(text)
        self._position = position
        if position and time.monotonic() >= self._due and (not self._saving or self._saving.done()):
            self._wait()
            self._saving = self._saver.submit(self._save, position, self._end_member())
            self._due = time.monotonic() + CHECKPOINT_SECONDS

    def finish(self) -> None:
        """Give the output its name."""
        try:
            self._end_member()
            self._wait()
            with reported_as(self.target, self._stem):
                self._sync()
                if self._real.exists():
                    shutil.copymode(self._real, self._path)
                os.replace(self._path, self._real)
        except BaseException:
            self.keep(mendable=False)
            raise
        with self._held:
            self._journal.unlink(missing_ok=True)

    def keep(self, mendable: bool) -> None:
        """After a failure: leave what a later run can use, and nothing else."""
        with self._held:
            with suppress(OSError):  # The disk may be full; the last checkpoint still holds.
                try:
                    size = self._end_member()
                finally:
                    self._wait()
                if self._position and self._position.size:
                    self._save(self._position, size, mendable)
                elif mendable and not self._saved and self.start.size:
                    append_record(self._journal, self.start._replace(mendable=True)._asdict())
            if self._saved and self._saved.position.size:
                log.info(
                    f"{self._saved.position.lines:,} lines are kept in {self._path}; run again to go on."
                )
            elif self._saved or not self._path.stat().st_size:
                self._journal.unlink(missing_ok=True)
                self._path.unlink()

    def _lock(self) -> bool:
        try:
            self._held.enter_context(locked(self._path))
        except (BlockingIOError, FileNotFoundError):
            raise InputError("another run is writing this file; wait for it to end", self.target) from None
        except OSError:
            return False
        return True

    def _begin(self) -> None:
        if not self.start.position.size:
            self._journal.unlink(missing_ok=True)
        elif self._stamp() != self._recalled:
            raise InputError("another run has written to this meanwhile; run again", self.target)
        else:
            log.info(f"Going on with {self.target} after line {self.start.position.lines:,}.")
        with reported_as(self.target, self._stem), open(self._path, "ab") as file:
            file.truncate(self.start.size)
            if self._real.exists():  # The text may be private.
                os.chmod(self._path, self._real.stat().st_mode | 0o600)
        self._saved, self._due = self.start, time.monotonic() + CHECKPOINT_SECONDS

    def _end_member(self) -> int:
        """Returns the file's size. Compressed data can be cut only where a member or frame ends."""
        position, self._position, self._stream = self._position, None, None
        self._member.close()
        self._position = position
        return self._path.stat().st_size

    def _save(self, position: Position, size: int, mendable: bool = False) -> None:
        assert self._saved
        checkpoint = Checkpoint(
            position, size, self._checksum(self._saved, size), self._source_size, mendable
        )
        with reported_as(self.target, self._stem):
            self._sync()
            if not self._saved.position.size:
                append_record(self._journal, self._marks)
            append_record(self._journal, checkpoint._asdict())
        self._saved = checkpoint

    def _sync(self) -> None:
        with open(self._path, "ab") as file:
            os.fsync(file.fileno())

    def _wait(self) -> None:
        """For the checkpoint that is being saved, and for its error."""
        if self._saving:
            self._saving.result()

    def _checksum(self, known: Checkpoint, size: int) -> int:
        """Of the file's first `size` bytes."""
        checksum = known.checksum
        with open(self._path, "rb") as file:
            file.seek(known.size)
            while data := file.read(min(size - file.tell(), 1 << 20)):
                checksum = zlib.crc32(data, checksum)
        return checksum

    def _stamp(self) -> tuple[int, int]:
        status = self._path.stat()
        return status.st_size, status.st_mtime_ns
