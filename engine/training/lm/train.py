"""Training an n-gram LM on tokenised text."""

import os
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from pathlib import Path

from ...errors import InputError
from ...files import block_of, path_list, read_block, read_sentences, require_apart
from ...formats.arpa import write_arpa
from ...model.ngram import MARKERS, NgramLM
from ...model.ngram_build import NgramTree, build_from_tree
from ...ragged import Ragged
from ...strings import StringTable
from .counts import count_ngrams, marked_text
from .kneser_ney import estimate_weights
from .sentences import Blocks, number_sentences

MAX_ORDER = 100

Vocabulary = Iterable[str] | str | Path | StringTable
"""Words, the path of a file that lists them, or the `words` of an LM."""


def train_lm(
    blocks: Blocks, *, order: int = 4, prune: Sequence[int] = (), vocabulary: Vocabulary | None = None
) -> NgramLM:
    """An interpolated modified Kneser-Ney LM, ready for the decoder. For the options, see `estimate_lm`."""
    return build_from_tree(estimate_lm(blocks, order=order, prune=prune, vocabulary=vocabulary))


def train_arpa(
    texts: Iterable[str | Path] | str | Path,
    output: str | Path | None,
    *,
    order: int = 4,
    prune: Sequence[int] = (),
    vocabulary: Vocabulary | None = None,
) -> None:
    """Like `train_lm`, from text files to an ARPA file."""
    texts = path_list(texts)
    check_paths([*texts, vocabulary] if isinstance(vocabulary, str | Path) else texts, output)
    blocks = chain.from_iterable(map(read_sentences, texts))
    write_arpa(estimate_lm(blocks, order=order, prune=prune, vocabulary=vocabulary).spelt_out(), output)


def estimate_lm(
    blocks: Blocks, *, order: int = 4, prune: Sequence[int] = (), vocabulary: Vocabulary | None = None
) -> NgramTree:
    """The n-grams and weights that KenLM's `lmplz` gives.

    prune: for each order, n-grams that occur this often or less are dropped. The last value repeats.
    vocabulary: exactly these words get a unigram. All others are counted as `<unk>`.
    """
    thresholds = pruning_thresholds(order, prune)
    words = StringTable.of(MARKERS) if vocabulary is None else listed_words(vocabulary)
    return estimate_numbered(words, number_sentences(blocks, words, add=vocabulary is None), thresholds)


def estimate_numbered(
    words: StringTable, sentences: Iterable[Ragged], thresholds: Sequence[int]
) -> NgramTree:
    """With a pruning threshold for each order. Only words that `sentences` adds to `words` may be pruned."""
    never_pruned = len(words)
    text = marked_text(sentences)
    if len(text) == 1:
        raise InputError("there is no text to train the LM on; give one tokenised sentence on each line")
    orders = list(islice(count_ngrams(text, len(words)), len(thresholds)))
    del text

    kept = [counts.occurrences > threshold for counts, threshold in zip(orders, thresholds, strict=True)]
    kept[0][:never_pruned] = True
    return estimate_weights(words, orders, kept)


def check_order(order: int) -> None:
    if not 1 <= order <= MAX_ORDER:
        raise InputError(f"the LM's order must be from 1 to {MAX_ORDER}, not {order}")


def pruning_thresholds(order: int, prune: Sequence[int]) -> list[int]:
    check_order(order)
    given = list(prune) or [0]
    if len(given) > order:
        raise InputError(f"there are {len(given)} pruning thresholds for {order} order(s); give fewer")
    if given[0] < 0 or given != sorted(given):
        raise InputError("pruning thresholds must be 0 or more and never decrease, as in 0,0,1")
    return given + given[-1:] * (order - len(given))


def listed_words(vocabulary: Vocabulary) -> StringTable:
    """Lists often name the markers, so here they are no ordinary words."""
    if isinstance(vocabulary, StringTable):
        return vocabulary
    block = read_block(vocabulary) if isinstance(vocabulary, str | Path) else block_of(vocabulary)
    words = StringTable.of(MARKERS)
    words.add_tokens(block.replace(b"<UNK>", b"<unk>"))
    if len(words) == len(MARKERS):
        raise InputError("the vocabulary is empty; list one word on each line")
    return words


def check_paths(inputs: Sequence[str | Path], output: str | Path | None) -> None:
    """Fail before the work starts."""
    os.stat(Path(output or ".").parent)
    require_apart(inputs, [output])
    for path in inputs:
        if str(path) != "-":
            os.stat(path)
