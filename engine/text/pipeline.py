"""All that a model does to text before and after the search. Steps for speech are imported on demand."""

from functools import partial

from .casing import detruecaser, lowercaser
from .characters import join_characters, split_characters
from .detokenize import Detokenizer
from .hyphens import hyphen_splitter
from .known_units import Translations, UsualUnit, known_units
from .pretagged import plain_tokens, read_pretagged
from .rules import escape_text
from .settings import TextSettings
from .spacy_tagger import spacy_tagger
from .steps import Step, chained
from .tokenize import Tokenizer
from .truecase import truecaser
from .units import enrich, protect, unprotect, words_of


class Pipeline:
    """Maps blocks to blocks, line for line. Threads may share one."""

    def __init__(
        self,
        settings: TextSettings,
        translations: Translations = lambda token: 1,
        usual_unit: UsualUnit = lambda word: None,
    ):
        if settings.enriches("source"):
            words = _inward(settings, lambda word: translations(usual_unit(word) or word))
            self._inward = chained(*words, *_tagging(settings), known_units(translations, usual_unit))
        else:
            self._inward = chained(*_inward(settings, translations), *_untagged(settings))
        self._outward = chained(*_outward(settings), *_digits(settings))

    def preprocess(self, block: bytes) -> bytes:
        """Raw source text to the model's tokens, with spaces between."""
        return self._inward(block)

    def postprocess(self, block: bytes) -> bytes:
        """The model's target tokens to raw text."""
        return self._outward(block)


def like_output(settings: TextSettings) -> Step:
    """Gives references the form of the model's output, but for the capitals of recogniser-like names."""
    if settings.pretagged:
        return chained(read_pretagged, plain_tokens)
    if settings.restorer:
        from .marks import marked_words, restored_text

        return chained(marked_words(), restored_text(settings.target_lang), *_digits(settings))
    from .spoken.forms import spoken_form

    return chained(spoken_form(settings.spoken_target, settings.target_lang), *_digits(settings))


def _inward(settings: TextSettings, translations: Translations) -> list[Step]:
    def translatable(token: str) -> bool:
        return bool(translations(token))

    def is_word(token: str) -> bool:
        return not token.isalpha() or translations(token) is not None

    if settings.unit == "char":
        return [split_characters]
    if settings.pretagged:
        return [read_pretagged]
    if settings.restorer:
        from .marks import bare_words

        return [bare_words(lambda token: translatable(escape_text(token)))]
    steps: list[Step] = []
    if settings.spoken_source:
        from .spoken.forms import recognizer_tokens, verbatim

        steps.append(verbatim(settings.source_lang))
        if settings.spoken_source == "recognizer":
            names = None if settings.lowercase else settings.truecase
            return [*steps, recognizer_tokens(settings.source_lang, names, settings.escape, is_word)]
    steps.append(Tokenizer(settings.source_lang, normalize=settings.normalize, escape=settings.escape))
    if settings.lowercase:
        steps.append(lowercaser(is_word))
    elif settings.truecase is not None:
        steps.append(truecaser(settings.truecase))
    if settings.split_hyphens:
        steps.append(hyphen_splitter(translatable, translatable))
    return steps


def _tagging(settings: TextSettings) -> list[Step]:
    if settings.pretagged:
        return []
    return [partial(enrich, tagger=spacy_tagger(str(settings.source_tagger)))]


def _untagged(settings: TextSettings) -> list[Step]:
    """For a plain source, whose words may be copied among an enriched target's units."""
    return [words_of] if settings.pretagged else [protect] if settings.enriched else []


def _outward(settings: TextSettings) -> list[Step]:
    if settings.unit == "char":
        return [join_characters]
    if settings.pretagged:
        return [plain_tokens]
    if settings.restorer:
        from .marks import restored_text

        return [restored_text(settings.target_lang)]
    recased = settings.lowercase or settings.truecase is not None
    capitals = [detruecaser()] if recased and settings.spoken_target != "recognizer" else []
    return [
        *([words_of, unprotect] if settings.enriched else []),
        *capitals,
        Detokenizer(settings.target_lang),
    ]


def _digits(settings: TextSettings) -> list[Step]:
    if not settings.digits:
        return []
    from .spoken.digits import DigitWriter

    return [DigitWriter(settings.target_lang)]
