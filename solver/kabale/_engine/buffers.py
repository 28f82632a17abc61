"""A kernel's way into a `Buffer`."""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba import types
from numba.extending import intrinsic

from kabale._engine.memory import Array, Buffer, dtype_of


def viewed_as(item: type) -> Callable[[Buffer], Array]:
    """A function for kernels that gives a buffer as an array, which bounds checks cover."""
    dtype = dtype_of(item)
    array_type = types.Array(numba.from_dtype(dtype), 1, "C")

    def view(typing_context: Any, buffer: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
            word = context.get_value_type(types.int64)
            address, length = (
                context.get_getattr(buffer, name)(context, builder, buffer, operands[0], name)
                for name in ("address", "length")
            )
            data = builder.inttoptr(address, context.get_data_type(array_type.dtype).as_pointer())
            size, shape = word(dtype.itemsize), [builder.udiv(length, word(dtype.itemsize // 8))]
            array = context.make_array(array_type)(context, builder)
            context.populate_array(
                array, data=data, shape=shape, strides=[size], itemsize=size, meminfo=None
            )
            return array._getvalue()

        return array_type(buffer), generate

    return cast(Callable[[Buffer], Array], intrinsic(view))


words = viewed_as(int)
