import gzip
import logging

import pytest
from moses_files import ARPA, INI, PHRASES, contents, logs, options_of, write_moses

from phrasebeam.errors import InputError
from phrasebeam.model.features import Kind
from phrasebeam.model.folder import load_model
from phrasebeam.model.model import MAX_DISTORTION
from phrasebeam.model.moses import import_moses, read_moses
from phrasebeam.model.ngram import UNKNOWN

TABLE_ONLY = "[feature]\nPhraseDictionaryMemory path=phrase-table\n[weight]\nPhraseDictionaryMemory0= 1 1\n"
LANGUAGES = {"source_lang": "fr", "target_lang": "en"}


@pytest.fixture
def read(tmp_path):
    return lambda ini=INI, **files: read_moses(write_moses(tmp_path / "moses", ini, **files))


def test_features_weights_and_settings(read):
    model = read()
    assert model.features == (
        ("WordPenalty0", Kind.WORD_PENALTY, 1),
        ("TM", Kind.PHRASE_TABLE, 2),
        ("LexicalReordering0", Kind.REORDERING, 6),
        ("Distortion0", Kind.DISTORTION, 1),
        ("KENLM0", Kind.LM, 1),
    )
    assert model.weights.tolist() == [-1, 0.25, 0.125, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.3, 0.75]
    assert (model.unknown_weight, model.table_limit, model.distortion_limit) == (0.5, 7, 4)
    assert not model.early_distortion
    assert options_of(model)["maison"][1][:2] == ("home", logs(0.25, 2.5e-07))


@pytest.mark.parametrize("name", ["small", "irstlm", "tiny-lattice"])
def test_names_and_weights_give_the_scores_in_moses_lists(shared, name):
    model = read_moses(shared / "moses" / name / "moses.ini")
    _, _, listed, total = (shared / "moses" / name / "expected.nbest").read_text().split("\n")[0].split("|||")
    assert [item[:-1] for item in listed.split() if "=" in item] == [
        feature.name for feature in model.features
    ]
    score = model.weights @ [float(item) for item in listed.split() if "=" not in item]
    copied_words = (score - float(total)) / (100 * model.unknown_weight)
    assert copied_words == pytest.approx(round(copied_words), abs=1e-4)
    assert model.early_distortion == (name == "irstlm")


def test_a_phrase_table_is_enough(read, caplog):
    model = read(TABLE_ONLY)
    assert (model.lms, model.lm_words.shape[0], model.table.reordering.shape) == ((), 0, (4, 0))
    assert (model.unknown_weight, model.table_limit, model.distortion_limit) == (1, 20, MAX_DISTORTION)
    assert "no distortion limit" in caplog.text


@pytest.mark.parametrize(("given", "limit"), [(0, 0), (63, 63), (64, 63), (-1, 63)])
def test_distortion_limit(read, caplog, given, limit):
    assert read(INI.replace("limit]\n4", f"limit]\n{given}")).distortion_limit == limit
    assert ("the model's is 63" in caplog.text) == (given != limit)


def test_several_lms_and_their_orders(read):
    more = "KENLM name=X order=1 path=lm.arpa\nSRILM order=1 path=lm.arpa\nKENLM path=lm.arpa\n[weight]"
    model = read(INI.replace("[weight]", more) + "KENLM1= 3\nSRILM0= 2\nX= 1\n")
    assert [feature.name for feature in model.features[-4:]] == ["KENLM0", "X", "SRILM0", "KENLM1"]
    assert model.weights[-4:].tolist() == [0.75, 1, 2, 3]
    assert [lm.order for lm in model.lms] == [2, 2, 1, 2]


def test_one_vocabulary_in_which_markers_are_ordinary_words(read):
    model = read(phrases=PHRASES + "<s> ||| </s> ||| 1 1\n")
    numbers = dict(zip(model.vocabulary.tolist(), model.lm_words[0], strict=True))
    known = {word: model.lms[0].words[number] for word, number in numbers.items() if number != UNKNOWN}
    assert known == {word: word for word in ("house", "blue", "sky")}
    assert model.vocabulary[0] == "" and {"<s>", "</s>", "maison", "home"} < set(numbers)


def test_source_phrases_beyond_max_phrase_length_are_left_out(read):
    assert list(options_of(read(INI + "[max-phrase-length]\n1\n"))) == ["maison"]
    assert read(phrases=PHRASES + "a " * 21 + "||| b ||| 1 1\n").table.longest == 2


