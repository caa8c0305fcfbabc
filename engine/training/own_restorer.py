"""A restorer that stands inside a system's folder, and prepares a recogniser's output for it."""

from dataclasses import replace

from ..files import block_of, lines_of
from ..model.model import Model
from ..stamps import fingerprint
from ..text.spoken.forms import recognizer_like, spoken_form
from ..tuning.devset import DevSet
from .first_stages import FirstStages
from .recipe import Recipe, RestorerRecipe
from .restorer import restorer_stages
from .stages import Facts, Lazy
from .texts import CorpusText


def restorer_of(
    recipe: Recipe,
    wanted: RestorerRecipe,
    texts: dict[str, CorpusText],
    dev: DevSet | None,
    first: FirstStages,
) -> tuple[Model, Facts]:
    """It learns from source text, with the numbers spelt out if that is what it will be fed."""
    lang, first = str(recipe.source_lang), replace(first, stages=first.stages.branch())
    names = wanted.corpora or [next(name for name, corpus in recipe.corpora.items() if corpus.source)]
    blocks = [block for name in names for block in texts[name].source]
    form = "verbatim" if wanted.digits else recipe.text.spoken
    spoken = spoken_form("verbatim" if form else None, lang)
    text = Lazy((fingerprint(blocks), form), lambda: list(map(spoken, blocks)))
    dev_lines = lines_of(spoken(block_of(dev.sources))) if dev else None
    model = restorer_stages(first, text, dev_lines, lang, wanted.order)
    return replace(model, text=model.text and replace(model.text, digits=wanted.digits)), first.stages.facts


def as_heard(lines: list[str], lang: str) -> list[str]:
    return lines_of(recognizer_like(lang)(block_of(lines)))
