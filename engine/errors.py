"""The one error type for mistakes that a user can mend."""

from collections.abc import Collection, Iterator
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


def input_name(path: str | PathLike[str] | None) -> str:
    """What messages call an input."""
    return "standard input" if path is None or str(path) == "-" else str(path)


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"there is no {what} {value!r}; choose from {', '.join(choices)}")


def check_seed(seed: int) -> None:
    if seed < 0:
        raise InputError(f"the seed must be 0 or more, not {seed}")


@contextmanager
def errors_in(path: str | PathLike[str] | None) -> Iterator[None]:
    """Name the file in errors that lack it."""
    try:
        yield
    except InputError as error:
        if error.path:
            raise
        raise InputError(error.message, input_name(path), error.line) from None


@contextmanager
def after_lines(before: int) -> Iterator[None]:
    """For work on a part of a file: so many lines came before those that its errors count."""
    try:
        yield
    except InputError as error:
        raise InputError(error.message, error.path, before + (error.line or 1)) from None
