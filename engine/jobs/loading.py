"""From a model and settings to the passes that translate with them, in a client or in a worker."""

from pathlib import Path

from ..errors import InputError
from ..inputs import input_of
from ..kernels.devices import choose_device, open_backend
from ..model.folder import load_model
from ..model.model import Model
from ..model.restorer import load_restorer, own_restorer
from ..passes import Passes, pipeline_of
from ..search.decoder import Decoder
from ..search.rescoring import Rescorer
from .origin import Origin, Settings, origin_of


def load_passes(folder: str | Path, settings: Settings, device: str) -> tuple[Passes, Origin]:
    if settings.input_format == "text" and not (settings.tokenized or settings.markup):
        settings = settings._replace(restore_before=settings.restore_before or own_restorer(folder))
    passes = passes_of(load_model(folder), settings, device)
    terms = getattr(passes.input, "terms", None)
    used = settings._replace(beam=int(settings.beam), rescore=bool(passes.rescorer), glossary=terms)
    return passes, origin_of(folder, passes, used)


def passes_of(model: Model, settings: Settings, device: str) -> Passes:
    input = input_of(settings.input_format, settings.log_weights)
    _check_fit(settings)
    model = model if settings.input_format == "text" else model.with_input_features()
    device, pipeline = choose_device(device), None if settings.tokenized else pipeline_of(model)
    if _is_guided(settings):
        from ..guidance.text import GuidedText  # sacremoses is slow to import

        rules = settings.drop_unknown, settings.monotone_at_punctuation
        input = GuidedText(model, pipeline, settings.markup, settings.glossary, *rules)
    rescorer = Rescorer.of(model, device) if settings.rescore and model.second_pass else None
    text = model.text if pipeline else None
    before, after = (
        None if path is None else passes_of(load_restorer(path, text, side), Settings(), device)
        for path, side in ((settings.restore_before, "source"), (settings.restore_after, "target"))
    )
    decoder = Decoder(model, open_backend(model, device), settings.beam)
    return Passes(decoder, rescorer, pipeline, input, before, after)


def _is_guided(settings: Settings) -> bool:
    supplies = settings.markup is not None or settings.glossary is not None
    return supplies or settings.drop_unknown or settings.monotone_at_punctuation


def _check_fit(settings: Settings) -> None:
    if settings.restore_before and settings.input_format != "text":
        raise InputError("a restorer takes text, not lattices; use it after translation instead")
    if settings.restore_before and settings.markup:
        raise InputError("a restorer would change the tags; restore the text first, then mark it up")
    if _is_guided(settings) and settings.input_format != "text":
        raise InputError("markup, glossaries and the like need text; translate the lattices' best paths")
