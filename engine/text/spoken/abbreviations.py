"""Abbreviations written out, and acronyms as capitals without full stops."""

import regex

from ..cache import Description
from ..chunks import DIGIT, LINE_END, LOWER, OTHER, ChunkRewriter, kind_of
from .languages import Language

# The word may have an elided article, a hyphenated word or a number before it, and a clitic or word after.
_CHUNK = regex.compile(
    r"(?P<before>(?:\p{L}{1,2}'|\p{L}+-(?=\p{Lu}\.)|[\p{P}--&]|[0-9])*+)"
    r"(?P<word>\p{L}[\p{L}°]*+(?:(?:[.&]|\._|\.-(?=à)|-(?=d\.))\p{L}++)*+|&)(?P<stop>\.(?!\.))?(?P<after>(?:[-']\p{L}+)?\p{P}*)",
    regex.VERSION1,
)
_ACRONYM = regex.compile(r"\p{L}(?:\._?\p{L})+|Ph\.D")
_JOINED_INITIALS = regex.compile(r"\p{L}{0,2}&\p{L}{0,2}")


def abbreviation_expander(language: Language) -> ChunkRewriter:
    return ChunkRewriter(lambda chunks: [_describe(chunk, language) for chunk in chunks])


def _describe(chunk: str, language: Language) -> Description:
    if not (match := _CHUNK.fullmatch(chunk)) or (match["word"] == "&" and match["after"]):
        return kind_of(chunk), (chunk,)
    before, word, stop, after = (part or "" for part in match.group("before", "word", "stop", "after"))

    def forms(full: str, *keeping_stop: int) -> list[str]:
        """Where nothing else follows it, the full stop may have ended the sentence too."""
        stops = (stop * (context in keeping_stop and not after.strip("\"')»”")) for context in range(4))
        return [before + full + kept + after for kept in stops]

    spelled = [chunk] * 4
    if full := _look_up(word, stop, language.titles):
        spelled = forms(full, LINE_END)
    elif full := _look_up(word, stop, language.abbreviations):
        spelled = forms(full, LINE_END) if word[0].isupper() else forms(full, LINE_END, OTHER)
    elif full := _look_up(word, stop, language.before_numbers):
        spelled[DIGIT] = forms(full)[DIGIT]
    elif _ACRONYM.fullmatch(word):
        spelled = forms(word.replace(".", "").replace("_", "").upper(), LINE_END)
    elif _JOINED_INITIALS.fullmatch(word):
        full = word.replace("&", f" {language.conjunction} ").strip()
        spelled = forms(full, OTHER, LOWER, DIGIT, LINE_END)
    return kind_of(chunk), spelled if len(set(spelled)) > 1 else spelled[:1]


def _look_up(word: str, stop: str, table: dict[str, str]) -> str | None:
    """The full form, with a capital if the abbreviation has one. Without a stop, `DR` is an acronym."""
    for key in (word + stop, word.lower() + stop, word.lower()):
        if (full := table.get(key)) and (stop or not word.isupper() or full[0].isupper()):
            return full[0].upper() + full[1:] if word[0].isupper() else full
    return None
