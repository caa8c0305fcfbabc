import bz2
import gzip
import lzma
import os
import random
import resource
import shutil
import stat
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from xopen import xopen

from phrasebeam import files
from phrasebeam.errors import InputError
from phrasebeam.files import (
    block_of,
    lines_of,
    new_folder,
    open_output,
    open_outputs,
    read_block,
    read_blocks,
)

SUFFIXES = [".gz", ".xz", ".bz2", ".zst"]
TEXT = "".join(f"ligne n° {number * number}\n" for number in range(20_000)).encode()


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("files") / "text"


@given(
    st.lists(st.text("aé \t\r\f\x85\u2028😀").map(lambda line: line + "."), min_size=1),
    st.sampled_from(["\n", "\r\n"]),
    st.booleans(),
    st.booleans(),
    st.integers(1, 40),
)
def test_saved_forms_read_as_the_clean_file(scratch, lines, newline, bom, final, size):
    scratch.write_bytes(("\ufeff" * bom + newline.join(lines) + newline * final).encode())
    blocks = list(read_blocks(scratch, size))
    assert all(block.endswith(b"\n") for block in blocks)
    assert lines_of(b"".join(blocks)) == lines


@pytest.mark.parametrize(("saved", "block"), [(b"", b""), (b"\xef\xbb\xbf", b""), (b"\n \n", b"\n \n")])
def test_empty_files_and_lines(scratch, saved, block):
    scratch.write_bytes(saved)
    assert read_block(scratch) == block


@pytest.mark.parametrize("suffix", ["", *SUFFIXES])
def test_compression_and_progress(tmp_path, suffix):
    path = tmp_path / f"text{suffix}"
    with open_output(path) as output:
        output.write(TEXT)
    if unpack := {".gz": gzip, ".xz": lzma, ".bz2": bz2}.get(suffix):
        assert unpack.decompress(path.read_bytes()) == TEXT
    shares = []
    assert b"".join(read_blocks(path.rename(tmp_path / "unnamed"), 50_000, shares.append)) == TEXT
    assert shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize("suffix", SUFFIXES)
@pytest.mark.parametrize("damage", [lambda data: data[:-20], lambda data: data[:4] + bytes(50) + data[54:]])
def test_damaged_compressed_file(tmp_path, suffix, damage):
    path = tmp_path / f"text{suffix}"
    with xopen(path, "wb", threads=0) as output:
        output.write(TEXT)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=f"text{suffix}: the compressed"):
        read_block(path)


@pytest.mark.parametrize(("encoding", "line"), [("latin-1", 3), ("utf-16", 1), ("utf-16-le", 1)])
def test_other_encodings_are_refused(scratch, encoding, line):
    scratch.write_bytes("un\ndeux\nété\n".encode(encoding))
    with pytest.raises(InputError, match=f"text, line {line}: not UTF-8.*iconv"):
        list(read_blocks(scratch, 4))


def test_line_limit(scratch):
    scratch.write_bytes(b"a\n" + b"b" * files.MAX_LINE_BYTES + b"\n" + b"c" * (files.MAX_LINE_BYTES + 1))
    with pytest.raises(InputError, match="line 3: the line is longer than 16 MiB"):
        read_block(scratch)


@pytest.mark.parametrize("connect", [os.pipe, lambda: os.openpty()[::-1]], ids=["pipe", "terminal"])
def test_typed_lines_arrive_at_once(connect):
    reader, writer = connect()
    blocks = read_blocks(f"/dev/fd/{reader}")
    for typed, block in [(b"a\n", b"a\n"), (b"b\nc", b"b\n"), (b"d\n", b"cd\n")]:
        os.write(writer, typed)
        assert next(blocks) == block
    blocks.close()
    os.close(reader)
    os.close(writer)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_full_pipe_gives_large_blocks(tmp_path, pack):
    os.mkfifo(fifo := tmp_path / "fifo")
    threading.Thread(target=fifo.write_bytes, args=[pack(TEXT * 10)]).start()
    blocks = list(read_blocks(fifo))
    assert b"".join(blocks) == TEXT * 10
    assert max(map(len, blocks)) > 1 << 17


def test_one_string_is_one_line():
    assert lines_of(block_of(["a\nb", "", "c\u2028d"])) == ["a b", "", "c\u2028d"]
    with pytest.raises(InputError, match=r"line 2: .*surrogate"):
        block_of(["a", "caf\udce9"])


