"""Seeded damage to text and to tensor files. PHRASEBEAM_FUZZ multiplies the number of trials."""

import faulthandler
import os
import random
import re
import sys
from contextlib import suppress

import numpy as np
from safetensors.numpy import load_file

from phrasebeam.errors import InputError
from phrasebeam.formats.tensors import TensorFile, write_tensors

EFFORT = int(os.environ.get("PHRASEBEAM_FUZZ", "1"))
HANG_SECONDS = 600  # The first trial may have to compile the search.

_NUMBERS = "0 1 2 -1 7 64 256 0.5 -0 1e-400 1e30 -1e30 1e300 -1e308 1e999 nan inf -inf 32768 2147483648"
NUMBERS = [*_NUMBERS.encode().split(), b"9" * 19, b"9" * 5000, "²".encode(), "٣".encode()]
PIECES = [
    *(bytes([byte]) for byte in b"\0\xff\n\r\t\f ()[]{}<>'\"\\=,.-#|&;/"),
    *(
        text.encode()
        for text in ("", "|||", "\u2028", "\x85", "\xa0", "\ufeff", "é", "😀", "true", "[]", "{}")
    ),
    *(b"<s>", b"</s>", b"<unk>", b"*EPS*", b"!NULL", b"&#0;", b"&#xD800;", b"\\u0000", b"\\n", b"[" * 3000),
]
_PARTS = [re.compile(pattern, re.DOTALL) for pattern in (rb".", rb"\w+", rb"\S+", rb"[^\n]*\n")]
_NUMBER = re.compile(rb"-?\d[\d.]*")


def survive(trials, damage, use):
    """`use` must take the file that `damage` writes, or refuse it. Returns how many it took."""
    taken = 0
    for seed in range(trials * EFFORT):
        path = damage(random.Random(seed))
        faulthandler.dump_traceback_later(HANG_SECONDS, exit=True, file=sys.__stderr__)
        try:
            with suppress(InputError):
                use(path)
                taken += 1
        except Exception as error:
            error.add_note(f"seed {seed}, {path}: {path.read_bytes()[:2000]!r}")
            raise
        finally:
            faulthandler.cancel_dump_traceback_later()
    return taken


def damaged_text(text, chance):
    for _ in range(chance.choice([1, 1, 2, 3])):
        pattern = chance.choice([*_PARTS, _NUMBER, _NUMBER])
        if not (parts := list(pattern.finditer(text))):
            continue
        part, other = chance.choice(parts), chance.choice(parts)[0]
        odd = chance.choice(NUMBERS if pattern is _NUMBER else PIECES)
        new = chance.choice([b"", other, part[0] + other, odd, odd, odd, part[0] + odd])
        text = text[: part.start()] + new + (text[part.end() :] if chance.random() < 0.95 else b"")
    return text


def rewrite_tensors(path, change):
    """Call `change` on the tensors, and store them with checksums that fit, as a faulty program would."""
    tensors, old = load_file(path), TensorFile(path).checksum
    change(tensors)
    path.unlink()
    new = write_tensors(tensors, path)
    manifest = path.with_name("model.toml")
    manifest.write_text(manifest.read_text().replace(old, new))
    return path.rename(path.with_name(path.name.replace(old, new)))


def damage_tensors(tensors, chance):
    """Change a bit, a byte or a value; or copy a value, which mostly stays in range."""
    tensor = tensors[chance.choice(sorted(name for name in tensors if tensors[name].size))]
    for _ in range(chance.choice([1, 1, 2, 5])):
        values = tensor.reshape(-1).view(chance.choice([tensor.dtype, f"i{min(tensor.itemsize, 4)}"]))
        filled = np.flatnonzero(values != -1)  # Hash tables are mostly empty.
        place = (
            chance.choice(filled) if len(filled) and chance.random() < 0.7 else chance.randrange(len(values))
        )
        way, cell = chance.randrange(4), values[place : place + 1]
        if way == 0:
            cell.view(np.uint8)[chance.randrange(cell.itemsize)] ^= 1 << chance.randrange(8)
        elif way == 1:
            cell.view(np.uint8)[chance.randrange(cell.itemsize)] = chance.choice([0, 0x7F, 0x80, 0xFF])
        elif way == 2:
            cell[:] = np.array(chance.randrange(-2, 20)).astype(cell.dtype)
        else:
            cell[:] = values[chance.choice([place - 1, chance.randrange(len(values))])]
