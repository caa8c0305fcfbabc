"""Training a whole system."""

import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import block_of, new_folder, path_list, require_vacant
from ..kernels.devices import choose_device
from ..model.folder import save_model, save_second_pass, write_model
from ..model.report import update_report
from ..model.restorer import OWN_RESTORER
from ..text.settings import Spoken, SpokenSide, Unit
from ..threads import thread_count
from ..tuning.devset import DevSet, read_dev
from ..tuning.objective import objective_for
from .corpus_stages import CorpusStages
from .cslm.settings import CslmSettings
from .first_stages import FirstStages
from .kept_stages import KEPT_STAGES
from .own_restorer import as_heard, restorer_of
from .recipe import Recipe
from .recipe_layers import load_recipe
from .stages import Facts, Progress, no_progress, open_stages
from .system_stages import SystemStages
from .texts import prepare_corpora, read_corpus

File = str | Path

log = logging.getLogger(__name__)


def train(
    model: File,
    corpus: tuple[File, File] | None = None,
    dev: Sequence[File] | None = None,
    *,
    recipe: File | None = None,
    data: File | None = None,
    variants: Sequence[str] | str = (),
    settings: Mapping[str, Any] | None = None,
    stages: File | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    monolingual: Sequence[File] | File = (),
    unit: Unit | None = None,
    tokenized: bool = False,
    alignments: File | None = None,
    spoken: Spoken | None = None,
    spoken_side: SpokenSide | None = None,
    digits: bool = False,
    lm_order: int | None = None,
    rescore_order: int | None = None,
    cslm: bool | CslmSettings = False,
    metric: str | None = None,
    seed: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    progress: Progress = no_progress,
) -> Facts:
    """Train and tune a system in the new folder `model`, and return the report that stays there.

    A killed run goes on from its last finished stage. The device and threads change only the CSLM.

    Args:
        corpus: the source and the target file, line by line.
        dev: the source to tune on, then one or more references. Without it, pairs are held out.
        recipe: a recipe's file, or the name of a shipped one. All other arguments override it.
        data: the folder that the recipe's file names start from.
        variants: those of the recipe's to apply, in order.
        settings: values for a recipe's keys, such as `{"lm.order": 5}`. They need no recipe.
        stages: a folder that keeps the stages for later runs. A recipe has one beside the model by default.
        monolingual: more target text for the LM.
        unit: word, or char for a character-level system.
        tokenized: all the files hold tokens already. Then the languages may be left out.
        alignments: the user's own links between those tokens, in Pharaoh format.
        spoken: train on this spoken form of the source, or of both sides if `spoken_side` says so.
        digits: the model turns spelled numbers in its output into digits.
        rescore_order: give the second pass an LM of this order, in the place of the search's.
        cslm: give the second pass a CSLM, with the default settings or with these.
    """
    source, target = _corpus_paths(corpus)
    options = {
        "corpora.main.source": source,
        "corpora.main.target": target,
        "corpora.main.alignments": alignments and Path(alignments),
        "corpora.monolingual.target": list(map(Path, path_list(monolingual))) or None,
        "dev": dev and list(map(Path, path_list(dev))),
        "source_lang": source_lang,
        "target_lang": target_lang,
        "text.unit": unit,
        "text.tokenized": bool(tokenized) or None,
        "text.spoken": spoken,
        "text.spoken_side": spoken_side,
        "text.digits": bool(digits) or None,
        "lm.order": lm_order,
        "second_pass.order": rescore_order,
        "second_pass.cslm": cslm or None,
        "tuning.metric": metric,
        "seed": seed,
    }
    given = {key: value for key, value in options.items() if value is not None}
    chosen = [variants] if isinstance(variants, str) else variants
    checked, text = load_recipe(recipe, data=data, variants=chosen, settings=settings, options=given)
    device, threads, destination = choose_device(device), thread_count(threads), require_vacant(model)
    dev_set, test_set = (read_dev(files) if files else None for files in (checked.dev, checked.test))
    kept = Path(stages) if stages else destination.with_name(KEPT_STAGES) if recipe else None
    with open_stages(destination, kept, progress) as store:
        texts = {name: read_corpus(corpus, text) for name, corpus in checked.corpora.items()}
        first = FirstStages(store, checked.text.tokenized, checked.seed, device, threads)
        restorer = checked.restorer and restorer_of(checked, checked.restorer, texts, dev_set, first)
        prepared = prepare_corpora(store, checked, texts, text, threads)
        if not checked.text.pretagged:
            texts.clear()
        corpora = CorpusStages(store, checked, prepared, text, texts, threads)
        trained, facts = SystemStages(checked, corpora, first, dev_set or prepared.held_out).best_system()
        if recipe or settings:
            facts["recipe"] = json.loads(json.dumps(asdict(checked), default=str))
        with new_folder(destination) as folder:
            write_model(replace(trained, second_pass=None), folder)
            save_second_pass(folder, trained)
            if restorer:
                save_model(restorer[0], folder / OWN_RESTORER)
                update_report(folder / OWN_RESTORER, restorer[1])
            if test_set:
                facts["test"] = _test(first, folder, test_set, checked)
            update_report(folder, facts)
    log.info(f"The model is in {model}.")
    return facts


def _corpus_paths(corpus: Sequence[File] | None) -> Sequence[Path | None]:
    if corpus is not None and len(path_list(corpus)) != 2:
        raise InputError("a corpus is a source file and a target file; give both")
    return (None, None) if corpus is None else list(map(Path, corpus))


def _test(first: FirstStages, model: Path, test: DevSet, recipe: Recipe) -> Facts:
    """A system with a restorer is tested on what it is for: text as a recogniser writes it."""
    log.info("Translating the test set...")
    translator, sources = first.translator(model), test.sources
    if recipe.restorer:
        sources = as_heard(sources, str(recipe.source_lang))
    output = block_of(translator.translate(sources))
    metrics = dict.fromkeys(
        [recipe.tuning.metric, *(["accuracy"] if recipe.text.unit == "char" else ["bleu", "chrf"])]
    )
    objectives = (objective_for(translator.text, test.references, metric) for metric in metrics)
    return {one.name: one.score(one.statistics(output, threads=first.threads)) for one in objectives}
