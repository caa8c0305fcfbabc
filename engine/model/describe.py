"""A model folder in words."""

from pathlib import Path

import numpy as np

from ..text.settings import TextSettings
from .features import Kind
from .folder import load_model
from .manifest import weights_by_feature
from .model import Model


def describe_model(folder: str | Path) -> str:
    """The model's languages, text pipeline, sizes, search settings and weights, as lines of text."""
    model = load_model(folder)
    size = sum(path.stat().st_size for path in Path(folder).iterdir() if path.is_file())
    facts = [
        *_text_facts(model.text),
        ("Vocabulary", f"{len(model.vocabulary) - 1:,} words"),
        *_size_facts(model),
        ("Table limit", str(model.table_limit or "none")),
        ("Distortion limit", f"{model.distortion_limit}{', early cost' if model.early_distortion else ''}"),
        ("Size on disk", f"{size / (1 << 20):,.1f} MiB"),
    ]
    by_name = weights_by_feature(model)
    weights = [
        (f"  {name} ({kind})", " ".join(f"{weight:g}" for weight in by_name[name]))
        for name, kind, _ in model.features
    ]
    weights.append(("  Unknown words", f"{model.unknown_weight:g}"))
    return "\n".join([*_aligned(facts), "Weights", *_aligned(weights)])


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
    pipeline = ", ".join(step for step, used in steps.items() if used)
    return [("Languages", f"{text.source_lang} to {text.target_lang}"), ("Text pipeline", pipeline)]


def _size_facts(model: Model) -> list[tuple[str, str]]:
    table = model.table
    sources = np.count_nonzero(np.diff(table.options))
    facts = [
        (
            "Phrase table",
            f"{len(table.scores):,} pairs; {sources:,} source phrases of up to {table.longest} words",
        )
    ]
    names = [feature.name for feature in model.features if feature.kind == Kind.LM]
    for name, lm in zip(names, model.lms, strict=True):
        counts = " + ".join(f"{count:,}" for count in lm.counts)
        facts.append((f"LM {name}", f"order {lm.order}; {counts} n-grams"))
    return facts


def _aligned(facts: list[tuple[str, str]]) -> list[str]:
    width = max(len(name) for name, _ in facts)
    return [f"{name:{width}}  {value}" for name, value in facts]
