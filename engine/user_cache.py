"""Where results that can be made again are kept between runs."""

import os
from pathlib import Path


def user_cache() -> Path:
    shared = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(os.environ.get("PHRASEBEAM_CACHE") or Path(shared, "phrasebeam"))
