"""The sizes of a CSLM, and how it is trained."""

import math
from dataclasses import dataclass

from ...errors import InputError

MAX_CONTEXT = 32
MAX_PROJECTION = 512
MAX_HIDDEN = 8192


@dataclass(frozen=True)
class CslmSettings:
    """See docs/cslm.md."""

    order: int = 4
    """The networks see one word fewer than this."""
    projections: tuple[int, ...] = (128,)
    """One network is trained for each of these sizes."""
    hidden: int = 500
    short_list: int = 8192
    epochs: int = 6
    """Each network trains for so many epochs, or on so many `examples` if that is less."""
    examples: int = 20_000_000
    minutes: float | None = None
    """For all networks together, by the clock. If it cuts in, the result depends on the machine's speed."""
    learning_rate: float = 0.012
    weight_decay: float = 1.5
    """Per epoch, so that it suits any corpus: alone, it would divide the word vectors by e ** this."""
    dropout: float | None = None
    """By default, the less the more text there is."""

    def __post_init__(self) -> None:
        if not self.projections:
            raise InputError("a CSLM needs a network; give one or more projection sizes")
        limits = [
            ("order", self.order, 2, MAX_CONTEXT + 1),
            *(("projection size", size, 1, MAX_PROJECTION) for size in self.projections),
            ("hidden size", self.hidden, 1, MAX_HIDDEN),
            ("short-list size", self.short_list, 2, math.inf),
            ("number of epochs", self.epochs, 1, math.inf),
            ("number of examples", self.examples, 1, math.inf),
            ("weight decay", self.weight_decay, 0, 100),
            ("dropout", self.dropout or 0, 0, 0.9),
        ]
        for name, value, least, most in limits:
            if not least <= value <= most:
                allowed = f"{least} or more" if most == math.inf else f"from {least} to {most}"
                raise InputError(f"the CSLM's {name} must be {allowed}, not {value}")
        for name, amount in ("time budget", self.minutes), ("learning rate", self.learning_rate):
            if amount is not None and not 0 < amount < math.inf:
                raise InputError(f"the CSLM's {name} must be a number above 0, not {amount}")
