"""Phrases, word alignments and unknown words, in Python and as JSON lines."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest
from test_markup import copying_model

from phrasebeam import InputError, Translator
from phrasebeam.files import lines_of, read_block
from phrasebeam.formats.phrase_table import phrase_lines
from phrasebeam.model.folder import save_model
from phrasebeam.model.moses import read_moses
from phrasebeam.model.phrases_list import list_pairs
from phrasebeam.text.settings import TextSettings


def table_rows(model):
    """Maps (source, target) to the links as text."""
    batches = list_pairs(model.table, np.arange(len(model.vocabulary)))
    lines = lines_of(b"".join(phrase_lines(pairs, model.vocabulary.strings) for pairs in batches))
    return {(source, target): links for source, target, _, links in (line.split(" ||| ") for line in lines)}


def check_against_the_table(entry, rows):
    links, unknown, sources, targets = [], [], [], []
    for start, end, first, last in entry.phrases:
        pair = " ".join(entry.source_tokens[start:end]), " ".join(entry.tokens[first:last])
        if pair not in rows:
            assert pair[0] == pair[1]
            unknown.append((start, pair[0]))
        own = (map(int, link.split("-")) for link in rows.get(pair, "0-0").split())
        links += [(start + source, first + target) for source, target in own]
        sources += range(start, end)
        targets += range(first, last)
    assert sorted(sources) == list(range(len(entry.source_tokens)))
    assert targets == list(range(len(entry.tokens)))
    assert (entry.alignment, entry.unknown) == (links, [word for _, word in sorted(unknown)])


def test_details_agree_with_the_table_for_text_and_lattices(moses_model, shared):
    model = moses_model("fisher")
    lattices, rows = lines_of(read_block(shared / "moses/fisher/input.plf"))[:60], table_rows(model)
    heard = Translator(model, device="cpu", input_format="plf").nbest(lattices, 5, details=True)
    sentences = [" ".join(["zzz", *entry.source_tokens, "yyy"]) for entry in heard.details[::5]]
    translator = Translator(model, device="cpu")
    lists = translator.nbest(sentences, 5, details=True)
    for entry in heard.details + lists.details:
        check_against_the_table(entry, rows)
        assert " ".join(entry.tokens) == entry.text
        assert entry.features["PhrasePenalty0"] == [len(entry.phrases)]
    assert any(entry.phrases != sorted(entry.phrases) for entry in heard.details)
    assert [entry.score for entry in lists.details] == pytest.approx(
        translator.nbest(sentences, 5).scores, abs=1e-4
    )
    assert [entry.text for entry in translator.details(sentences)] == translator.translate(sentences)


@pytest.mark.parametrize("options", [[], ["--tokenized"], ["--nbest", 3]])
def test_json_lines_hold_any_text(cli, tmp_path, options):
    save_model(copying_model(), tmp_path / "model")
    lines = ['R&D "a" \\ ||| b', "", "", "", '[""] "', "é\u2028\x85\x0c\x01 😀 </s> c"]
    result = cli(
        "translate", tmp_path / "model", "--format", "jsonl", *options, input="\n".join(lines).encode()
    )
    translator = Translator(tmp_path / "model", device="cpu", tokenized="--tokenized" in options)
    lists = translator.nbest(lines, 3 if "--nbest" in options else 1, details=True)
    expected = [{"id": index, **asdict(entry)} for index, own in enumerate(lists) for entry in own.details]
    assert list(map(json.loads, result.stdout.decode().splitlines())) == json.loads(json.dumps(expected))
    assert expected[0]["unknown"][0] == "R&D"
    assert lists[1].details[0].phrases == lists[1].details[0].tokens == []


def test_lists_have_details_only_on_request():
    translator = Translator(copying_model(), device="cpu")
    assert translator.details([]) == []
    with pytest.raises(InputError, match="details=True"):
        len(translator.nbest(["a"]).details)


def test_texts_that_a_restorer_makes_equal_are_listed_once(tmp_path):
    targets = {"yes": 0.9, "yes ,": 0.8, "yes !": 0.7, "no": 0.1}
    (tmp_path / "table").write_text(
        "".join(f"oui ||| {text} ||| {score}\n" for text, score in targets.items())
    )
    (tmp_path / "moses.ini").write_text(
        "[feature]\nPhraseDictionaryMemory name=T path=table\n[weight]\nT= 1\n"
    )
    save_model(copying_model(TextSettings("en", "en", restorer=True)), tmp_path / "restorer")
    model = replace(read_moses(tmp_path / "moses.ini"), text=TextSettings("fr", "en"))
    settings = {"device": "cpu", "restore_after": tmp_path / "restorer"}
    assert Translator(model, **settings).nbest(["oui"], 2).texts == ["Yes", "No"]
    # Lists of tokens are not checked for repeats, so no restorer may follow them.
    with pytest.raises(InputError, match="no --tokenized"):
        Translator(model, tokenized=True, **settings)
