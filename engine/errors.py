"""The one error type for mistakes that a user can mend."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class InputError(ValueError):
    """Bad input. The message gives the cause and the remedy, after the file and line when known."""

    def __init__(self, message: str, path: str | PathLike[str] | None = None, line: int | None = None):
        super().__init__(message, path, line)
        self.message = message
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = [] if self.path is None else [str(self.path)]
        if self.line is not None:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.message}" if place else self.message


@contextmanager
def errors_in(path: str | PathLike[str] | None) -> Iterator[None]:
    """Name the file in errors that lack it."""
    try:
        yield
    except InputError as error:
        if error.path:
            raise
        name = "standard input" if path is None or str(path) == "-" else path
        raise InputError(error.message, name, error.line) from None
