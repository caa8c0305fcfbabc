"""`phrasebeam train`, `phrasebeam recipes` and `phrasebeam stages`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from ..text.settings import Spoken, SpokenSide, Unit
from .options import Device, Metric, MoreReferences, Threads, Tokenized
from .progress import progress_bar

_RECIPES = "Recipes"


def train(
    model: Annotated[Path, Argument(metavar="MODEL", help="The model folder to make.")],
    corpus: Annotated[
        tuple[Path, Path] | None, Option(metavar="SRC TRG", help="Parallel text, line by line.")
    ] = None,
    dev: Annotated[
        tuple[Path, Path] | None,
        Option(metavar="SRC REF", help="Text to tune on.", show_default="held-out pairs"),
    ] = None,
    ref: MoreReferences = None,
    source_lang: Annotated[str | None, Option(help="Such as fr.")] = None,
    target_lang: Annotated[str | None, Option(help="Such as en.")] = None,
    monolingual: Annotated[list[Path] | None, Option(help="More target text for the LM; repeatable.")] = None,
    unit: Annotated[Unit | None, Option(help="Translate words, or characters.", show_default="word")] = None,
    tokenized: Tokenized = False,
    alignments: Annotated[Path | None, Option(help="Your own word links for the tokenised corpus.")] = None,
    spoken: Annotated[Spoken | None, Option(help="Train on this spoken form of the text.")] = None,
    spoken_side: Annotated[
        SpokenSide | None, Option(help="Which sides get the spoken form.", show_default="source")
    ] = None,
    digits: Annotated[
        bool, Option("--digits", help="Turn spelled numbers in the output into digits.")
    ] = False,
    lm_order: Annotated[
        int | None, Option(help="The LM's order.", show_default="4; for characters 10")
    ] = None,
    rescore_order: Annotated[
        int | None, Option(help="Rescore n-best lists with an LM of this order, in a second pass.")
    ] = None,
    cslm: Annotated[bool, Option("--cslm", help="Rescore them with a continuous-space LM.")] = False,
    metric: Metric = None,
    seed: Annotated[
        int | None, Option(min=0, help="The same seed and inputs give the same result.", show_default="0")
    ] = None,
    device: Device = "auto",
    threads: Threads = None,
    recipe: Annotated[
        str | None,
        Option(
            metavar="FILE|NAME", help="A recipe. The other options override it.", rich_help_panel=_RECIPES
        ),
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="The folder of the recipe's data.", rich_help_panel=_RECIPES)
    ] = None,
    variant: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Apply this variant; repeatable.", rich_help_panel=_RECIPES),
    ] = None,
    settings: Annotated[
        list[str] | None,
        Option(
            "--set", metavar="KEY=VALUE", help="Set a recipe's key; repeatable.", rich_help_panel=_RECIPES
        ),
    ] = None,
    stages: Annotated[
        Path | None,
        Option(
            metavar="DIR",
            help="Keep the stages here, for later runs to reuse.",
            show_default="for a recipe, phrasebeam-stages beside the model",
            rich_help_panel=_RECIPES,
        ),
    ] = None,
) -> None:
    """Train and tune a system, from parallel text or a recipe. A run that was killed goes on where it was."""
    from ..training import system
    from ..training.recipe_layers import parse_settings

    if ref and not dev:
        raise BadParameter("--ref adds to a dev set; give --dev too")
    report = system.train(
        model,
        corpus,
        [*dev, *(ref or [])] if dev else None,
        recipe=recipe,
        data=data,
        variants=variant or [],
        settings=parse_settings(settings or []),
        stages=stages,
        source_lang=source_lang,
        target_lang=target_lang,
        monolingual=monolingual or [],
        unit=unit,
        tokenized=tokenized,
        alignments=alignments,
        spoken=spoken,
        spoken_side=spoken_side,
        digits=digits,
        lm_order=lm_order,
        rescore_order=rescore_order,
        cslm=cslm,
        metric=metric,
        seed=seed,
        device=device,
        threads=threads,
        progress=progress_bar,
    )
    if choice := report.get("combinations"):
        for tried in choice["tried"]:
            kept = "  (kept)" * (tried["corpora"] == choice["kept"])
            print(
                f"dev {choice['metric'].upper()} {tried['score']:.2f}  {' + '.join(tried['corpora'])}{kept}"
            )
    for name, score in report.get("test", {}).items():
        print(f"test {name.upper()} {score:.2f}")


def recipes(name: Annotated[str | None, Argument(metavar="[NAME]", help="Print this one.")] = None) -> None:
    """List the recipes that come with the package, or print one to start your own from."""
    from ..training.recipe_file import RecipeFile, find_recipe, shipped_recipes

    if name:
        print("\n".join(RecipeFile.read(find_recipe(name)).lines), end="")
        return
    for shipped, file in zip(
        shipped_recipes(), map(RecipeFile.read, shipped_recipes().values()), strict=True
    ):
        variants = ", ".join(file.variants())
        print(f"{shipped:12}{file.lines[0].lstrip('# ')}{variants and f' Variants: {variants}.'}")


def stages(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Where they are kept.")] = Path(
        "phrasebeam-stages"
    ),
    remove: Annotated[bool, Option("--remove", help="Remove them. No model needs them.")] = False,
    unused_days: Annotated[float, Option(min=0, help="Only those that have gone unused for so long.")] = 0,
) -> None:
    """List or remove the stages that `train` has kept for later runs."""
    from ..training.kept_stages import list_stages, remove_stages

    found = (remove_stages if remove else list_stages)(folder, unused_days)
    for stage in found:
        print(f"{stage.size / 2**20:9,.1f} MiB  {stage.last_used:%Y-%m-%d %H:%M}  {stage.title}")
    print(f"{sum(stage.size for stage in found) / 2**20:9,.1f} MiB  {'removed' if remove else 'in all'}")
