"""Filtering a corpus from files to files."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ...errors import InputError
from ...files import open_outputs, require_apart
from ...strings import StringTable, lines_in
from ...text.steps import Step, chained
from ...threads import ordered_map, thread_count
from ..corpus import Corpus, number_words, read_parallel
from ..lm.sentences import read_text
from .pairs import Selection, check_limits, select_pairs


def filter_files(
    corpus: tuple[str | Path, str | Path],
    output: tuple[str | Path, str | Path],
    *,
    source_lang: str | None = None,
    target_lang: str | None = None,
    tokenized: bool = False,
    in_domain_source: str | Path | None = None,
    in_domain_target: str | Path | None = None,
    keep: float | None = None,
    max_cost: float | None = None,
    max_difference: float | None = None,
    scores: str | Path | None = None,
    threads: int | None = None,
) -> Selection:
    """Write the lines of the pairs that `select_pairs` keeps, as they are. Text is raw unless `tokenized`.

    scores: a file for a line about each pair of the input: 1 if it is kept or else 0, its cost, and its
        difference if there is in-domain text, with tabs between.
    """
    check_limits(keep, max_cost, max_difference, bool(in_domain_source or in_domain_target))
    outputs, threads = [*output, *filter(None, [scores])], thread_count(threads)
    require_apart([*corpus, in_domain_source, in_domain_target], outputs)
    tokenizers = [_tokenizer(lang, tokenized) for lang in (source_lang, target_lang)]
    with open_outputs(outputs) as streams:
        inside = [
            list(map(tokenize, read_text(path))) if path else None
            for tokenize, path in zip(tokenizers, (in_domain_source, in_domain_target), strict=True)
        ]
        sides, words = read_parallel(*corpus), StringTable.of([""])
        numbered = (
            number_words(ordered_map(tokenize, blocks, threads), words)
            for tokenize, blocks in zip(tokenizers, sides, strict=True)
        )
        selection = select_pairs(
            Corpus(words, *numbered),
            in_domain_source=inside[0],
            in_domain_target=inside[1],
            keep=keep,
            max_cost=max_cost,
            max_difference=max_difference,
            threads=threads,
        )
        if not len(selection.kept):
            raise InputError("no pair is left, so nothing is written; check the files, or use --keep")
        is_kept = np.zeros(len(selection.costs), bool)
        is_kept[selection.kept] = True
        for stream, blocks in zip(streams, sides, strict=False):
            stream.writelines(_kept_lines(blocks, is_kept))
        if scores:
            columns = is_kept, selection.costs, selection.differences
            np.savetxt(streams[-1], np.column_stack([one for one in columns if one is not None]), "%g", "\t")
    return selection


def _tokenizer(lang: str | None, tokenized: bool) -> Step:
    """To the lower-case tokens that are scored."""
    if tokenized:
        return _lowercase
    if not lang:
        raise InputError("give --source-lang and --target-lang, such as fr and en, or else --tokenized")
    from ...text.tokenize import Tokenizer  # sacremoses is slow to import.

    return chained(Tokenizer(lang, normalize=True), _lowercase)


def _lowercase(block: bytes) -> bytes:
    return block.decode().lower().encode()


def _kept_lines(blocks: Iterable[bytes], is_kept: np.ndarray) -> Iterator[bytes]:
    start = 0
    for lines in map(lines_in, blocks):
        yield lines.values[np.repeat(is_kept[start : start + lines.rows], lines.lengths)].tobytes()
        start += lines.rows
