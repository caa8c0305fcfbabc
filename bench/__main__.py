"""python -m bench [CASE ...] --output FOLDER"""

import argparse
import logging
import sys
import tempfile
import time
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

from phrasebeam import InputError

from . import cases, markdown
from .data import SHARED, Skipped
from .meter import Meter
from .report import Report
from .suite import Suite, Trial
from .work import Work

PEERS = (
    "moses2",
    "moses",
    "CreateProbingPT",
    "build_binary",
    "lmplz",
    "eflomal-align",
    "tokenizer/tokenizer.perl",
)
ALL = (*cases.DEFAULT, *cases.SLOW)
ABOUT = """Times phrasebeam as users call it, beside its peers. PHRASEBEAM_SHARED names the folder of real
corpora. Without that folder, a case takes the demo corpus or is skipped."""

log = logging.getLogger("bench")


def case_module(name: str) -> ModuleType:
    return import_module(f"{cases.__name__}.{name}")


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"there is no {text}")
    return Path(text).absolute()


def parse() -> argparse.Namespace:
    titles = [
        f"  {name + '*' * (name in cases.SLOW):14}{case_module(name).__doc__.splitlines()[0]}" for name in ALL
    ]
    parser = argparse.ArgumentParser(
        prog="python -m bench",
        description=ABOUT,
        epilog="\n".join(["cases (those with a * are slow, and run only when named):", *titles]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("cases", nargs="*", metavar="CASE")
    add("--output", type=Path, required=True, metavar="FOLDER", help="for CASE.json, tables.md and the plots")
    add("--work", type=Path, metavar="FOLDER", help="keeps models between runs; by default OUTPUT/work")
    add(
        "--peers",
        type=existing,
        action="append",
        default=[],
        metavar="FOLDER",
        help=f"has any of {', '.join(PEERS)}; repeatable",
    )
    add("--full", action="store_true", help="larger inputs for slow peers and for training")
    add("--model", type=existing, help=f"your own, for {', '.join(cases.ANY_MODEL)}")
    add("--input", type=existing, metavar="FILE", help="text for that model")
    add("--reference", type=existing, action="append", default=[], metavar="FILE", help="repeatable")
    add("--threads", type=int, default=1, help="1 by default")
    add("--device", default="cpu", help="cpu by default")
    options = parser.parse_intermixed_args()
    if bool(options.model) != bool(options.input) or (options.reference and not options.model):
        parser.error("your own trial needs both --model and --input")
    known = cases.ANY_MODEL if options.model else ALL
    if unknown := [name for name in options.cases if name not in known]:
        parser.error(f"{unknown[0]} is no case here; choose from {', '.join(known)}")
    if empty := [folder for folder in options.peers if not peers_in([folder])]:
        parser.error(f"{empty[0]} has none of {', '.join(PEERS)}")
    options.cases = options.cases or (cases.OWN_MODEL if options.model else cases.DEFAULT)
    options.work = (options.work or options.output / "work").absolute()
    return options


def peers_in(folders: list[Path]) -> dict[str, Path]:
    return {
        Path(name).name: folder / name for folder in folders for name in PEERS if (folder / name).is_file()
    }


def run_case(name: str, options: argparse.Namespace) -> Report:
    """Whatever happens, the rows so far are written."""
    module, peers, started = case_module(name), peers_in(options.peers), time.perf_counter()
    report = Report(name, module.__doc__.strip(), vars(options) | {"peers": peers, "shared": SHARED})
    try:
        own = options.model and Trial(options.input.name, options.model, options.input, options.reference)
        with tempfile.TemporaryDirectory(prefix="scratch-", dir=options.work) as scratch:
            folders = Work(options.work), Meter(Path(scratch))
            for row in module.run(Suite(*folders, peers, own, options.full, options.threads, options.device)):
                log.info("  %s", " | ".join(filter(None, markdown.cells_of(row, []).values())))
                report.rows.append(row)
        report.outcome = "done"
    except Skipped as reason:
        report.outcome = f"skipped: {reason}"
    except Exception as error:
        report.outcome = f"failed: {error}"
        log.error("%s", error, exc_info=not isinstance(error, InputError | RuntimeError))
    finally:
        report.seconds = time.perf_counter() - started
        report.write(options.output)
    return report


def summarise(folder: Path) -> None:
    """The tables and plots show every case in the folder, from this run or an earlier one."""
    reports = [Report.read(path) for name in ALL if (path := folder / f"{name}.json").exists()]
    (folder / "tables.md").write_text("\n".join(map(markdown.section, reports)), "utf-8")
    if find_spec("matplotlib"):
        from . import plots

        plots.draw(reports, folder)


def main() -> None:
    options = parse()
    logging.basicConfig(format="%(message)s")
    log.setLevel(logging.INFO)
    for folder in options.output, options.work:
        folder.mkdir(parents=True, exist_ok=True)
    if not find_spec("matplotlib"):
        log.warning("There will be no plots without matplotlib.")
    failed = []
    for name in options.cases:
        log.info("%s...", name)
        report = run_case(name, options)
        summarise(options.output)
        print(markdown.section(report), flush=True)
        if report.outcome.startswith("failed"):
            failed.append(name)
    if failed:
        sys.exit(f"error: these cases failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
