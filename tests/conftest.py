import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from phrasebeam.model.moses import read_moses

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real corpora and Moses models."""
    folder = Path(os.environ.get("PHRASEBEAM_SHARED", ROOT.parent / "shared"))
    if not (folder / "moses").is_dir():
        pytest.skip(f"no real data in {folder}; set PHRASEBEAM_SHARED")
    return folder


@pytest.fixture(scope="session")
def cli():
    """Runs the command line in a new process, checks its exit status, and returns the result as bytes."""

    def run(*arguments, input=b"", status=0, **options):
        command = [sys.executable, ROOT / "cli.py", *map(str, arguments)]
        result = subprocess.run(command, input=input, capture_output=True, **options)
        assert b"Traceback" not in result.stderr, result.stderr.decode()
        assert result.returncode == status, result.stderr.decode()
        return result

    return run


@pytest.fixture(scope="session")
def moses_model(shared):
    """Reads one of the real Moses models, once. It takes and gives tokens."""
    return cache(lambda name: read_moses(shared / "moses" / name / "moses.ini"))
