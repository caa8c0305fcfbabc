"""Running Moses2 at its fastest: cube pruning, a KenLM probing binary, and a table with reordering inside."""

import re
import subprocess
import time
from pathlib import Path

from xopen import xopen

from phrasebeam import export_moses
from phrasebeam.model.model import Model


def binarise(model: Model, programs: Path, folder: Path) -> Path:
    """Write the model in Moses2's binary formats. `programs` holds CreateProbingPT and build_binary."""
    export_moses(model, folder)
    ini = (folder / "moses.ini").read_text()
    table, reordering, lm = (folder / name for name in _paths(ini))
    joined = folder / "joined"
    with xopen(table) as pairs, xopen(reordering) as orders, joined.open("w") as output:
        for pair, order in zip(pairs, orders, strict=True):
            columns = pair.rstrip("\n").split(" ||| ")[:4]
            output.write(
                f"{' ||| '.join(columns)} ||| 1 1 1 ||| ||| {{{{LexRO {order.split(' ||| ')[2].strip()}}}}}\n"
            )
    sizes = "--num-scores", str(model.table.scores.shape[1]), "--num-lex-scores", "6"
    _run(
        programs / "CreateProbingPT",
        "--input-pt",
        joined,
        "--output-dir",
        folder / "probing",
        *sizes,
        "--log-prob",
    )
    _run(programs / "build_binary", lm, folder / "lm.binary")
    ini = ini.replace("PhraseDictionaryMemory", "ProbingPT").replace(
        f"path={table.name}", f"path={folder}/probing"
    )
    ini = ini.replace(f"path={reordering.name}", "property-index=0").replace(
        f"path={lm.name}", f"path={folder}/lm.binary"
    )
    (folder / "binary.ini").write_text(ini)
    return folder / "binary.ini"


def decode(program: Path, ini: Path, source: Path, pop_limit: int, *options: object) -> tuple[float, str]:
    """Seconds on one thread, without the time for an empty input; and the output."""
    command = program, "-f", ini, "-search-algorithm", 1, "-cube-pruning-pop-limit", pop_limit, "-threads", 1
    started = time.perf_counter()
    _run(*command, "-i", "/dev/null")
    loaded = time.perf_counter()
    output = _run(*command, "-i", source, *options)
    return time.perf_counter() - loaded - (loaded - started), output


def _paths(ini: str) -> list[str]:
    return [
        re.findall(rf"^{kind}.*path=(\S+)", ini, re.M)[0] for kind in ("PhraseDict", "LexicalReord", "KENLM")
    ]


def _run(*command: object) -> str:
    return subprocess.run([*map(str, command)], capture_output=True, check=True, text=True).stdout
