"""One run of the decoder."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from ..errors import errors_in
from ..files import block_of, lines_of, open_output, read_blocks, require_apart
from ..formats.markup import without_attributes
from ..formats.moses_ini import read_moses_ini
from ..model.moses import checked_model
from ..translator import Translator
from .cache import cached_model
from .options import ListFile, list_file, translator_options
from .output import Writer
from .parameters import Parameters, check_flags
from .weights import listed_features, show_weights, weight_fields, weights_of


def run_moses(config: str | Path, flags: Mapping[str, Sequence[str]]) -> None:
    """`flags` has the values of each flag under its long name, as in `{"input-file": ["test.fr"]}`."""
    check_flags(flags)
    parameters = Parameters(read_moses_ini(config), flags)
    parameters.check_sections()
    moses = checked_model(parameters.model_ini())
    features = listed_features(parameters.ini, moses)
    weights = weights_of(parameters, moses, features)
    options, lists = translator_options(parameters, moses), list_file(parameters)
    if parameters.switch("show-weights"):
        print(show_weights(features, weights), end="")
        return

    source = parameters.one("input-file", "one file")
    if source not in (None, "-"):
        Path(source).stat()  # A misspelt name should not cost an import.
    require_apart([source, config, *(part.file for part in moses.parts)], [lists and lists.path])
    switches = map(parameters.switch, ("report-segmentation", "print-alignment-info"))
    writer = Writer(features, lists.size if lists else 0, *switches)
    with _verbosity(parameters), _outputs(lists) as streams:
        model = replace(cached_model(moses), **weight_fields(weights))
        runner = Translator(model, tokenized=True, **options).runner
        with runner.mapper(writer, writer.size or 1) as mapper, errors_in(source):
            blocks = _blocks(parameters, source, mapper.size)
            for results in mapper.map(runner.passes.input.batches(blocks, mapper.size, 0, 0)):
                for stream, lines in zip(streams, results, strict=True):
                    if stream:
                        stream.write(lines)
                        stream.flush()


@contextmanager
def _verbosity(parameters: Parameters) -> Iterator[None]:
    log = logging.getLogger("phrasebeam")
    level = log.level
    if parameters.values("verbose") and parameters.integer("verbose", 0) == 0:
        log.setLevel(logging.WARNING)
    try:
        yield
    finally:
        log.setLevel(level)


@contextmanager
def _outputs(lists: ListFile | None) -> Iterator[tuple[BinaryIO | None, BinaryIO | None]]:
    """For lists and for translations. As in Moses, lists on standard output take the translations' place."""
    with ExitStack() as stack:
        entries = stack.enter_context(open_output(lists.path)) if lists else None
        taken = lists and lists.path in ("-", "/dev/stdout")
        yield entries, None if taken else stack.enter_context(open_output(None))


def _blocks(parameters: Parameters, source: str | None, size: int) -> Iterable[bytes]:
    blocks = read_blocks(source, size)
    if parameters.one("xml-input", "one mode") != "ignore":
        return blocks
    return (block_of(map(without_attributes, lines_of(block))) for block in blocks)
