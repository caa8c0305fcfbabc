"""Text in, text out."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, starmap
from pathlib import Path
from typing import Any, TypeVar

from numpy.typing import ArrayLike

from .batches import groups_as_they_come, groups_of
from .errors import InputError, errors_in
from .files import lines_of, open_output, read_blocks
from .formats.sgml import format_translations, open_source
from .inputs import input_of
from .kernels.devices import choose_device, open_backend
from .model.folder import load_model
from .model.model import Model
from .model.restorer import load_restorer
from .passes import Passes, pipeline_of
from .search.candidates import Candidates, checked_weights
from .search.decoder import Decoder
from .search.details import Translation
from .search.effort import DEFAULT_BEAM
from .search.lists import NBest
from .search.rescoring import Rescorer
from .threads import ordered_map, thread_count

T = TypeVar("T")


class Translator:
    """Translates with one model. It never changes, so threads may share it.

    Args:
        model: a model folder, or a model in memory.
        device: auto, cpu, cuda or cuda:N. The search's output is the same on all of them.
        threads: how many cores to use; all by default.
        beam: how many hypotheses each step of the search keeps.
        tokenized: take and give the model's own tokens, with no text processing on either side.
        rescore: run the model's second pass, if it has one.
        input_format: text; or plf, cn or slf, and then each sentence is the text of a lattice.
        log_weights: the weights in plf or cn are natural logs, not probabilities.
        restore_before, restore_after: a restorer of case and punctuation for the input, or for the output.
        markup: exclusive or inclusive, to read Moses's XML tags. Without it, `<` is text.
        glossary: terms that are always translated one way: a TSV or CSV file, or a dictionary.
        drop_unknown: leave out the words that would be copied, unless they hold a digit.
        monotone_at_punctuation: move no phrase across a punctuation mark.
    """

    def __init__(
        self,
        model: str | Path | Model,
        *,
        device: str = "auto",
        threads: int | None = None,
        beam: int = DEFAULT_BEAM,
        tokenized: bool = False,
        rescore: bool = True,
        input_format: str = "text",
        log_weights: bool = False,
        restore_before: str | Path | None = None,
        restore_after: str | Path | None = None,
        markup: str | None = None,
        glossary: str | Path | Mapping[str, str] | None = None,
        drop_unknown: bool = False,
        monotone_at_punctuation: bool = False,
    ):
        model = model if isinstance(model, Model) else load_model(model)
        input = input_of(input_format, log_weights)
        if restore_before and input_format != "text":
            raise InputError("a restorer takes text, not lattices; use it after translation instead")
        if restore_before and markup:
            raise InputError("a restorer would change the tags; restore the text first, then mark it up")
        model = model if input_format == "text" else model.with_input_features()
        self.threads, device = thread_count(threads), choose_device(device)
        pipeline = None if tokenized else pipeline_of(model)
        if markup is not None or glossary is not None or drop_unknown or monotone_at_punctuation:
            from .guidance.text import GuidedText  # sacremoses is slow to import

            if input_format != "text":
                raise InputError(
                    "markup, glossaries and the like need text; translate the lattices' best paths"
                )
            input = GuidedText(model, pipeline, markup, glossary, drop_unknown, monotone_at_punctuation)
        rescorer = Rescorer.of(model, device) if rescore and model.second_pass else None
        self.text = model.text if pipeline else None
        before, after = (
            None if path is None else Translator(load_restorer(path, self.text, side), device=device)._passes
            for path, side in ((restore_before, "source"), (restore_after, "target"))
        )
        decoder = Decoder(model, open_backend(model, device), beam)
        self._passes: Passes = Passes(decoder, rescorer, pipeline, input, before, after)

    @property
    def model(self) -> Model:
        return self._passes.decoder.model

    def with_weights(self, weights: ArrayLike) -> "Translator":
        """A translator with other first-pass weights, one for each column. Nothing is loaded again."""
        model = self.model.with_weights(checked_weights(weights, len(self.model.weights)))
        old, other = self._passes, copy.copy(self)
        decoder = Decoder(model, old.decoder.backend, old.decoder.beam)
        other._passes = replace(
            old, decoder=decoder, rescorer=old.rescorer and replace(old.rescorer, model=model)
        )
        return other

    def without_rescoring(self) -> "Translator":
        """A translator with only the first pass. Nothing is loaded again."""
        other = copy.copy(self)
        other._passes = replace(self._passes, rescorer=None)
        return other

    def translate(self, sentences: Iterable[str]) -> list[str]:
        """One translation for each sentence."""
        return lines_of(b"".join(self._map(self._passes.best, sentences, 1)))

    def stream(self, sentences: Iterable[str]) -> Iterator[str]:
        """Translate in constant memory, and without waiting for more input than has come.

        Another thread reads `sentences`, some way ahead of the results.
        """
        batches = starmap(
            self._passes.input.batch, groups_as_they_come(_lines(sentences), self._passes.batch_bytes(1))
        )
        return chain.from_iterable(map(lines_of, ordered_map(self._passes.best, batches, self.threads)))

    def details(self, sentences: Iterable[str]) -> list[Translation]:
        """Each sentence's translation, with its score, features, phrases, alignment and unknown words."""
        return self.nbest(sentences, 1, details=True).details

    def nbest(self, sentences: Iterable[str], n: int = 100, *, details: bool = False) -> NBest:
        """The `n` best distinct translations of each sentence, or all that the model can make."""
        passes = replace(self._passes, traced=details)
        return NBest.concatenate(self._map(partial(passes.nbest, n=n), sentences, n))

    def candidates(self, sentences: Iterable[str], n: int = 1) -> Candidates:
        """Lists to give further features: those that the second pass sees, but of at least `n` entries."""
        parts = self._map(partial(self._passes.candidates, n=n), sentences, n)
        return replace(Candidates.concatenate(parts), threads=self.threads)

    def translate_file(
        self,
        source: str | Path | None = None,
        target: str | Path | None = None,
        *,
        nbest: int | None = None,
        format: str = "text",
        progress: Callable[[float], None] | None = None,
    ) -> None:
        """Stream from one file to another; None is a standard stream. A NIST source set gives a NIST set.

        With `nbest`, write lists of that size in Moses's format. The `format` jsonl gives each
        translation's `details` instead. `progress` gets the share that is read.
        """
        size = self._passes.batch_bytes(1 if nbest is None else nbest)
        work = self._passes.writer(format, nbest)
        with open_output(target) as output, errors_in(source):
            test_set, blocks = open_source(read_blocks(source, size, progress), source)
            results = ordered_map(work, self._passes.input.batches(blocks, size), self.threads)
            if test_set and nbest is None and format == "text":
                language = self.model.text.target_lang if self.model.text else "any"
                results = iter([format_translations(test_set, b"".join(results), language)])
            for block in results:
                output.write(block)
                output.flush()

    def _map(self, work: Callable[[Any], T], sentences: Iterable[str], n: int) -> list[T]:
        groups = list(groups_of(_lines(sentences), self._passes.batch_bytes(n))) or [([], 0)]
        batches = list(starmap(self._passes.input.batch, groups))
        return list(ordered_map(work, batches, self.threads)) if len(batches) > 1 else [work(batches[0])]


def _lines(sentences: Iterable[str]) -> Iterable[str]:
    if isinstance(sentences, str):
        raise TypeError("expected a list of sentences, not one string; put it in a list")
    return sentences