@pytest.mark.parametrize(
    "ini",
    [
        "\ufeff# A comment\r\n" + INI.replace("\n", "  # more\r\n"),
        INI.replace(" ", "\t").replace("=", " = "),
        INI.replace("path=", "path=/home/someone/work/model/"),
        INI.replace("path=", "path=C:\\work\\"),
        INI.replace("path=", "path=moses/"),
        INI.replace("lm.arpa", "lm.arpa.gz"),
        INI.replace("0 T 0", "T 0").replace("wbe-msd-bidirectional-fe-allff", "msd-bidirectional-fe"),
        INI.replace("order=2", "lazyken=1 load=lazy oov-feature=0 tuneable=false"),
        INI + "[stack]\n200\n[search-algorithm]\n1\n[cube-pruning-pop-limit]\n9\n[n-best-list]\nout\n100\n",
        INI + "[drop-unknown]\nfalse\n[early-distortion-cost]\n0\n[inputtype]\n0\n[v]\n0\n[threads]\nall\n",
    ],
    ids=["comments", "blanks", "foreign", "windows", "above", "gz", "synonyms", "loading", "effort", "off"],
)
def test_other_spellings_give_the_same_model(read, ini):
    assert contents(read(ini)) == contents(read())


def test_finds_compressed_files_in_subfolders(tmp_path):
    ini = write_moses(tmp_path, INI.replace("path=lm.arpa", "path=/far/away/lm/big.arpa"))
    (tmp_path / "lm").mkdir()
    (tmp_path / "lm/big.arpa.gz").write_bytes(gzip.compress(ARPA.replace("sky", "sea").encode()))
    assert "sea" in read_moses(ini).vocabulary.tolist()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("lm.arpa", "/far/big.arpa", "line 16: cannot find /far/big.arpa"),
        ("PhraseDictionaryMemory", "PhraseDictionaryCompact", "PhraseDictionaryCompact is a binarised"),
        ("PhraseDictionaryMemory", "ProbingPT", "ProbingPT is a binarised"),
        ("path=reordering-table", "property-index=0", "property-index=0: supply the text"),
        ("output-factor=0", "output-factor=0,1", "output-factor=0,1: factored"),
        ("KENLM factor=0", "KENLM factor=1", "factor=1: factored"),
        ("factors]\n0", "factors]\n0\n1", r"\[input-factors\] 0, 1: factored"),
        ("0 T 0", "0 T 0\n0 T 1", "only one step in each decoding path"),
        ("Distortion\n", "PhraseDictionaryMemory path=x\n", "PhraseDictionaryMemory0 has no weights"),
        ("Distortion\n", "OpSequenceModel path=x\n", "line 15: the feature OpSequenceModel"),
        ("Distortion\n", "Distortion name=TM\n", "two features are named TM"),
        ("Distortion\n", "Distortion sparse=1\n", "sparse=1: this is not supported"),
        ("wbe-msd", "hier-mslr", "type=hier-mslr"),
        ("type=wbe-msd-bidirectional-fe-allff", "", "needs a type"),
        ("order=2", "oov-feature=1", "oov-feature=1"),
        ("path=lm.arpa", "", "KENLM0 needs path="),
        ("path=lm.arpa", "path=my lm.arpa", "'lm.arpa': write each argument"),
        ("table-limit=7", "table-limit=-1", "table-limit=-1: expected a whole number"),
        ("[weight]", "KENLM path=/b/lm.arpa\n[weight]\nKENLM1= 1", "KENLM0 and KENLM1 would both be"),
        ("[mapping]", "[ttable-file]", "old style"),
        ("[mapping]", "[drop-unknown]\n[mapping]", r"line 4: \[drop-unknown\] is not supported"),
        ("[mapping]", "[minimum-bayes-risk]\n1\n[mapping]", "minimum-bayes-risk"),
        ("[mapping]", "[search-algorithm]\n3\n[mapping]", "syntax-based"),
        ("[mapping]", "[weight-file]\nw\n[mapping]", r"\[weight-file\] is not supported"),
        ("[mapping]", "[early-distortion-cost]\nmaybe\n[mapping]", "true or false"),
        ("[distortion-limit]", "[distorsion-limit]", "mend its spelling"),
        ("limit]\n4", "limit]\nsix", "one whole number"),
        ("[input-factors]", "a ||| b ||| 1", "line 1: not a moses.ini"),
        ("KENLM0= 0.75", "", "KENLM0 has no weights"),
        ("KENLM0= 0.75", "KENLM0= 0,75", "line 24: expected a name and its weights"),
        ("KENLM0= 0.75", "KENLM0= nan", "line 24: expected a name and its weights"),
        ("KENLM0= 0.75", "KENLM0= 1e30", "line 24: .*within"),
        ("KENLM0= 0.75", "KENLM0= 1 1", "KENLM0 has 1 score.* but 2 weight"),
        ("KENLM0= 0.75", "KENLM0= 1\nKENLM0= 2", "weights twice"),
        ("KENLM0= 0.75", "KENLM0= 1\nTM_dom_news= 2", "TM_dom_news names no feature"),
        ("0.25 0.125", "0.25", "TM has 2 score.* but 1 weight"),
        (INI, "", "no phrase table"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_honoured_is_refused_by_name(read, old, new, message):
    with pytest.raises(InputError, match=f"moses.ini.*{message}"):
        read(INI.replace(old, new))


@pytest.mark.parametrize("suffix", [".minlexr", ".binlexr.idx"])
def test_a_table_that_exists_only_binarised_is_named(tmp_path, suffix):
    ini = write_moses(tmp_path)
    (tmp_path / "reordering-table").rename(tmp_path / f"reordering-table{suffix}")
    with pytest.raises(InputError, match="reordering-table is binarised"):
        read_moses(ini)


def test_a_binary_lm_is_named(read):
    with pytest.raises(InputError, match=r"lm\.arpa: this LM is a KenLM binary"):
        read(arpa="mmap lm \n\0")


@pytest.mark.parametrize(
    ("phrases", "truecase", "escape", "lowercase"),
    [
        ("l&apos; été ||| Summer", False, True, True),
        ("l' Été ||| \" summer &amp;", False, False, False),
        ("à Paris ||| to paris", False, True, False),
        ("été ||| summer", True, True, False),
        ("夏天 ||| summer", False, True, False),
    ],
)
def test_text_settings_follow_the_table(tmp_path, phrases, truecase, escape, lowercase):
    ini = write_moses(tmp_path, TABLE_ONLY, phrases=f"{phrases} ||| 1 1\n")
    (tmp_path / "truecase").write_bytes("été (2/2)\n".encode())
    import_moses(
        ini, tmp_path / "model", **LANGUAGES, truecase_model=tmp_path / "truecase" if truecase else None
    )
    text = load_model(tmp_path / "model").text
    assert (text.escape, text.lowercase) == (escape, lowercase)
    assert text.truecase == ("été (2/2)\n".encode() if truecase else None)


@pytest.mark.parametrize("options", [{"source_lang": "fr"}, {"target_lang": "en"}, {"truecase_model": "x"}])
def test_half_a_text_pipeline_is_refused(tmp_path, options):
    with pytest.raises(InputError, match="--source-lang and --target-lang"):
        import_moses(write_moses(tmp_path), tmp_path / "model", **options)


def test_an_existing_folder_is_refused_before_any_reading(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    ini = write_moses(tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(InputError, match="already exists"):
        import_moses(ini, tmp_path)
    assert not caplog.text
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_failed_import_leaves_nothing(tmp_path):
    with pytest.raises(InputError, match="cut short"):
        import_moses(write_moses(tmp_path / "moses", phrases=PHRASES[:-25]), tmp_path / "model")
    assert [path.name for path in tmp_path.iterdir()] == ["moses"]


def test_commands(cli, tmp_path):
    ini, model = write_moses(tmp_path / "moses"), tmp_path / "model"
    cli("import", ini, model, "--source-lang", "fr", "--target-lang", "en", "--no-normalize")
    shown = " ".join(cli("info", model).stdout.decode().split())
    for fact in (
        "fr to en",
        "pipeline tokenise, escape, lowercase",
        "4 pairs; 3 source",
        "6 + 3",
        "0.25 0.125",
    ):
        assert fact in shown
    cli("export", model, tmp_path / "export")
    cli("import", tmp_path / "export/moses.ini", tmp_path / "same")
    assert load_model(tmp_path / "same").text == load_model(model).text
    assert b"takes and gives tokens" in cli("import", ini, tmp_path / "again").stderr
    assert load_model(tmp_path / "again").text is None
