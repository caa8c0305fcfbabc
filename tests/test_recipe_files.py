"""Reading and checking recipes. Nothing is trained here."""

import pytest
from conftest import ROOT
from hypothesis import given
from hypothesis import strategies as st

from phrasebeam import InputError, train
from phrasebeam.training.recipe import Recipe
from phrasebeam.training.recipe_layers import load_recipe, parse_settings
from phrasebeam.training.settings_tree import all_keys

MODELS = ROOT / "models"
RECIPE = """\
source_lang = "es"  # order
target_lang = "en"
dev = [
    "demo/dev.{source}",
    "demo/dev.{target}",
]

[corpora.talk]
source = "demo/train.{source}"
target = "demo/train.{target}"

[corpora.more]
target = "demo/test.{target}"

[lm]
order = 3

[variants.back]
source_lang = "en"
target_lang = "es"
corpora.more = false

[variants.deep]
lm.order = 6
second_pass.cslm = true
"""


@pytest.fixture
def load(tmp_path):
    def run(text=RECIPE, **options):
        (tmp_path / "r.toml").write_bytes(text.encode())
        return load_recipe(tmp_path / "r.toml", **{"data": MODELS} | options)[0]

    return run


def test_each_layer_overrides_those_before_it(load):
    assert load().lm.order == 3
    assert load(variants=["deep"]).lm.order == 6
    assert load(variants=["deep"], settings={"lm.order": 7}).lm.order == 7
    assert load(variants=["deep"], settings={"lm.order": 7}, options={"lm.order": 8}).lm.order == 8
    both = load(variants=["deep", "back"], settings={"second_pass.cslm.hidden": 9})
    assert (both.second_pass.cslm.hidden, list(both.corpora)) == (9, ["talk"])
    assert both.corpora["talk"].source == (MODELS / "demo/train.en",)
    assert load(variants=["deep"], settings={"second_pass.cslm": False}).second_pass.cslm is None


def test_characters_have_defaults_of_their_own_which_a_recipe_overrides(load):
    recipe = load(settings={"text.unit": "char"})
    assert (recipe.lm.order, recipe.features.distortion_limit, recipe.tuning.metric) == (3, 0, "cer")


def test_names_start_from_the_recipes_folder_unless_the_data_is_elsewhere(load, tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub/demo").symlink_to(MODELS / "demo")
    (tmp_path / "demo").symlink_to(MODELS / "demo")
    assert load(data=None).dev[0] == tmp_path / "demo/dev.es"
    assert load(f'data = "sub"\n{RECIPE}', data=None).dev[0] == tmp_path / "sub/demo/dev.es"
    assert load(f'data = "sub"\n{RECIPE}').dev[0] == MODELS / "demo/dev.es"


def test_a_recipe_from_windows(load):
    windows = "\ufeff" + RECIPE.replace("/", "\\").replace('"', "'").replace("\n", "\r\n")
    assert load(windows) == load()


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("order = 3", "ordr = 3", 16, r"lm.ordr is not known; did you mean order\?"),
        ("order = 3", "seed = 3", 16, "did you mean seed.*above all"),
        ("order = 3", "metric = 'ter'", 16, "did you mean tuning.metric"),
        ("[lm]", "lm-order = 2\n[lm]", 15, "did you mean lm.order"),
        ("[lm]", "[LM]", 15, "did you mean lm"),
        ("[corpora.more]", "[corpus.more]", 12, "did you mean corpora"),
        ('"es"  #', '"es."  #', 1, "language's code"),
        ("\n", "\r", 1, "CR alone"),
        ("[lm]", "```\n[lm]", 15, "Markdown"),
        ("dev = [", "deb = [", 3, "did you mean dev"),
        ("lm.order = 6", "lm.orde = 6", 24, "variants.deep.lm.orde is not known"),
        ("corpora.more =", "corpora.mor =", 21, "did you mean more"),
        ("order = 3", "order = 0", 16, "from 1 to 100, not 0"),
        ("order = 3", 'order = "3"', 16, "a whole number"),
        ("order = 3", "order = true", 16, "a whole number, not true"),
        ("order = 3", "mix = False", 16, "lower case"),
        ("cslm = true", "cslm.hidden = 0", 25, "hidden size"),
        ("demo/test.{target}", "demo/tests.{target}", 13, "no file; did you mean test.en"),
        ("demo/test.{target}", "demo\\test.en", 13, "single quotes"),
        ("demo/test.{target}", "demo\\dev.en", 13, "single quotes"),
        ('"demo/test.{target}"', "“demo/test.en”", 13, "straight quotes"),
        ('"demo/test.{target}"', "demo/test.en", 13, "text in quotes"),
        ('target = "demo/test.{target}"', "", 12, "target is missing"),
        ("[lm]", "filter = true\n[lm]", 15, "gives phrases"),
        ("[lm]", "select.keep = 20\n[lm]", 15, "to 1, not 20"),
        ("[lm]", "select.like = 'tak'\n[lm]", 15, "did you mean talk"),
        ("[corpora.more]", "select = true\n[corpora.more]", 12, "another corpus"),
        ("dev = [", "combinations = [['talk'], ['more']]\ndev = [", 3, "without phrases, from more"),
        ("dev = [", "combinations = ['talk', 'more']\ndev = [", 3, "list of lists"),
        ("[lm]", "[tuning]\nmetric = 'blue'\n[lm]", 16, "choose from bleu"),
        ("[lm]", "[text]\nspoken_side = 'both'\n[lm]", 15, "text.spoken_side needs text.spoken"),
        ("[lm]", "[text]\nenriched = 'source'\n[lm]", 15, "text.taggers.es"),
        ("[lm]", "[text]\ntokenized = true\n[restorer]\n[lm]", 17, "raw words"),
    ],
)
def test_a_mistake_is_named_with_its_line_before_any_work(tmp_path, old, new, line, message):
    (tmp_path / "r.toml").write_text(RECIPE.replace(old, new))
    with pytest.raises(InputError, match=message) as raised:
        train(tmp_path / "model", recipe=tmp_path / "r.toml", data=MODELS)
    assert (str(raised.value.path), raised.value.line) == (str(tmp_path / "r.toml"), line)
    assert [path.name for path in tmp_path.iterdir()] == ["r.toml"]


