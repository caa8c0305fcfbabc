"""A file for each case. Its docstring says what it measures, and its `run(suite)` yields the rows."""

OWN_MODEL = ("decode", "translate", "features", "nbest")
"""The cases that run by default on a user's own model."""

ANY_MODEL = (*OWN_MODEL, "scaling", "cluster")
"""All that can take one."""

DEFAULT = (
    *OWN_MODEL,
    *("decode_large", "characters", "lattices", "text", "importing"),
    *("lm", "align", "extract", "filtering", "score", "train"),
)
SLOW = ("tables", "smoothing", "tuning", "rescore", "speech", "recipes", "scaling", "cluster", "host")
