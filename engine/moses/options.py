"""What Moses's parameters mean for a translator."""

import math
import re
from typing import Any, NamedTuple

from ..model.features import Kind
from ..model.moses import MosesModel
from ..model.second_pass import MAX_LIST_SIZE
from ..search.effort import DEFAULT_BEAM
from .parameters import Parameters

POPS_PER_HYPOTHESIS = 12
STACK_PER_HYPOTHESIS = 2
"""So much of Moses's pop limit, or of its stack, finds about the scores that one place in our beam does."""
WIDEST_BEAM = 1024
"""A wider one would lower the limit on a line's length to where real lines meet it."""

_INPUT_FORMATS = {"0": "text", "1": "cn", "2": "plf"}
_MARKUP = {"pass-through": None, "exclusive": "exclusive", "inclusive": "inclusive", "ignore": "inclusive"}
_CUBE_PRUNING = "1"
_TEXT_ONLY = ("drop-unknown", "monotone-at-punctuation", "report-segmentation", "print-alignment-info")


class ListFile(NamedTuple):
    path: str
    size: int


def translator_options(parameters: Parameters, model: MosesModel) -> dict[str, Any]:
    """Arguments of `Translator`."""
    input_format = _INPUT_FORMATS[parameters.choice("inputtype", _INPUT_FORMATS)]
    markup = _MARKUP[parameters.choice("xml-input", _MARKUP)]
    if input_format != "text":
        for name in [*filter(parameters.switch, _TEXT_ONLY), *(["xml-input"] if markup else [])]:
            raise parameters.error(name, "this is supported only for text; remove it, or use -inputtype 0")
        if all(part.feature.kind != Kind.INPUT for part in model.parts):
            remedy = "add `InputFeature num-features=1` to [feature], and `InputFeature0= 0.1` to [weight]"
            raise parameters.error("inputtype", f"lattices need a weight for their scores; {remedy}")
    return {
        "input_format": input_format,
        "markup": markup,
        "drop_unknown": parameters.switch("drop-unknown"),
        "monotone_at_punctuation": parameters.switch("monotone-at-punctuation"),
        "beam": _beam(parameters),
        "threads": _threads(parameters),
    }


def list_file(parameters: Parameters) -> ListFile | None:
    if "n-best-list" not in parameters:
        return None
    given = re.fullmatch(r"(.+) ([0-9]{1,9})( distinct)?", " ".join(parameters.values("n-best-list")))
    if not given or int(given[2]) > MAX_LIST_SIZE:
        example = "as in `-n-best-list out.nbest 100 distinct`"
        raise parameters.error("n-best-list", f"give a file and a size of up to {MAX_LIST_SIZE:,}, {example}")
    return ListFile(given[1], int(given[2])) if int(given[2]) else None


def _beam(parameters: Parameters) -> int:
    """As in Moses, the pop limit counts only for cube pruning, and a stack of 0 has no limit."""
    stack, pops = parameters.integer("stack", 0), parameters.integer("cube-pruning-pop-limit", 1)
    if parameters.choice("search-algorithm", ("0", _CUBE_PRUNING, "4")) == _CUBE_PRUNING:
        beam = min(math.ceil(pops / POPS_PER_HYPOTHESIS) if pops else DEFAULT_BEAM, stack or WIDEST_BEAM)
    elif stack is None:
        beam = DEFAULT_BEAM
    else:
        beam = math.ceil(stack / STACK_PER_HYPOTHESIS) or WIDEST_BEAM
    return min(beam, WIDEST_BEAM)


def _threads(parameters: Parameters) -> int | None:
    """One by default: scripts that start many decoders count on that."""
    if list(parameters.values("threads")) == ["all"]:
        return None
    return parameters.integer("threads", 1, "a number of threads, or `all`") or 1
