"""Phrase-based statistical machine translation, rebuilt for batches and GPUs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import InputError as InputError
    from .model.add_table import add_table as add_table
    from .model.export import export_moses as export_moses
    from .model.folder import load_model as load_model
    from .model.moses import import_moses as import_moses
    from .rescore import rescore_file as rescore_file
    from .search.details import Translation as Translation
    from .search.lists import NBest as NBest
    from .training.restorer import train_restorer as train_restorer
    from .training.second_pass import add_cslm as add_cslm
    from .training.second_pass import add_lm as add_lm
    from .training.system import train as train
    from .translator import Translator as Translator
    from .tuning.loop import tune as tune
    from .tuning.scoring import score as score

# Names load on first use, so that a command imports only what it needs.
_HOMES = {
    "InputError": ".errors",
    "NBest": ".search.lists",
    "Translation": ".search.details",
    "Translator": ".translator",
    "add_cslm": ".training.second_pass",
    "add_lm": ".training.second_pass",
    "add_table": ".model.add_table",
    "export_moses": ".model.export",
    "import_moses": ".model.moses",
    "load_model": ".model.folder",
    "rescore_file": ".rescore",
    "score": ".tuning.scoring",
    "train": ".training.system",
    "train_restorer": ".training.restorer",
    "tune": ".tuning.loop",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)


def __dir__() -> list[str]:
    return __all__
