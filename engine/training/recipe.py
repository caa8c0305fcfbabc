"""All that a recipe can say, with its defaults and ranges. See docs/recipes.md."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal, get_args

from ..model.model import MAX_DISTORTION
from ..model.second_pass import MAX_LIST_SIZE, Over
from ..text.settings import Enriched, Unit
from .cslm.settings import CslmSettings
from .lm.train import MAX_ORDER
from .phrases.extract import MAX_LENGTH
from .settings_tree import Within

Files = tuple[Path, ...]
Names = tuple[str, ...]
Order = Annotated[int, Within(1, MAX_ORDER)]
ListSize = Annotated[int, Within(1, MAX_LIST_SIZE)]
Part = Annotated[float, Within(0.0001, 1)]
Optimizer = Literal["mert", "condor"]

CHARACTER_DEFAULTS = {
    "lm": {"order": 10},
    "features": {"reordering": False, "distortion_limit": 0, "phrase_length": 10},
    "tuning": {"metric": "cer"},
}
"""These take the place of the defaults below if the unit is "char"."""


@dataclass(frozen=True)
class TextRecipe:
    unit: Unit = "word"
    tokenized: bool = False
    spoken: str | None = None
    spoken_side: str = "source"
    digits: bool = False
    enriched: Enriched | None = None
    taggers: dict[str, str] = field(default_factory=dict)
    """By language, so that a recipe works in both directions."""
    pretagged: bool = False


@dataclass(frozen=True)
class FilterRecipe:
    keep: Part | None = None
    max_cost: Annotated[float, Within(-100, 100)] | None = None


@dataclass(frozen=True)
class SelectRecipe:
    like: str | None = None
    keep: Part | None = None
    lm_keep: Part | None = None


@dataclass(frozen=True)
class CorpusRecipe:
    """Without a `source`, it is text for the LM alone."""

    source: Files = ()
    target: Files = ()
    alignments: Path | None = None
    phrases: bool = True
    lm: bool = True
    weight: Annotated[int, Within(1, 100)] = 1
    filter: FilterRecipe | None = None
    select: SelectRecipe | None = None

    @property
    def gives_phrases(self) -> bool:
        return self.phrases and bool(self.source)


@dataclass(frozen=True)
class LmRecipe:
    order: Order = 4
    mix: bool = True
    vocabulary: Annotated[int, Within(1)] | None = None


@dataclass(frozen=True)
class FeatureRecipe:
    reordering: bool = True
    distortion_limit: Annotated[int, Within(0, MAX_DISTORTION)] = 6
    phrase_length: Annotated[int, Within(1, MAX_LENGTH)] = 7


@dataclass(frozen=True)
class TuningRecipe:
    metric: str = "bleu"
    optimizer: Optimizer = "mert"


@dataclass(frozen=True)
class ViewRecipe:
    """A second-pass LM over another view of the output than its own tokens."""

    order: Order | None = None
    cslm: CslmSettings | None = None
    corpora: Names = ()


@dataclass(frozen=True)
class SecondPassRecipe:
    order: Order | None = None
    cslm: CslmSettings | None = None
    corpora: Names = ()
    words: ViewRecipe | None = None
    tags: ViewRecipe | None = None
    units: ViewRecipe | None = None
    nbest: ListSize | None = None
    optimizer: Optimizer = "condor"

    @property
    def views(self) -> dict[Over, ViewRecipe]:
        return {over: view for over in get_args(Over) if (view := getattr(self, over))}

    @property
    def wanted(self) -> bool:
        return bool(self.order or self.cslm or self.views)


@dataclass(frozen=True)
class RestorerRecipe:
    corpora: Names = ()
    order: Order = 5
    digits: bool = False


@dataclass(frozen=True)
class Recipe:
    source_lang: str | None = None
    target_lang: str | None = None
    data: str | None = None
    dev: Files = ()
    test: Files = ()
    seed: Annotated[int, Within(0)] = 0
    combinations: tuple[Names, ...] = ()
    text: TextRecipe = field(default_factory=TextRecipe)
    corpora: dict[str, CorpusRecipe] = field(default_factory=dict)
    lm: LmRecipe = LmRecipe()
    features: FeatureRecipe = FeatureRecipe()
    tuning: TuningRecipe = TuningRecipe()
    second_pass: SecondPassRecipe = SecondPassRecipe()
    restorer: RestorerRecipe | None = None

    @property
    def systems(self) -> list[list[str]]:
        """The corpora of each system to train. One that no combination lists is in them all."""
        listed = {name for combination in self.combinations for name in combination}
        return [
            [name for name in self.corpora if name in combination or name not in listed]
            for combination in self.combinations or [()]
        ]

    def in_domain(self, select: SelectRecipe) -> str:
        """The corpus whose like is selected."""
        return select.like or next(iter(self.corpora))
