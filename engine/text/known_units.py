"""Making do with the enriched units that a model has."""

from collections.abc import Callable

from ..ragged import Ragged
from ..strings import join
from .cache import WordCache
from .steps import Step
from .units import SEPARATOR

Translations = Callable[[str], int | None]
"""How many a token has in the model, or None if the model has never seen it."""
UsualUnit = Callable[[str], str | None]
"""The unit of a word that has the most translations, if any has one."""


def known_units(translations: Translations, usual_unit: UsualUnit) -> Step:
    """Gives a word another tag if only that has translations, and takes the tag off an unknown word."""

    def choose(unit: str) -> str:
        word, count = unit.partition(SEPARATOR)[0], translations(unit)
        # A unit without translations of its own may still be part of a phrase.
        return unit if count else usual_unit(word) or (word if count is None else unit)

    cache = WordCache(lambda units: [(0, (choose(unit),)) for unit in units])

    def step(block: bytes) -> bytes:
        units, lines = cache.look_up(block)
        return join(units.forms, Ragged(units.first_form[lines.values], lines.offsets))

    return step
