"""Text in, text out."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, starmap
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from .batches import groups_as_they_come, groups_of
from .files import lines_of, path_list
from .jobs.loading import load_passes, passes_of
from .jobs.origin import Settings
from .jobs.runner import Runner
from .jobs.translation import FileTranslation
from .model.model import Model
from .passes import Passes, Work
from .search.candidates import Candidates, checked_weights
from .search.details import Translation
from .search.effort import DEFAULT_BEAM
from .search.lists import NBest
from .threads import thread_count


class Translator:
    """Translates with one model. It never changes, so threads may share it.

    Args:
        model: a model folder, or a model in memory.
        device: auto, cpu, cuda or cuda:N. The search's output is the same on all of them.
        threads: how many cores to use; all by default.
        scheduler: the address of a Dask scheduler. Its workers then do the work, each on its `device`.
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
        scheduler: str | None = None,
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
        settings = Settings(
            beam=beam,
            tokenized=tokenized,
            rescore=rescore,
            input_format=input_format,
            log_weights=log_weights,
            restore_before=restore_before,
            restore_after=restore_after,
            markup=markup,
            glossary=glossary,
            drop_unknown=drop_unknown,
            monotone_at_punctuation=monotone_at_punctuation,
        )
        self.threads, own_device = thread_count(threads), device if scheduler is None else "cpu"
        if isinstance(model, Model):
            passes, origin = passes_of(model, settings, own_device), None
        else:
            passes, origin = load_passes(model, settings, own_device)
        self.text = passes.decoder.model.text if passes.pipeline else None
        self.runner: Runner = Runner(passes, origin, self.threads, device, scheduler)

    @property
    def _passes(self) -> Passes:
        return self.runner.passes

    @property
    def model(self) -> Model:
        return self._passes.decoder.model

    def with_weights(self, weights: ArrayLike) -> "Translator":
        """A translator with other first-pass weights, one for each column. Nothing is loaded again."""
        model = self.model.with_weights(checked_weights(weights, len(self.model.weights)))
        return self._with(self._passes.with_model(model))

    def without_rescoring(self) -> "Translator":
        """A translator with only the first pass. Nothing is loaded again."""
        return self._with(replace(self._passes, rescorer=None))

    def translate(self, sentences: Iterable[str]) -> list[str]:
        """One translation for each sentence."""
        return lines_of(b"".join(self._map(Passes.best, sentences, 1)))

    def stream(self, sentences: Iterable[str]) -> Iterator[str]:
        """Translate in constant memory, and without waiting for more input than has come.

        Another thread reads `sentences`, some way ahead of the results.
        """
        return self._stream(_lines(sentences))

    def details(self, sentences: Iterable[str]) -> list[Translation]:
        """Each sentence's translation, with its score, features, phrases, alignment and unknown words."""
        return self.nbest(sentences, 1, details=True).details

    def nbest(self, sentences: Iterable[str], n: int = 100, *, details: bool = False) -> NBest:
        """The `n` best distinct translations of each sentence, or all that the model can make."""
        work = partial(Passes.traced_nbest if details else Passes.nbest, n=n)
        return NBest.concatenate(self._map(work, sentences, n))

    def candidates(self, sentences: Iterable[str], n: int = 1) -> Candidates:
        """Lists to give further features: those that the second pass sees, but of at least `n` entries."""
        parts = self._map(partial(Passes.candidates, n=n), sentences, n)
        return replace(Candidates.concatenate(parts), threads=self.threads)

    def translate_file(
        self,
        source: str | Path | None = None,
        target: str | Path | None = None,
        *,
        nbest: int | None = None,
        format: str = "text",
        restart: bool = False,
        progress: Callable[[float], None] | None = None,
    ) -> None:
        """Stream from one file to another; None is a standard stream. A NIST source set gives a NIST set.

        With `nbest`, write lists of that size in Moses's format. The `format` jsonl gives each
        translation's `details` instead. `progress` gets the share that is read.
        A run from file to file goes on where the same run was stopped, unless it is told to `restart`.
        """
        FileTranslation(self.runner, format, nbest, restart, progress).one(source, target)

    def translate_files(
        self,
        sources: str | Path | Iterable[str | Path],
        folder: str | Path,
        *,
        nbest: int | None = None,
        format: str = "text",
        restart: bool = False,
        progress: Callable[[float], None] | None = None,
    ) -> None:
        """`translate_file` for files and folders. Each translation has its source's name, in `folder`.

        Files that the same run has finished are passed over, unless it is told to `restart`.
        """
        FileTranslation(self.runner, format, nbest, restart, progress).many(path_list(sources), Path(folder))

    def _with(self, passes: Passes) -> "Translator":
        other = copy.copy(self)
        other.runner = replace(self.runner, passes=passes)
        return other

    def _stream(self, sentences: Iterable[str]) -> Iterator[str]:
        with self.runner.mapper(Passes.best, 1) as mapper:
            batches = starmap(self._passes.input.batch, groups_as_they_come(sentences, mapper.size))
            yield from chain.from_iterable(map(lines_of, mapper.map(batches)))

    def _map(self, work: Work, sentences: Iterable[str], n: int) -> list[Any]:
        with self.runner.mapper(work, n) as mapper:
            groups = list(groups_of(_lines(sentences), mapper.size)) or [([], 0)]
            batches = list(starmap(self._passes.input.batch, groups))
            if len(batches) == 1 and self.runner.scheduler is None:
                return [work(self._passes, batches[0])]
            return list(mapper.map(batches))


def _lines(sentences: Iterable[str]) -> Iterable[str]:
    if isinstance(sentences, str):
        raise TypeError("expected a list of sentences, not one string; put it in a list")
    return sentences
