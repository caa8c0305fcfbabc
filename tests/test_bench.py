"""The benchmark command, end to end on the demo corpus. No time is asserted."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

from phrasebeam import Translator, score

ROOT = Path(__file__).parent.parent


def test_cases_are_reported_even_if_one_fails(tmp_path):
    (tmp_path / "lmplz").write_text("#!/bin/sh\necho out of order >&2\nexit 3\n")
    (tmp_path / "lmplz").chmod(0o755)
    output = tmp_path / "results"
    result = subprocess.run(
        [sys.executable, "-m", "bench", "lm", "align", "translate", "--output", output, "--peers", tmp_path],
        cwd=ROOT,
        env=os.environ | {"PHRASEBEAM_SHARED": str(tmp_path / "absent")},
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1 and result.stderr.endswith("these cases failed: lm\n"), result.stderr
    failed, skipped, done = (
        json.loads((output / f"{case}.json").read_text()) for case in ("lm", "align", "translate")
    )
    assert "out of order" in failed["outcome"] and len(failed["rows"]) == 2
    assert skipped["outcome"].startswith("skipped") and not skipped["rows"]
    assert done["outcome"] == "done" and done["hardware"] and done["versions"]["numba"]

    sources, references = (
        (ROOT / f"models/demo/test.{lang}").read_text("utf-8").splitlines() for lang in ("es", "en")
    )
    bleu = score(Translator(output / "work/demo").translate(sources), references)["bleu"].score
    rows = [row for row in done["rows"] if row["task"] != "long lines"]
    assert [row["program"] for row in rows] == ["phrasebeam CLI", "phrasebeam API"] * 2
    for row in rows:
        assert row["facts"]["BLEU"] == bleu and row["words"] == len(" ".join(sources).split())
        assert row["cost"]["peak_mib"] > 0
    assert f"| {bleu:.2f} |" in result.stdout and result.stdout.count("## ") == 3
    assert f"| {bleu:.2f} |" in (output / "tables.md").read_text()
    assert (output / "features.png").exists() == bool(find_spec("matplotlib"))