def test_mistakes_outside_the_file(load):
    with pytest.raises(InputError, match="did you mean back"):
        load(variants=["bak"])
    with pytest.raises(InputError, match=r"^--set lm.oder is not known"):
        load(settings={"lm.oder": 3})
    with pytest.raises(InputError, match="did you mean talk"):
        load(settings={"corpora.tak.weight": 2})
    with pytest.raises(InputError, match=r"^--lm-order must be"):
        load(options={"lm.order": 0})
    with pytest.raises(InputError, match="did you mean talks"):
        load_recipe("talk")
    with pytest.raises(InputError, match="--data"):
        load_recipe("talks")


@pytest.mark.parametrize("value", ["9" * 5000, "[" * 5000], ids=["digits", "brackets"])
def test_endless_values_are_refused_clearly(load, value):
    with pytest.raises(InputError, match="not valid TOML"):
        load(f"seed = {value}\n")
    with pytest.raises(InputError, match="--set seed must be a whole number"):
        load(settings=parse_settings([f"seed={value}"]))


def test_settings_as_they_are_typed():
    typed = ["a.b=5", "c = 0.5", "d=false", "e=ted/train.en", "f=[ted, news]", 'g="1"', "h=[[a], [a, b]]"]
    values = [5, 0.5, False, "ted/train.en", ["ted", "news"], "1", [["a"], ["a", "b"]]]
    assert list(parse_settings(typed).values()) == values
    with pytest.raises(InputError, match="KEY=VALUE"):
        parse_settings(["lm.order"])


VALUES = st.recursive(
    st.booleans() | st.integers(-1, 200) | st.floats() | st.sampled_from(["", "en", "talk", "demo/dev.en"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["keep", "talk"]), inner),
    max_leaves=3,
)
KEYS = [".".join(key).replace("NAME", "talk") for key in all_keys(Recipe)]


def test_any_value_for_any_key_is_taken_or_refused_clearly(load):
    @given(st.sampled_from(KEYS), VALUES)
    def check(key, value):
        try:
            assert isinstance(load(settings={key: value}), Recipe)
        except InputError as error:
            assert error.message

    check()


def test_the_manual_names_every_key():
    page = (ROOT / "docs/recipes.md").read_text()
    assert {key[-1] for key in all_keys(Recipe) if key[-1] not in page} == set()


def test_shipped_recipes_are_listed_and_printed(cli):
    assert [line.split()[0] for line in cli("recipes").stdout.decode().splitlines()] == [
        "parliament",
        "spelling",
        "talks",
    ]
    assert cli("recipes", "talks").stdout == (MODELS / "talks.toml").read_bytes()
