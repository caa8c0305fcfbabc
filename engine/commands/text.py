"""`phrasebeam text`: the steps of text processing as filters."""

from pathlib import Path
from typing import Annotated

import typer

from ..text.settings import Spoken
from .options import Input, Output

app = typer.Typer(
    help="Normalise, tokenise and truecase text as Moses does, and undo it.", no_args_is_help=True
)

Language = Annotated[str, typer.Option("--lang", "-l", help="The text's language, such as fr or pt-BR.")]


@app.command()
def normalize(lang: Language = "en", input: Input = None, output: Output = None) -> None:
    """Make quotes, dashes and the spaces around punctuation uniform."""
    from ..files import filter_file
    from ..text.rules import Normalizer

    filter_file(input, output, Normalizer(lang))


@app.command()
def tokenize(
    lang: Language = "en",
    input: Input = None,
    output: Output = None,
    escape: Annotated[bool, typer.Option(help="Spell special characters as XML entities.")] = True,
    protect: Annotated[bool, typer.Option(help="Keep addresses, emoji and markup whole.")] = True,
) -> None:
    """Split punctuation from words."""
    from ..files import filter_file
    from ..text import rules
    from ..text.tokenize import Tokenizer

    filter_file(input, output, Tokenizer(lang, protect=protect), *([] if escape else [rules.unescape]))


@app.command()
def truecase(
    model: Annotated[Path, typer.Option("--model", "-m", help="A Moses truecase model.")],
    input: Input = None,
    output: Output = None,
) -> None:
    """Give the first token of each sentence its usual case."""
    from ..files import filter_file
    from ..text.truecase import read_truecase_model, truecaser

    filter_file(input, output, truecaser(read_truecase_model(model)))


@app.command()
def escape(input: Input = None, output: Output = None) -> None:
    """Spell the characters that are special to Moses as XML entities."""
    from ..files import filter_file
    from ..text import rules

    filter_file(input, output, rules.escape)


@app.command()
def unescape(input: Input = None, output: Output = None) -> None:
    """Turn Moses's XML entities back into characters."""
    from ..files import filter_file
    from ..text import rules

    filter_file(input, output, rules.unescape)


@app.command()
def detruecase(input: Input = None, output: Output = None) -> None:
    """Start each sentence of tokenised text with a capital."""
    from ..files import filter_file
    from ..text.casing import detruecaser

    filter_file(input, output, detruecaser())


@app.command()
def detokenize(lang: Language = "en", input: Input = None, output: Output = None) -> None:
    """Unescape tokens, and join punctuation to its words."""
    from ..files import filter_file
    from ..text.detokenize import Detokenizer

    filter_file(input, output, Detokenizer(lang))


@app.command()
def train_truecaser(input: Input = None, output: Output = None) -> None:
    """Make a Moses truecase model from tokenised text."""
    from ..files import open_output, read_blocks
    from ..text import truecase

    with open_output(output) as stream:
        stream.write(truecase.train_truecaser(read_blocks(input)))


@app.command()
def spoken(
    form: Annotated[Spoken, typer.Argument(help="recognizer also drops case and punctuation.")],
    lang: Language = "en",
    names: Annotated[
        Path | None, typer.Option(help="A truecase model, whose names get capitals in the recognizer form.")
    ] = None,
    input: Input = None,
    output: Output = None,
) -> None:
    """Write numbers and abbreviations as they are spoken, in en, es or fr."""
    from ..files import filter_file
    from ..text.spoken.forms import spoken_form
    from ..text.truecase import read_truecase_model

    if names and form == "verbatim":
        raise typer.BadParameter("verbatim text keeps its case, so it takes no --names")
    filter_file(input, output, spoken_form(form, lang, read_truecase_model(names) if names else None))


@app.command()
def digits(lang: Language = "en", input: Input = None, output: Output = None) -> None:
    """Turn spelled numbers into digits, in en, es or fr."""
    from ..files import filter_file
    from ..text.spoken.digits import DigitWriter

    filter_file(input, output, DigitWriter(lang))


@app.command()
def tag(
    tagger: Annotated[str, typer.Argument(help="A spaCy pipeline, installed or as a folder.")],
    input: Input = None,
    output: Output = None,
) -> None:
    """Write each token of tokenised text as word|TAG."""
    from ..files import filter_file
    from ..text.tags import pretagger

    filter_file(input, output, pretagger(tagger))
