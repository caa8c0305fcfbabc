"""Functions from block to block that keep the number of lines."""

from collections.abc import Callable

Step = Callable[[bytes], bytes]


def chained(*steps: Step) -> Step:
    def run(block: bytes) -> bytes:
        for step in steps:
            block = step(block)
        return block

    return run
