"""The constants that both back ends share, in the form that Triton kernels can read."""

from triton.language import constexpr

from ...model import ngram, phrases
from .. import interface, scoring

ROOT, BEGIN_WORD, END_WORD = constexpr(ngram.ROOT), constexpr(ngram.BEGIN), constexpr(ngram.END)
BUCKET_KEYS, NO_KEY = constexpr(ngram.BUCKET_KEYS), constexpr(ngram.NO_KEY)
HASH_FACTOR = constexpr(ngram.HASH_FACTOR)

MONOTONE, SWAP = constexpr(phrases.MONOTONE), constexpr(phrases.SWAP)
DISCONTINUOUS, ORIENTATIONS = constexpr(phrases.DISCONTINUOUS), constexpr(phrases.ORIENTATIONS)

SOURCE, TARGET = constexpr(interface.SOURCE), constexpr(interface.TARGET)
START, END = constexpr(interface.START), constexpr(interface.END)
SPAN, OPTION, LOSS = constexpr(interface.SPAN), constexpr(interface.OPTION), constexpr(interface.LOSS)
NEED_BITS = constexpr(interface.NEED_BITS)
ARC_FIELDS, COPY = constexpr(interface.ARC_FIELDS), constexpr(interface.COPY)

LIMIT, UNREACHABLE, MIX = constexpr(scoring.LIMIT), constexpr(scoring.UNREACHABLE), constexpr(scoring.MIX)

NONE = constexpr(-1)
"""No node, word, place or start."""
ABSENT = constexpr(-2 * scoring.LIMIT - 1)
"""Below every score: there is nothing in this place."""
