"""`phrasebeam lattice`."""

import logging
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from ..lattice.defaults import FILLERS, PRUNE, ROUNDS
from .options import Output, Threads

log = logging.getLogger(__name__)


def lattice(
    files: Annotated[
        list[Path] | None, Argument(help="Files of lattices.", show_default="standard input")
    ] = None,
    output: Output = None,
    input_format: Annotated[
        Literal["plf", "cn", "slf"] | None, Option(help="The files' format.", show_default="by suffix")
    ] = None,
    output_format: Annotated[
        Literal["plf", "cn", "best", "dot"],
        Option(help="Write lattices, confusion networks, best paths or Graphviz."),
    ] = "plf",
    model: Annotated[
        Path | None, Option("--model", "-m", help="Split and normalise words as this model does.")
    ] = None,
    transcript: Annotated[
        Path | None, Option(help="What was said, a line for each lattice: report WER and oracle WER.")
    ] = None,
    log_weights: Annotated[
        bool, Option("--log-weights", help="PLF or CN weights are natural logs, not probabilities.")
    ] = False,
    acoustic_scale: Annotated[
        float | None, Option(help="SLF: the factor of acoustic scores.", show_default="acscale")
    ] = None,
    lm_weight: Annotated[
        float | None, Option(help="SLF: the factor of LM scores.", show_default="lmscale")
    ] = None,
    insertion_penalty: Annotated[
        float | None, Option(help="SLF: a natural log added for each word.", show_default="wdpenalty")
    ] = None,
    prune: Annotated[float, Option(help="Drop arcs with a lower posterior.")] = PRUNE,
    rounds: Annotated[int, Option(help="How often to merge and prune.")] = ROUNDS,
    fillers: Annotated[
        str, Option(help="A regular expression for words to remove.", show_default="silence and noise marks")
    ] = FILLERS,
    threads: Threads = None,
) -> None:
    """Make a recogniser's lattices into good input for translation."""
    from ..formats.slf_scores import Scales
    from ..lattice.cleaning import Cleaning
    from ..lattice.convert import convert_lattices

    report = convert_lattices(
        files or "-",
        output,
        input_format=input_format,
        output_format=output_format,
        log_weights=log_weights,
        scales=Scales(acoustic_scale, lm_weight, insertion_penalty),
        cleaning=Cleaning(prune, rounds, fillers, _text_step(model) if model else None),
        transcript=transcript,
        threads=threads,
    )
    log.info("%s", report)


def _text_step(folder: Path) -> Callable[[bytes], bytes] | None:
    from ..model.folder import load_model
    from ..passes import pipeline_of

    pipeline = pipeline_of(load_model(folder))
    return pipeline.preprocess if pipeline else None
