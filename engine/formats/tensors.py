"""Safetensors files, written without a copy and mapped instead of read. The library does neither."""

import json
import mmap
import os
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from ..errors import InputError

ALIGNMENT = 64
_DTYPES: dict[str, np.dtype] = {
    "I64": np.dtype("<i8"),
    "I32": np.dtype("<i4"),
    "F32": np.dtype("<f4"),
    "U8": np.dtype("u1"),
}
_CODES = {dtype: code for code, dtype in _DTYPES.items()}
_SIZE_BYTES = 8
_MAX_HEADER = 1 << 20
_RUN_BYTES = 1 << 18
_RESIDENT_RUNS = 16


def write_tensors(tensors: dict[str, np.ndarray], path: Path) -> str:
    """Returns the checksum that labels the file. The first int64 tensor starts on a cache line."""
    # The format allows no gaps, so wide types go first to keep every tensor aligned.
    names = sorted(tensors, key=lambda name: -tensors[name].itemsize)
    arrays = [np.ascontiguousarray(tensors[name]) for name in names]
    header: dict[str, dict] = {}
    used, checksum = 0, 0
    for name, array in zip(names, arrays, strict=True):
        span = [used, used + array.nbytes]
        header[name] = {"dtype": _CODES[array.dtype], "shape": array.shape, "data_offsets": span}
        used, checksum = span[1], zlib.crc32(array.data, checksum)
    label = f"{checksum:08x}"
    text = json.dumps({"__metadata__": {"checksum": label}, **header}).encode()
    text += b" " * (-(_SIZE_BYTES + len(text)) % ALIGNMENT)
    with open(path, "wb") as file:
        file.write(len(text).to_bytes(_SIZE_BYTES, "little") + text)
        for array in arrays:
            file.write(array.data)
        file.flush()
        os.fsync(file.fileno())
    return label


class TensorFile:
    """A mapped file. Its arrays are copy-on-write, so Numba treats them like any others."""

    def __init__(self, path: Path):
        self.path = path
        try:
            with open(path, "rb") as file:
                self.status = os.fstat(file.fileno())
                self._map = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY)
            with suppress(AttributeError, OSError):  # Only Linux has huge pages, and not always.
                self._map.madvise(mmap.MADV_HUGEPAGE)
            start = _SIZE_BYTES + min(int.from_bytes(self._map[:_SIZE_BYTES], "little"), _MAX_HEADER)
            header = json.loads(self._map[_SIZE_BYTES:start])
            self.checksum: str = header.pop("__metadata__")["checksum"]
            self._data = np.frombuffer(self._map, np.uint8, offset=start)
            self.tensors = _views(self._data, header)
        except FileNotFoundError:
            raise self.error("the file is missing") from None
        except (ValueError, TypeError, LookupError, AttributeError, RecursionError):
            raise self.error("the file is cut short or damaged") from None

    def error(self, cause: str) -> InputError:
        return InputError(f"{cause}; copy the whole model folder again", self.path)

    def get(self, name: str, dtype: type, *shape: int | None) -> np.ndarray:
        """The tensor, which must have this dtype and shape; None stands for any size."""
        if name not in self.tensors:
            raise self.error(f"the tensor {name} is missing")
        tensor = self.tensors[name]
        sizes_fit = all(wanted in (None, size) for wanted, size in zip(shape, tensor.shape, strict=False))
        self.require(tensor.dtype == dtype and tensor.ndim == len(shape) and sizes_fit, name)
        return tensor

    def require(self, fits: bool | np.bool_, name: str) -> None:
        if not fits:
            tensor = self.tensors[name]
            raise self.error(
                f"the tensor {name}, {tensor.dtype} {list(tensor.shape)}, does not fit the model"
            )

    def runs(self, array: np.ndarray) -> Iterator[slice]:
        """Cut the rows into runs that fit the cache. What has been read does not stay resident."""
        rows = max(_RUN_BYTES // max(array[:1].nbytes, 1), 1)
        for number, start in enumerate(range(0, len(array), rows), 1):
            yield slice(start, min(start + rows, len(array)))
            if hasattr(mmap, "MADV_DONTNEED") and (
                number % _RESIDENT_RUNS == 0 or start + rows >= len(array)
            ):
                self._map.madvise(mmap.MADV_DONTNEED)

    def verify_checksum(self) -> None:
        checksum = 0
        for run in self.runs(self._data):
            checksum = zlib.crc32(self._data[run].data, checksum)
        if f"{checksum:08x}" != self.checksum:
            raise self.error("the file is damaged: its data does not match its checksum")


def _views(data: np.ndarray, header: dict[str, dict]) -> dict[str, np.ndarray]:
    """The tensors must follow each other, aligned and without gaps, to the end of the data."""
    tensors, used = {}, 0
    for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
        start, end = entry["data_offsets"]
        tensor = tensors[name] = data[start:end].view(_DTYPES[entry["dtype"]]).reshape(entry["shape"])
        if start != used or list(tensor.shape) != entry["shape"] or not tensor.flags.aligned:
            raise ValueError(name)
        used += tensor.nbytes
    if used != len(data):
        raise ValueError(used)
    return tensors
