"""A model folder in words."""

from pathlib import Path

import numpy as np

from ..text.settings import TextSettings
from .cslm import Cslm
from .folder import load_model
from .model import Model
from .ngram import NgramLM
from .phrases import PhraseTable
from .phrases_merge import single_tables
from .second_pass import SecondPass, Weighted, second_weights


def describe_model(folder: str | Path) -> str:
    """The model's languages, text pipeline, sizes, search settings and weights, as lines of text."""
    model = load_model(folder)
    size = sum(path.stat().st_size for path in Path(folder).iterdir() if path.is_file())
    facts = [
        *_text_facts(model.text),
        ("Vocabulary", f"{len(model.vocabulary) - 1:,} words"),
        *_size_facts(model),
        ("Table limit", ", ".join(str(limit or "none") for limit in model.table_limits)),
        ("Distortion limit", f"{model.distortion_limit}{', early cost' if model.early_distortion else ''}"),
        ("Size on disk", f"{size / (1 << 20):,.1f} MiB"),
    ]
    weights = [*_weight_facts(model.weighted), ("  Unknown words", f"{model.unknown_weight:g}")]
    lines = [*_aligned(facts), "Weights", *_aligned(weights)]
    return "\n".join(lines + _second_lines(model, model.second_pass) if model.second_pass else lines)


def _weight_facts(weighted: Weighted) -> list[tuple[str, str]]:
    by_name = weighted.by_name()
    return [
        (f"  {name} ({kind})", " ".join(f"{weight:g}" for weight in by_name[name]))
        for name, kind, _ in weighted.layout
    ]


def _second_lines(model: Model, second: SecondPass) -> list[str]:
    facts = [("  List size", f"{second.nbest:,}")]
    for (name, replaces, backoff, over), lm in zip(second.extras, second.lms, strict=True):
        size = f"{_cslm_size(lm)}; mixed with {backoff}" if isinstance(lm, Cslm) else _lm_size(lm)
        size = f"over {over}; {size}" if over else size
        facts.append((f"  {name}", f"{size}; replaces {replaces}" if replaces else size))
    if second.tagger:
        facts.append(("  Tagger", second.tagger if isinstance(second.tagger, str) else "learnt"))
    title = "Second-pass weights" + (", not tuned yet" if second.weights is None else "")
    weights = _weight_facts(second_weights(model.weighted, second))
    return ["Second pass", *_aligned(facts), title, *_aligned(weights)]


def _text_facts(text: TextSettings | None) -> list[tuple[str, str]]:
    if text is None:
        return [("Languages", "not stated"), ("Text pipeline", "none: the model takes and gives tokens")]
    steps = {
        "normalise punctuation": text.normalize,
        "tokenise": True,
        "escape": text.escape,
        "lowercase": text.lowercase,
        "truecase": text.truecase is not None and not text.lowercase,
        "split hyphens": text.split_hyphens,
    }
    if text.restorer:
        steps = {"restore case and punctuation": True}
    if text.unit == "char" or text.pretagged:
        steps = {"pre-tagged tokens" if text.pretagged else "characters": True}
    for side in filter(text.enriches, ("source", "target")):
        steps[f"{side} tags from {text.tagger(side) or 'the text'}"] = True
    steps = {f"{text.spoken_source} source": bool(text.spoken_source)} | steps
    steps |= {f"{text.spoken_target} target": bool(text.spoken_target), "digits in the output": text.digits}
    pipeline = ", ".join(step for step, used in steps.items() if used)
    return [("Languages", f"{text.source_lang} to {text.target_lang}"), ("Text pipeline", pipeline)]


def _size_facts(model: Model) -> list[tuple[str, str]]:
    names = [f"Phrase table {name}" if len(model.tables) > 1 else "Phrase table" for name, *_ in model.tables]
    facts = list(zip(names, map(_table_size, single_tables(model)), strict=True))
    return facts + [
        (f"LM {name}", _lm_size(lm)) for name, lm in zip(model.backoff_lms, model.lms, strict=False)
    ]


def _table_size(table: PhraseTable) -> str:
    sources = np.flatnonzero(np.diff(table.options))
    # Nodes are numbered breadth first, so the last has the longest phrase.
    node, longest = sources.max(initial=-1), 0
    while node >= 0:
        node, longest = np.searchsorted(table.children, np.int32(node), "right") - 1, longest + 1
    return f"{len(table.scores):,} pairs; {len(sources):,} source phrases of up to {longest} words"


def _lm_size(lm: NgramLM) -> str:
    return f"order {lm.order}; {' + '.join(f'{count:,}' for count in lm.counts)} n-grams"


def _cslm_size(cslm: Cslm) -> str:
    shapes = ", ".join(f"{one.projection.shape[1]} x {len(one.hidden_bias)}" for one in cslm.networks)
    return f"order {cslm.context + 1}; projection x hidden {shapes}; short-list {cslm.short_list_size:,}"


def _aligned(facts: list[tuple[str, str]]) -> list[str]:
    width = max(len(name) for name, _ in facts)
    return [f"{name:{width}}  {value}" for name, value in facts]
