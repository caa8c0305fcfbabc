"""A damaged tensor file is refused, or else is safe for the kernels."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from damage import damage_tensors, damaged_text, rewrite_tensors, survive
from moses_files import options_of

from phrasebeam import Translator
from phrasebeam.errors import InputError
from phrasebeam.formats.tensors import TensorFile
from phrasebeam.model import checks
from phrasebeam.model.add_table import add_table
from phrasebeam.model.export import export_moses
from phrasebeam.model.folder import load_model, save_model
from phrasebeam.model.ngram import NO_KEY
from phrasebeam.model.tagger import LearntTagger
from phrasebeam.training.extras import with_added_lm, with_tagger

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

STORED = Path(__file__).parent / "stored"
FILES = [*sorted(STORED.glob("format-1-second-pass/*.safetensors")), STORED / "format-1/truecase.safetensors"]
SENTENCES = ["maison bleue l'été maison", "sky blue house ciel", ""]


def fresh_copy(original, tmp_path):
    shutil.rmtree(tmp_path / "model", ignore_errors=True)
    return shutil.copytree(original.parent, tmp_path / "model") / original.name


def use(path):
    """Plain Python follows every index first, since it sees what a kernel without bounds checks misses."""
    model = load_model(path.parent)
    options_of(model)
    for lm in model.backoff_lms.values():
        follow_automaton(lm)
    lists = Translator(model, device="cpu").nbest(SENTENCES, 5)
    assert len(lists) == len(SENTENCES) and np.isfinite(lists.scores).all()
    assert len(Translator(model, device="cpu", input_format="cn").translate(["maison 1 sky 1\nbleue 1"])) == 1
    export_moses(model, path.parent / "exported")


def follow_automaton(lm):
    buckets, unigrams, backoffs = (array.tolist() for array in lm.automaton)
    arcs = [bucket[4 + slot] for bucket in buckets for slot in range(4) if bucket[slot] != NO_KEY]
    for entry in unigrams + arcs:
        for _ in backoffs:
            entry = backoffs[entry & 0xFFFFFFFF]
        assert entry & 0xFFFFFFFF == 0


@pytest.fixture(scope="module")
def two_tables(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables") / "model"
    add_table(STORED / "format-1", STORED / "format-1", folder)
    return folder / "phrases.safetensors"


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    folder, model = tmp_path_factory.mktemp("tagger") / "model", load_model(STORED / "format-1")
    learnt = LearntTagger(["blue", "house", "sky"], np.linspace(-1, 1, 50, dtype=np.float32))
    save_model(with_tagger(with_added_lm(model, model.lms[0], "tags"), learnt), folder)
    return next(path for path in folder.glob("second-*") if "tags" in TensorFile(path).tensors)


@pytest.mark.parametrize("original", [*FILES, "two_tables", "tagger"], ids=lambda path: Path(path).stem)
def test_damage_behind_a_right_checksum(tmp_path, request, original):
    original = request.getfixturevalue(original) if isinstance(original, str) else original

    def damage(chance):
        return rewrite_tensors(
            fresh_copy(original, tmp_path), lambda tensors: damage_tensors(tensors, chance)
        )

    assert survive(60, damage, use) > 0


@pytest.mark.parametrize("original", FILES, ids=lambda path: path.stem)
def test_damaged_headers(tmp_path, original):
    whole, path = original.read_bytes(), fresh_copy(original, tmp_path)
    end = 8 + int.from_bytes(whole[:8], "little")

    def damage(chance):
        header = damaged_text(whole[8:end], chance)
        header += b" " * (-len(header) % chance.choice([1, 8, 8]))
        fresh_copy(original, tmp_path).write_bytes(len(header).to_bytes(8, "little") + header + whole[end:])
        return path

    assert survive(60, damage, use) > 0


@pytest.mark.parametrize("original", FILES, ids=lambda path: path.stem)
def test_any_flipped_bit_in_the_data_is_noticed(tmp_path, original):
    whole, path = original.read_bytes(), fresh_copy(original, tmp_path)
    for place in np.linspace(8 + int.from_bytes(whole[:8], "little"), len(whole) - 1, 20, dtype=int):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << place % 8]) + whole[place + 1 :])
        with pytest.raises(InputError, match=original.name):
            load_model(path.parent)


@pytest.mark.parametrize(
    ("file", "tensor", "place", "value"),
    [
        ("vocabulary", "words.slots", np.s_[:], 1),  # A search for a new word would never end.
        ("vocabulary", "words.values", 0, ord("\n")),
        ("vocabulary", "lm_words", (0, 1), 6),
        ("phrases", "targets.values", 0, -1),
        ("phrases", "scores", (0, 0), np.nan),
        ("phrases", "reordering", (0, 0), 1e5),
        ("phrases", "longest", 0, 1 << 40),
        ("phrases", "alignments.values", (0, 1), 2),
        ("lm0", "buckets", np.s_[:], [1 << 32, 2 << 32, 3 << 32, 1 << 32 | 1, 0, 0, 0, 0]),  # no room
        ("lm0", "buckets", 0, [1 << 32, 2 << 32, 2 << 32, NO_KEY, 0, 0, 0, 0]),  # a key twice
        ("lm0", "backoffs", 1, 1),  # a state that backs off to itself
        ("lm0", "unigrams", 0, 0x7F800000 << 32),  # infinity
    ],
)
def test_faults_that_chance_seldom_makes(tmp_path, file, tensor, place, value):
    path = fresh_copy(STORED / "format-1" / f"{file}.safetensors", tmp_path)
    rewrite_tensors(path, lambda tensors: tensors[tensor].__setitem__(place, value))
    with pytest.raises(InputError, match=f"{file}.safetensors: the tensor {tensor}"):
        load_model(path.parent)


def test_a_large_file_is_read_through_once_until_it_is_written_to(tmp_path, monkeypatch):
    path, read = fresh_copy(STORED / "format-1/phrases.safetensors", tmp_path), []
    verify = TensorFile.verify_checksum
    monkeypatch.setattr(TensorFile, "verify_checksum", lambda file: read.append(file.path) or verify(file))
    monkeypatch.setattr(checks, "REMEMBERED_BYTES", 0)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    load_model(path.parent)
    load_model(path.parent)
    assert read.count(path) == 1

    before, damaged = path.stat(), path.read_bytes()[:-1] + b"\x7f"
    while path.stat().st_ctime_ns == before.st_ctime_ns:  # The file system's clock may be coarse.
        path.write_bytes(damaged)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(InputError, match="checksum"):
        load_model(path.parent)

    monkeypatch.setenv("XDG_CACHE_HOME", str(path))  # No note can be kept there.
    assert len(load_model(STORED / "format-1").lms) == 1
