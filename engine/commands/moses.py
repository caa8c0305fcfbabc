"""`phrasebeam-moses`. Moses's flags take any number of values, so Typer only passes them on."""

import re

import typer

from ..errors import InputError
from . import run

USAGE = """\
Usage: phrasebeam-moses -f moses.ini [FLAG]... < input > output

Translate tokens with a Moses model, which is imported on first use and then cached.

  -f, -config FILE                     The moses.ini
  -i, -input-file FILE                 Read this file, not standard input
  -n-best-list FILE N [distinct]       Also write N distinct translations of each line
  -th, -threads N|all                  Cores to use; 1 by default
  -dl, -distortion-limit N             From 0 to 63; -1 is 63
  -s, -stack N                         Search effort
  -cbp, -cube-pruning-pop-limit N      Search effort, with -search-algorithm 1
  -search-algorithm 0|1                Which of the two sets the effort
  -inputtype 0|1|2                     Text, confusion networks or PLF lattices
  -xi, -xml-input MODE                 exclusive, inclusive, ignore or pass-through
  -weight-overwrite 'NAME= W ...'      Use these weights, not those of moses.ini
  -show-weights                        Print the weights and stop
  -du, -drop-unknown                   Leave out unknown words
  -mp, -monotone-at-punctuation        Move no phrase across punctuation
  -t, -report-segmentation             Give each phrase's span in the source
  -print-alignment-info                Give the word alignment
  -v, -verbose N                       0 shows only warnings and errors

PHRASEBEAM_CACHE names the cache's folder, and PHRASEBEAM_CACHE_GB limits its size."""

_FLAG = re.compile(r"--?([^-\d.\s].*)", re.DOTALL)

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


def parse_flags(arguments: list[str]) -> dict[str, list[str]]:
    """Each flag's values, under its long name. As in Moses, the first use counts, and the short form wins."""
    from ..moses.parameters import NAMES

    given: dict[str, list[str]] = {}
    values: list[str] | None = None
    for argument in arguments:
        if flag := _FLAG.fullmatch(argument):
            values = []
            given.setdefault(flag[1], values)
        elif values is None:
            raise InputError(f"{argument!r} follows no flag; start with -f moses.ini")
        else:
            values.append(argument)
    for name, short in NAMES.items():
        if short in given:
            given[name] = given.pop(short)
    return given


@app.command(
    add_help_option=False, context_settings={"ignore_unknown_options": True, "allow_extra_args": True}
)
def moses(context: typer.Context) -> None:
    flags = parse_flags(context.args)
    if flags.keys() & {"h", "help"}:
        print(USAGE)
        return
    if len(flags.get("config", [])) != 1:
        raise InputError("name one moses.ini with -f; -help lists the flags")
    from ..moses.run import run_moses

    run_moses(flags["config"][0], flags)


def main() -> None:
    run(app, "phrasebeam-moses")
