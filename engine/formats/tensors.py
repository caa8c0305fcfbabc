"""Safetensors files, written without a copy and mapped instead of read. The library does neither."""

import json
import math
import os
import zlib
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
            data = np.asarray(np.memmap(path, np.uint8, "c"))
            size = int.from_bytes(data[:_SIZE_BYTES].tobytes(), "little")
            start = _SIZE_BYTES + min(size, _MAX_HEADER)
            header = json.loads(data[_SIZE_BYTES:start].tobytes())
            self.checksum: str = header.pop("__metadata__")["checksum"]
            self._tensors = {name: _view(data[start:], **entry) for name, entry in header.items()}
        except FileNotFoundError:
            raise self.error("the file is missing") from None
        except (ValueError, TypeError, KeyError, AttributeError):
            raise self.error("the file is cut short or damaged") from None

    def error(self, cause: str) -> InputError:
        return InputError(f"{cause}; copy the whole model folder again", self.path)

    def get(self, name: str, dtype: type, *shape: int | None) -> np.ndarray:
        """The tensor, which must have this dtype and shape; None stands for any size."""
        if name not in self._tensors:
            raise self.error(f"the tensor {name} is missing")
        tensor = self._tensors[name]
        sizes_fit = all(wanted in (None, size) for wanted, size in zip(shape, tensor.shape, strict=False))
        self.require(tensor.dtype == dtype and tensor.ndim == len(shape) and sizes_fit, name)
        return tensor

    def require(self, fits: bool | np.bool_, name: str) -> None:
        if not fits:
            tensor = self._tensors[name]
            raise self.error(
                f"the tensor {name}, {tensor.dtype} {list(tensor.shape)}, does not fit the model"
            )


def _view(data: np.ndarray, dtype: str, shape: list[int], data_offsets: list[int]) -> np.ndarray:
    start = data_offsets[0]
    return (
        data[start : start + math.prod(shape) * _DTYPES[dtype].itemsize].view(_DTYPES[dtype]).reshape(shape)
    )
