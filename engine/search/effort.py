"""How hard the search tries, and the limits on it."""

DEFAULT_BEAM = 32
CANDIDATES_PER_HYPOTHESIS = 4

MAX_BEAM = 1 << 16
MAX_HYPOTHESES = 1 << 22
"""A sentence's words times the beam. This bounds the memory of its search, at about half a GiB."""
MAX_LISTED_WORDS = 1 << 24
"""A sentence's words times the entries of its list."""