def test_output_may_be_the_input_and_keeps_mode_and_links(tmp_path):
    path, link = tmp_path / "text", tmp_path / "link"
    path.write_bytes(TEXT)
    path.chmod(0o640)
    link.symlink_to(path)
    with open_output(link) as output:
        output.writelines(block.upper() for block in read_blocks(link, 1000))
    assert path.read_bytes() == TEXT.upper()
    assert link.is_symlink() and stat.S_IMODE(path.stat().st_mode) == 0o640


def test_new_output_has_the_usual_mode(tmp_path):
    (tmp_path / "usual").touch()
    with open_output(tmp_path / "new"):
        pass
    assert (tmp_path / "new").stat().st_mode == (tmp_path / "usual").stat().st_mode


def test_interruption_leaves_the_old_file(tmp_path):
    (path := tmp_path / "text").write_bytes(b"old\n")
    with pytest.raises(KeyboardInterrupt), open_output(path) as output:
        output.write(TEXT)
        raise KeyboardInterrupt
    assert path.read_bytes() == b"old\n" and os.listdir(tmp_path) == ["text"]


@pytest.mark.parametrize("name", ["text", "text.gz"])
def test_full_disk_leaves_the_old_file(tmp_path, name):
    (path := tmp_path / name).write_bytes(b"old\n")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError) as caught:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            with open_output(path) as output:
                output.write(TEXT)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.filename == str(path)
    assert path.read_bytes() == b"old\n" and os.listdir(tmp_path) == [name]


@pytest.mark.parametrize("full", range(2))
def test_a_disk_that_fills_at_the_close_replaces_none_of_several_files(tmp_path, full):
    paths = [tmp_path / "source.gz", tmp_path / "target.gz"]
    for path in paths:
        path.write_bytes(b"old\n")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError) as caught:
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
        try:
            with open_outputs(paths) as outputs:
                outputs[full].write(random.Random(0).randbytes(2000))  # It stays in the buffers.
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert caught.value.filename == str(paths[full])
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old\n"] * 2


@pytest.mark.parametrize("create", [open_output, new_folder])
def test_errors_name_the_users_path(tmp_path, create):
    with pytest.raises((FileNotFoundError, InputError)) as caught, create(tmp_path / "absent" / "out"):
        pass
    assert str(tmp_path / "absent" / "out") in str(caught.value)
    assert ".tmp" not in str(caught.value)


def test_pipes_are_written_directly(tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    reader = os.open(fifo, os.O_RDONLY | os.O_NONBLOCK)
    with open_output(fifo) as output:
        output.write(b"a\n")
    assert os.read(reader, 10) == b"a\n" and fifo.is_fifo()
    os.close(reader)


def test_redirected_standard_output_is_not_replaced(tmp_path):
    (log := tmp_path / "log").write_bytes(b"old\n")
    script = "from phrasebeam.files import *\nwith open_output('/dev/stdout') as out: out.write(b'new')"
    with log.open("ab") as appending:
        subprocess.run([sys.executable, "-c", script], stdout=appending, check=True)
    assert log.read_bytes() == b"old\nnew"


def test_new_folder_appears_whole_or_not_at_all(tmp_path):
    with pytest.raises(KeyboardInterrupt), new_folder(tmp_path / "model") as folder:
        (folder / "part").touch()
        raise KeyboardInterrupt
    assert os.listdir(tmp_path) == []
    (tmp_path / "model").mkdir()
    with new_folder(tmp_path / "model") as folder:
        (folder / "part").touch()
    assert os.listdir(tmp_path) == ["model"] and os.listdir(tmp_path / "model") == ["part"]
    with pytest.raises(InputError, match="already exists"), new_folder(tmp_path / "model"):
        pytest.fail("the work began")


def test_finished_folder_is_kept_when_its_name_was_taken(tmp_path):
    with pytest.raises(InputError, match="is kept as") as caught, new_folder(tmp_path / "model") as folder:
        (folder / "part").touch()
        (tmp_path / "model" / "other").mkdir(parents=True)
    shutil.rmtree(tmp_path / "model")
    with new_folder(tmp_path / "model"):
        pass
    assert os.listdir(caught.value.message.partition("kept as ")[2]) == ["part"]


def test_a_living_writer_of_the_same_file_is_left_alone(tmp_path):
    with open_output(tmp_path / "out") as slow:
        slow.write(b"slow\n")
        with open_output(tmp_path / "out") as quick:
            quick.write(b"quick\n")
        assert (tmp_path / "out").read_bytes() == b"quick\n"
    assert (tmp_path / "out").read_bytes() == b"slow\n" and os.listdir(tmp_path) == ["out"]
