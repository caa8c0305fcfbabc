"""The cache of compiled kernels."""

import subprocess
import sys


def test_a_constant_that_changes_two_imports_away_is_seen(tmp_path):
    package = tmp_path / "package"
    (package / "inner").mkdir(parents=True)
    (package / "first.py").write_text("from .inner import (\n    values,\n)\n\nANSWER = values.ANSWER\n")
    (package / "inner/kernels.py").write_text(
        "from phrasebeam.jit import kernel\nfrom ..first import ANSWER\n\nanswer = kernel(lambda: ANSWER)\n"
    )
    program = "from package.inner.kernels import answer; print(answer(), len(answer.stats.cache_hits))"

    def run():
        return subprocess.check_output([sys.executable, "-B", "-c", program], cwd=tmp_path, text=True).split()

    (package / "inner/values.py").write_text("ANSWER = 1\n")
    assert [run(), run()] == [["1", "0"], ["1", "1"]]
    (package / "inner/values.py").write_text("ANSWER = 2\n")
    assert run() == ["2", "0"]
