"""Which sections of moses.ini are honoured, passed over or refused."""

import logging
import re
from typing import Any

from ..formats.moses_ini import FeatureLine, MosesIni
from .manifest import MAX_TABLES
from .model import MAX_DISTORTION
from .phrases_merge import DecodingPath

MOSES_MAX_PHRASE_LENGTH = 20

_HONOURED = {"feature", "weight", "distortion-limit", "early-distortion-cost", "max-phrase-length"}
_HONOURED |= {"mapping", "decoding-graph-backoff"}
_PASSED_OVER = re.compile(
    # Search effort.
    r"beam-threshold|b|stack|s|stack-diversity|cube-pruning-.*|early-discarding-threshold|disable-discarding"
    r"|max-partial-trans-opt|max-trans-opt-per-coverage|translation-option-threshold|(segment-)?time-out"
    # Loading and running.
    r"|threads|th|verbose|v|description|config|input-file|start-translation-id|references|min(phr|lexr)-memory"
    r"|no-cache|use-persistent-cache|persistent-cache-size|clean-lm-cache|cpu-affinity-.*|show-weights|mira"
    r"|server(-.*)?|daemon|serial|session-.*|xml-input|xml-brackets"
    # Output.
    r"|(labeled-)?n-best-.*|.*-in-n-best|lattice-samples|print-.*|report-.*|translation-(all-)?details"
    r"|output-(unknowns|hypo-score|word-graph|search-graph.*)|unpruned-search-graph|alignment-output-file"
    r"|sort-word-alignment|recover-input-path|mark-unknown|unknown-word-(prefix|suffix)"
    # Details of switches that are refused when on.
    r"|mbr-(size|scale)|lmbr-.*|lattice-hypo-set"
)
_OLD_STYLE = re.compile(r"(ttable|lmodel|distortion|generation)-file|ttable-limit|weight-([a-z]|lr)")
_SWITCHES = {
    "drop-unknown": "unknown words are always copied",
    "always-create-direct-transopt": "only unknown words are copied",
    "phrase-drop-allowed": "every source word is translated",
    "monotone-at-punctuation": "punctuation does not limit reordering",
    "lmodel-oov-feature": "an LM has one score",
    "minimum-bayes-risk": "the translation with the best score is chosen",
    "lminimum-bayes-risk": "the translation with the best score is chosen",
    "consensus-decoding": "the translation with the best score is chosen",
}
_UNFACTORED = "factored models are not supported; supply one trained on plain words"
_RESTRICTED = {
    "input-factors": ("0", _UNFACTORED),
    "output-factors": ("0", _UNFACTORED),
    "factor-delimiter": (r"\S+", "give one delimiter"),
    "inputtype": ("[012]", "tree input is not supported; supply a phrase-based model"),
    "search-algorithm": ("[014]", "syntax-based search is not supported; supply a phrase-based model"),
}

log = logging.getLogger(__name__)


def check_settings(ini: MosesIni) -> None:
    """Refuse every section that would change the model in a way that we cannot follow."""
    for name, setting in ini.settings.items():
        if _OLD_STYLE.fullmatch(name):
            remedy = "convert it with Moses's scripts/training/convert-moses-ini-to-v2.perl"
            raise ini.error(f"[{name}] belongs to the old style of moses.ini; {remedy}", setting.number)
    for name, setting in ini.settings.items():
        if name in _RESTRICTED:
            allowed, why = _RESTRICTED[name]
            if setting.values and not re.fullmatch(allowed, _joined(ini, name)):
                raise ini.error(f"[{name}] {_joined(ini, name)}: {why}", setting.number)
        elif name in _SWITCHES:
            if ini.flag(name):
                why = f"here {_SWITCHES[name]}; remove the section to import the model that way"
                raise ini.error(f"[{name}] is not supported: {why}", setting.number)
        elif name not in _HONOURED and not _PASSED_OVER.fullmatch(name):
            remedy = "mend its spelling, or remove the section to import the model without it"
            raise ini.error(f"[{name}] is not supported; {remedy}", setting.number)


def search_settings(ini: MosesIni) -> dict[str, Any]:
    """The fields of `Model` that sections set."""
    limit = ini.integer("distortion-limit", -1)
    if not 0 <= limit <= MAX_DISTORTION:
        given = "no distortion limit" if limit < 0 else f"a distortion limit of {limit}"
        log.warning(
            "%s has %s; the model's is %d, the most that the search allows.", ini.path, given, MAX_DISTORTION
        )
        limit = MAX_DISTORTION
    return {"distortion_limit": limit, "early_distortion": ini.flag("early-distortion-cost")}


def max_phrase_length(ini: MosesIni) -> int:
    """Moses never looks up a longer source phrase."""
    length = ini.integer("max-phrase-length", MOSES_MAX_PHRASE_LENGTH)
    if length < 1:
        raise ini.error("[max-phrase-length] must be 1 or more", ini.settings["max-phrase-length"].number)
    return length


def decoding_paths(ini: MosesIni, tables: list[FeatureLine]) -> list[DecodingPath]:
    """One for each table, in the order of [mapping]."""
    if len(tables) > MAX_TABLES:
        raise ini.error(f"a model may have {MAX_TABLES} phrase tables; merge some", tables[MAX_TABLES].number)
    order: list[int] = []
    for text, number in ini.values("mapping"):
        step = re.fullmatch(r"(?:([0-9]{1,9})\s+)?([TG])\s+([0-9]{1,9})", text)
        if not step or step[2] == "G":
            why = f"it is a generation step, and {_UNFACTORED}" if step else "expected a step such as `0 T 0`"
        elif int(step[1] or 0) != len(order):
            why = f"only one step in each decoding path is supported; write `{len(order)} T {step[3]}`"
        elif int(step[3]) >= len(tables) or int(step[3]) in order:
            why = f"name each of the {len(tables)} phrase table(s) once, counting from 0"
        else:
            order.append(int(step[3]))
            continue
        raise ini.error(f"[mapping] {text}: {why}", number)
    order = order or [0]
    for unused in sorted(set(range(len(tables))) - set(order)):
        remedy = f"add `{len(order)} T {unused}` to [mapping], or remove the table"
        raise ini.error(f"no decoding path uses {tables[unused].name}; {remedy}", tables[unused].number)
    backoffs = ini.values("decoding-graph-backoff")
    for index, (text, number) in enumerate(backoffs):
        if index >= len(order) or not re.fullmatch("[0-9]{1,9}", text):
            remedy = f"give one whole number on a line for each of the {len(order)} decoding path(s)"
            raise ini.error(f"[decoding-graph-backoff] {text}: {remedy}", number)
    lengths = [int(text) for text, _ in backoffs] + [0] * (len(order) - len(backoffs))
    return list(map(DecodingPath, order, lengths))


def _joined(ini: MosesIni, name: str) -> str:
    return ", ".join(" ".join(value.text.split()) for value in ini.values(name))
