"""The weights of arcs, as PLF and confusion networks spell them."""

import numpy as np

from ..errors import InputError
from ..strings import LF, Tokens
from .decimals import parse_floats, spelling
from .phrase_pairs import LOG_FLOOR


def read_weights(tokens: Tokens, which: np.ndarray, log_weights: bool, remedy: str) -> np.ndarray:
    """The float32 natural logs of the numbered tokens. `remedy` is for a token that is no number."""

    def refuse(faulty: np.ndarray, problem: str) -> None:
        if faulty.any():
            token = which[faulty][0]
            raise error_at(tokens, token, f"the weight {spelling(tokens, token)} {problem}")

    values = parse_floats(tokens, which)
    refuse(np.isnan(values), f"is not a number; {remedy}")
    if not log_weights:
        refuse(values < 0, "is not a probability; if the weights are natural logs, say so with --log-weights")
        with np.errstate(divide="ignore"):
            values = np.log(values)
    refuse(values > -LOG_FLOOR, "is far too large; write probabilities, or their natural logs")
    return np.maximum(values, LOG_FLOOR).astype(np.float32)


def error_at(tokens: Tokens, token: int, message: str) -> InputError:
    return InputError(message, line=int(np.count_nonzero(tokens.text[: tokens.starts[token]] == LF)) + 1)
