"""Short stand-ins for data and for the program, which tell whether earlier work still holds."""

import hashlib
from collections.abc import Iterable


def fingerprint(blocks: Iterable[bytes]) -> str:
    hashed = hashlib.sha256()
    for block in blocks:
        hashed.update(block)
    return hashed.hexdigest()


def digest(*values: object) -> str:
    """Of values whose `repr` says all about them."""
    return fingerprint([repr(values).encode()])[:16]


def own_version() -> str:
    from importlib.metadata import version  # slow to import

    return version("phrasebeam")
