"""The imports that `phrasebeam-moses` keeps."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from moses_files import ARPA, INI, PHRASES, contents, options_of, write_moses

from phrasebeam.errors import InputError
from phrasebeam.formats.moses_ini import read_moses_ini
from phrasebeam.model.moses import build_model, checked_model, read_moses
from phrasebeam.moses import cache


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PHRASEBEAM_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("PHRASEBEAM_CACHE_GB", raising=False)
    return tmp_path / "cache" / "moses"


@pytest.fixture
def ini(tmp_path):
    return write_moses(tmp_path / "model")


@pytest.fixture
def imports(monkeypatch):
    """Grows by one at each import."""
    made = []
    monkeypatch.setattr(cache, "build_model", lambda moses: made.append(moses) or build_model(moses))
    return made


def load(ini):
    return cache.cached_model(checked_model(read_moses_ini(ini)))


def entries(folder):
    return {path for path in folder.iterdir() if path.is_dir()}


def test_other_weights_limits_and_names_need_no_import(ini, imports, tmp_path):
    assert contents(load(ini)) == contents(read_moses(ini))
    changed = (
        INI.replace("path=", f"path={ini.parent}/").replace("0.25 0.125", "0.5 -1").replace("TM", "Table")
    )
    other = tmp_path / "run2.moses.ini"
    other.write_text(changed.replace("table-limit=7", "table-limit=1").replace("\n4\n", "\n2\n"))
    assert contents(load(other)) == contents(read_moses(other)) != contents(read_moses(ini))
    assert len(imports) == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("phrase-table", PHRASES.replace("home", "hose")),
        ("lm.arpa", ARPA.replace("-1.5", "-1.6")),
        ("moses.ini", INI + "[max-phrase-length]\n1\n"),
        ("moses.ini", INI.replace("KENLM factor=0 order=2", "SRILM name=KENLM0 order=1")),
    ],
    ids=["table", "lm", "phrase length", "order"],
)
def test_a_change_is_seen_even_with_the_old_size_and_date(ini, name, text):
    before, file = contents(load(ini)), ini.with_name(name)
    status = file.stat()
    file.write_text(text)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert contents(load(ini)) == contents(read_moses(ini)) != before


def test_a_table_that_changes_during_the_import_is_not_kept(ini, folder, monkeypatch):
    def build_and_change(moses):
        model = build_model(moses)
        ini.with_name("phrase-table").write_text(PHRASES.replace("home", "hose"))
        return model

    monkeypatch.setattr(cache, "build_model", build_and_change)
    with pytest.raises(InputError, match="changed while it was read"):
        load(ini)
    assert not entries(folder)


def test_first_uses_at_once_import_once(ini, imports):
    with ThreadPoolExecutor(4) as pool:
        models = list(pool.map(load, [ini] * 4))
    assert len(imports) == 1
    assert [contents(model) for model in models] == [contents(read_moses(ini))] * 4


def test_a_damaged_entry_is_made_again(ini, folder):
    load(ini)
    (file,) = folder.glob("*/phrases.safetensors")
    os.truncate(file, 100)
    assert contents(load(ini)) == contents(read_moses(ini))


def test_an_import_replaces_older_and_killed_ones_and_nothing_else(ini, folder):
    running = load(ini)
    (old,) = entries(folder)
    for name in (f".{'0' * 16}-{'1' * 16}.0123abcd-0.tmp", "notes"):
        (folder / name).mkdir()
    ini.with_name("phrase-table").write_text(PHRASES.replace("home", "hose"))
    load(ini)
    (new,) = entries(folder) - {folder / "notes"}
    assert new != old and (folder / "notes").exists()
    assert options_of(running)["maison"][1][0] == "home"


def test_the_longest_unused_go_when_it_is_full(tmp_path, folder, imports, monkeypatch):
    first, second, third = (write_moses(tmp_path / name) for name in "abc")
    load(first)
    size = sum(file.stat().st_size for file in folder.glob("*/*"))
    monkeypatch.setenv("PHRASEBEAM_CACHE_GB", str(2.5 * size / 1e9))
    for ini in (second, first, third, first, third):
        load(ini)
    assert len(imports) == 3 and len(entries(folder)) == 2
    monkeypatch.setenv("PHRASEBEAM_CACHE_GB", "0")
    load(third)
    assert len(imports) == 3 and len(entries(folder)) == 1
    monkeypatch.setenv("PHRASEBEAM_CACHE_GB", "lots")
    with pytest.raises(InputError, match="PHRASEBEAM_CACHE_GB must be a number"):
        load(third)


def test_a_cache_that_cannot_be_written_only_costs_time(ini, folder, caplog):
    folder.parent.write_text("a file")
    assert contents(load(ini)) == contents(read_moses(ini))
    assert "set PHRASEBEAM_CACHE" in caplog.text
