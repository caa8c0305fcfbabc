"""Copying bytes inside kernels, several times faster than a loop does."""

from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import intrinsic


@intrinsic
def copy_bytes(typing: Any, source: Any, start: Any, target: Any, place: Any, size: Any) -> Any:
    """`target[place : place + size] = source[start : start + size]` for contiguous uint8, without checks.

    A small constant size compiles to one load and one store.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        origin, destination = (
            builder.gep(context.make_array(signature.args[at])(context, builder, arguments[at]).data, [index])
            for at, index in ((0, arguments[1]), (2, arguments[3]))
        )
        cgutils.raw_memmove(builder, destination, origin, arguments[4], 1)

    return types.void(source, types.intp, target, types.intp, types.intp), generate
