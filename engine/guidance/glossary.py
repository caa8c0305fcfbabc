"""Finding a glossary's terms among a batch's tokens."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numba import int64

from ..errors import InputError
from ..files import block_of, lines_of
from ..formats.glossary import Term, read_glossary
from ..formats.markup import MAX_ALTERNATIVES
from ..formats.phrase_pairs import PhrasePairs
from ..jit import inline, kernel
from ..kernels.cpu.spans import NO_NODE, child_of
from ..model.phrases import PhraseTable
from ..model.phrases_build import build_table
from ..ragged import Ragged
from ..search.guided import EXCLUSIVE, Offers
from ..strings import StringTable, lines_in, split
from ..text.cache import WordCache
from ..text.casing import DELAYS_START, ENDS_SENTENCE, capitalized, role_of, starts_plain
from ..text.rules import language_code
from .wording import TOKEN, Targets, Wording

MAX_CHARACTERS = 1000

_START = "\0"
"""In the trie, this word comes before the forms that a term has only at the start of a sentence."""
_OTHER_WORD, _START_WORD = 0, 1
_NEIGHBOUR = "word"
_OPENERS = frozenset("«“„¿¡-–—•")


GlossarySource = str | Path | Mapping[str, str] | list[Term]
"""A file, a dictionary, or the `terms` of another glossary."""


class Glossary:
    """A trie of the terms' tokens, whose options each hold the number of a translation."""

    def __init__(self, glossary: GlossarySource, wording: Wording):
        terms, path = _checked_terms(glossary, wording)
        self.terms = terms
        forms = _forms(terms, wording)
        for form, count in Counter(form for form, _ in forms).most_common(1):
            if count > MAX_ALTERNATIVES:
                raise InputError(
                    f"{form.lstrip(_START)!r} has over {MAX_ALTERNATIVES:,} translations; keep fewer", path
                )
        numbers = {target: number for number, target in enumerate({target: None for _, target in forms})}
        self._targets = list(map(lines_in, wording.targets(list(numbers), may_get_capital=True)))
        self._vocabulary = StringTable.of(["", _START])
        sources = self._vocabulary.add_tokens(block_of(form for form, _ in forms))
        targets = Ragged(
            np.array([numbers[target] for _, target in forms], np.int32), np.arange(len(forms) + 1)
        )
        no_scores = np.zeros((len(forms), 0), np.float32)
        no_links = Ragged(np.zeros((0, 2), np.uint8), np.zeros(len(forms) + 1, np.int64))
        pairs = PhrasePairs(sources, targets, no_scores, no_scores, no_links)
        self._trie = build_table(pairs, len(self._vocabulary))
        self._roles = WordCache(
            lambda words: [(DELAYS_START if word in _OPENERS else role_of(word), (word,)) for word in words]
        )

    def find(self, words: bytes, taken: np.ndarray, edges: np.ndarray) -> tuple[Offers, Targets]:
        """From left to right, the longest terms that hold no `taken` word and cross none of the `edges`."""
        tokens, (described, lines) = split(words), self._roles.look_up(words)
        ids = self._vocabulary.find(tokens.text, tokens.starts, tokens.ends)
        ids[taken | (ids <= _START_WORD)] = _OTHER_WORD
        stops = np.zeros(len(ids) + 1, np.bool_)
        stops[edges] = stops[tokens.lines] = True
        hits = _find_terms(self._trie, Ragged(ids, tokens.lines), described.flags[lines.values], stops)
        options = Ragged(self._trie.targets.values, self._trie.options).take(hits[:, 2])
        offers = Offers(
            hits[:, :2], np.full(len(hits), EXCLUSIVE), options.lengths, np.zeros(len(options.values))
        )
        return offers, Targets._make(block.take(options.values).values.tobytes() for block in self._targets)


def _checked_terms(glossary: GlossarySource, wording: Wording) -> tuple[list[Term], str | Path | None]:
    if isinstance(glossary, list):
        return glossary, None
    if isinstance(glossary, Mapping):
        terms, path = (
            [Term(source.strip(), target.strip(), None) for source, target in glossary.items()],
            None,
        )
    else:
        text = wording.text
        sides = (
            {language_code(text.target_lang): "target", language_code(text.source_lang): "source"}
            if text
            else {}
        )
        terms, path = read_glossary(glossary, lambda heading: sides.get(language_code(heading))), glossary
    for source, target, line in terms:
        if not source or max(len(source), len(target)) > MAX_CHARACTERS:
            limit = f"a term must have 1 to {MAX_CHARACTERS:,} characters, and its translation no more"
            raise InputError(f"{limit}; mend {source[:40]!r}", path, line)
    return terms, path


def _forms(terms: list[Term], wording: Wording) -> list[tuple[str, str]]:
    """Each distinct way that a term's tokens may look, with its translation there."""
    typed = [(source, target) for source, target, _ in terms]
    # Where no later step gives the output its capitals, a capital in the source passes to the translation.
    capitals = [
        (
            capitalized(source),
            target if wording.recases or not starts_plain(source) else capitalized(target),
        )
        for source, target in typed
    ]
    anywhere = _in_context(typed, wording, first=False)
    at_start = _in_context(capitals, wording, first=False) + _in_context(capitals, wording, first=True)
    forms = dict.fromkeys(anywhere)
    return [
        *forms,
        *{(f"{_START} {form}", target): None for form, target in at_start if (form, target) not in forms},
    ]


def _in_context(pairs: list[tuple[str, str]], wording: Wording, first: bool) -> list[tuple[str, str]]:
    """The terms' tokens inside a sentence, or `first` in one. A final stop is also tried at a line's end."""
    before, found = "" if first else f"{_NEIGHBOUR} ", []
    for after, chosen in (f" {_NEIGHBOUR}", pairs), ("", [pair for pair in pairs if pair[0].endswith(".")]):
        block = wording.words(wording.preprocess(block_of(before + source + after for source, _ in chosen)))
        own = slice(int(not first), -1 if after else None)
        forms = (" ".join(TOKEN.findall(line)[own]) for line in lines_of(block))
        found += [(form, target) for form, (_, target) in zip(forms, chosen, strict=True) if form]
    return found


@inline
def _longest(
    trie: PhraseTable, node: int, words: np.ndarray, stops: np.ndarray, start: int
) -> tuple[int, int]:
    """The end and the node of the longest term from `start`, whose first word has led to `node`."""
    end, best_end, best_node = start + 1, start, NO_NODE
    while node != NO_NODE:
        if trie.options[node] < trie.options[node + 1]:
            best_end, best_node = end, node
        node = NO_NODE if stops[end] else child_of(trie, node, words[end])
        end += 1
    return best_end, best_node


@kernel
def _find_terms(trie: PhraseTable, sentences: Ragged, roles: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """int64 [terms, 3]: start, end and node. At equal length, a term as it was typed comes first."""
    words, hits, count, free = sentences.values, np.empty((len(sentences.values), 3), np.int64), 0, 0
    for sentence in range(len(sentences.offsets) - 1):
        first = True
        for start in range(sentences.offsets[sentence], sentences.offsets[sentence + 1]):
            if start >= free:
                end, node = _longest(trie, int64(words[start]), words, stops, start)
                capital = child_of(trie, _START_WORD, words[start]) if first else NO_NODE
                other_end, other_node = _longest(trie, capital, words, stops, start)
                end, node = (other_end, other_node) if other_end > end else (end, node)
                hits[count, 0], hits[count, 1], hits[count, 2] = start, end, node
                count, free = count + (end > start), end
            first = first if roles[start] == DELAYS_START else roles[start] == ENDS_SENTENCE
    return hits[:count]
