"""The checks of a recipe that concern more than one key."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ..errors import InputError
from ..model.moses_text import stated_text
from ..text.settings import TextSettings, character_settings
from ..text.tags import tag_settings
from ..tuning.objective import metric_named
from .prepare import spoken_settings
from .recipe import CorpusRecipe, Recipe, TextRecipe
from .settings_tree import Key, SettingsTree, nearest


def check_recipe(recipe: Recipe, tree: SettingsTree, worded: Callable[[str], str]) -> TextSettings | None:
    """Returns the text settings that it states. `worded` puts a message about options in the user's terms."""
    if not any(corpus.gives_phrases for corpus in recipe.corpora.values()):
        raise tree.error("corpora", "must hold parallel text; give --corpus SRC TRG, or a --recipe with some")
    with _blaming(tree, "text", worded):
        text = _stated_text(recipe)
    with _blaming(tree, "tuning.metric", worded):
        metric_named(recipe.tuning.metric)
    for key, files in ("dev", recipe.dev), ("test", recipe.test):
        if len(files) == 1:
            raise tree.error(key, "needs a source file and at least one file of references")
    for name, corpus in recipe.corpora.items():
        _check_files(corpus, ("corpora", name), tree)
        _check_choice(recipe, name, tree)
        if corpus.alignments and not (recipe.text.tokenized or recipe.text.pretagged):
            problem = "count tokens, so give the tokenised corpus that they were made for, with --tokenized"
            raise tree.error(("corpora", name, "alignments"), worded(problem))
    _check_systems(recipe, tree)
    _check_second_pass(recipe, tree)
    if recipe.restorer:
        _check_restorer(recipe, recipe.restorer.corpora, tree)
        with _blaming(tree, "restorer", worded):
            lang = recipe.source_lang or ""
            spoken_settings(TextSettings(lang, lang), None, "source", recipe.restorer.digits, False)
    return text


@contextmanager
def _blaming(tree: SettingsTree, key: str, worded: Callable[[str], str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        place = tree.error(key, "")
        raise InputError(worded(error.message), place.path, place.line) from None


def _stated_text(recipe: Recipe) -> TextSettings | None:
    given = recipe.text
    tagged = given.enriched or given.taggers or given.pretagged
    if given.unit == "char":
        if given.tokenized or given.spoken or given.digits or tagged or recipe.second_pass.views:
            raise InputError("characters are taken as they are; leave out --tokenized, spoken forms and tags")
        return character_settings(recipe.source_lang, recipe.target_lang)
    text = stated_text(recipe.source_lang, recipe.target_lang, None, normalize=True)
    if not (text or given.tokenized or given.pretagged):
        raise InputError("give --source-lang and --target-lang, or --tokenized if the text is tokens already")
    if given.tokenized and tagged:
        raise InputError("tags need raw or pre-tagged text; leave out --tokenized")
    tokens = given.tokenized or given.pretagged
    text = spoken_settings(text, given.spoken, given.spoken_side, given.digits, tokens)
    if given.pretagged and given.taggers:
        raise InputError("pre-tagged text has its tags already; leave text.taggers out")
    tags_source = given.enriched in ("source", "both")
    tags_target = given.enriched in ("target", "both") or recipe.second_pass.views.keys() - {"words"}
    return tag_settings(
        text,
        enriched=given.enriched,
        source_tagger=_tagger(given, recipe.source_lang) if tags_source else None,
        target_tagger=_tagger(given, recipe.target_lang) if tags_target else None,
        pretagged=given.pretagged,
    )


def _tagger(text: TextRecipe, lang: str | None) -> str | None:
    if not (text.pretagged or lang in text.taggers):
        raise InputError(f"tags need a spaCy pipeline in text.taggers.{lang}, or else text.pretagged files")
    return text.taggers.get(str(lang))


def _check_files(corpus: CorpusRecipe, key: Key, tree: SettingsTree) -> None:
    if not corpus.target:
        guess = nearest(key[-1], [name for name in tree.values["corpora"] if name != key[-1]])
        raise tree.error((*key, "target"), f"is missing; {guess if guess.endswith('?') else 'name its file'}")
    if corpus.source and len(corpus.source) != len(corpus.target):
        raise tree.error((*key, "target"), f"must list as many files as source does, {len(corpus.source)}")
    for path in (*corpus.source, *corpus.target, corpus.alignments):
        if path and str(path) != "-":
            os.stat(path)
    for name in ("alignments", "filter", "weight"):
        if getattr(corpus, name) != getattr(CorpusRecipe, name) and not corpus.gives_phrases:
            raise tree.error((*key, name), "is for a corpus that gives phrases; remove it")


def _check_choice(recipe: Recipe, name: str, tree: SettingsTree) -> None:
    corpus, key = recipe.corpora[name], ("corpora", name)
    if corpus.filter and corpus.filter.keep and corpus.filter.max_cost is not None:
        raise tree.error((*key, "filter"), "takes keep or max_cost, not both")
    if corpus.select:
        like = recipe.in_domain(corpus.select)
        _check_names(recipe, [like], (*key, "select", "like"), tree)
        if like == name:
            raise tree.error((*key, "select", "like"), "must name another corpus; by default it is the first")


def _check_systems(recipe: Recipe, tree: SettingsTree) -> None:
    _check_names(recipe, [name for names in recipe.combinations for name in names], "combinations", tree)
    if any(isinstance(names, str) for names in tree.values.get("combinations") or ()):
        raise tree.error("combinations", 'must be a list of lists, such as [["a"], ["a", "b"]]')
    key = "combinations" if recipe.combinations else "corpora"
    for names in recipe.systems:
        corpora = [recipe.corpora[name] for name in names]
        linked = {bool(corpus.alignments) for corpus in corpora if corpus.gives_phrases}
        if not linked or not any(corpus.lm for corpus in corpora):
            lack = "LM text" if linked else "phrases"
            raise tree.error(
                key, f"would make a system without {lack}, from {' + '.join(names) or 'nothing'}"
            )
        if len(linked) > 1:
            raise tree.error("corpora", "must all have alignments if one that gives phrases has")


def _check_second_pass(recipe: Recipe, tree: SettingsTree) -> None:
    second = recipe.second_pass
    _check_names(recipe, second.corpora, "second_pass.corpora", tree)
    for over, view in second.views.items():
        _check_names(recipe, view.corpora, f"second_pass.{over}.corpora", tree)


def _check_restorer(recipe: Recipe, names: Sequence[str], tree: SettingsTree) -> None:
    _check_names(recipe, names, "restorer.corpora", tree)
    text = recipe.text
    if text.tokenized or text.pretagged or text.unit == "char" or text.spoken == "recognizer":
        raise tree.error("restorer", "is for a system that takes raw words with case and punctuation")
    for name in names:
        if not recipe.corpora[name].source:
            raise tree.error("restorer.corpora", f"lists {name}, which has no source text to learn from")


def _check_names(recipe: Recipe, names: Sequence[str], key: Key | str, tree: SettingsTree) -> None:
    for name in names:
        if name not in recipe.corpora:
            raise tree.error(
                key, f"names {name!r}, which is no corpus; {nearest(name, list(recipe.corpora))}"
            )
