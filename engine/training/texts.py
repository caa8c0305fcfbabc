"""Reading a recipe's corpora, and the stage that prepares them all together."""

from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..errors import errors_in
from ..files import read_sentences
from ..formats.pharaoh import check_alignments, read_alignments
from ..ragged import Ragged, offsets_of
from ..stamps import fingerprint
from ..text.pretagged import read_fully_tagged
from ..text.settings import TextSettings
from ..text.units import words_of
from .corpus import line_count, read_parallel
from .holdout import held_out_set, hold_out
from .prepare import prepare
from .prepared import PreparedCorpora, Span, store_prepared
from .recipe import CorpusRecipe, Recipe
from .stages import Facts, Share, Stages


class CorpusText(NamedTuple):
    """A corpus's files, as blocks."""

    source: list[bytes]
    target: list[bytes]
    links: Ragged | None

    def fingerprints(self) -> list[str]:
        links = [array.tobytes() for array in self.links or ()]
        return [fingerprint(blocks) for blocks in (self.source, self.target, links)]


def read_corpus(corpus: CorpusRecipe, text: TextSettings | None) -> CorpusText:
    if corpus.source:
        sources, targets = zip(*map(read_parallel, corpus.source, corpus.target), strict=True)
    else:
        sources, targets = (), tuple(list(read_sentences(path)) for path in corpus.target)
    if text and text.pretagged:
        for path, blocks in zip((*corpus.source, *corpus.target), (*sources, *targets), strict=True):
            with errors_in(path):
                read_fully_tagged(b"".join(blocks))
    links = read_alignments(corpus.alignments) if corpus.alignments else None
    return CorpusText(list(chain.from_iterable(sources)), list(chain.from_iterable(targets)), links)


def prepare_corpora(
    stages: Stages, recipe: Recipe, texts: dict[str, CorpusText], text: TextSettings | None, threads: int
) -> PreparedCorpora:
    """The corpora share their truecasers and words. Pairs are held out of the first that gives phrases."""
    names = sorted(texts, key=lambda name: not recipe.corpora[name].source)
    starts = offsets_of([line_count(texts[name].target) for name in names]).tolist()
    spans = {name: Span(*starts[index : index + 2]) for index, name in enumerate(names)}
    first = next(name for name in names if recipe.corpora[name].gives_phrases)
    holding = None if recipe.dev else (spans[first], recipe.seed)
    pretagged, tokenized = recipe.text.pretagged, recipe.text.tokenized
    untagged = None if pretagged or not text else _without_tags(text)

    def work(folder: Path, share: Share) -> Facts:
        source = [block for name in names for block in texts[name].source]
        target = [block for name in names if recipe.corpora[name].source for block in texts[name].target]
        more = [block for name in names if not recipe.corpora[name].source for block in texts[name].target]
        plain = [list(map(_bare if pretagged else bytes, blocks)) for blocks in (source, target, more)]
        prepared = prepare(
            plain[0],
            plain[1],
            untagged,
            monolingual=plain[2],
            tokenized=tokenized or pretagged,
            threads=threads,
        )
        links = {name: own for name in names if (own := texts[name].links)}
        for name, own in links.items():
            sources, targets = (side.slice(*spans[name]) for side in prepared.corpus[1:])
            check_alignments(own, sources, targets, recipe.corpora[name].alignments)
        held = hold_out(prepared, *holding) if holding else np.zeros(0, np.int64)
        dev = held_out_set(source, target, held) if len(held) else None
        return store_prepared(prepared, spans, held, dev, links, folder)

    inputs = [(name, texts[name].fingerprints()) for name in names], untagged, tokenized, pretagged, holding
    return PreparedCorpora(stages.run("prepare", "Preparing the text", inputs, work))


def _bare(pretagged: bytes) -> bytes:
    return words_of(read_fully_tagged(pretagged))


def _without_tags(text: TextSettings) -> TextSettings:
    """Tagging is a later stage, so that systems with and without it share this one."""
    return replace(text, enriched=None, source_tagger=None, target_tagger=None)
