"""Memory for kernels: structs with named fields, and buffers. This loads no numba.

A struct is declared as a class and lives as a numpy record, so a kernel receives a single
pointer and reads `search.deal.draw` as C would:

    class Deal(Struct):
        draw: int                       # an int64; a bool field is a bool
        below: Annotated[Ints, 64]      # int64[64]; Bytes is uint8, Floats is float64
        moves: Annotated[Ints, 52, 16]  # int64[52, 16]
        draws: Draws                    # another struct, in place
        path: Annotated[list[Step], 9]  # and nine of them
        tree: Annotated[Store, Step]    # and as many as a buffer holds
"""

from functools import cache, reduce
from operator import getitem
from typing import Annotated, Any, NewType, Self, cast, get_args, get_origin
from typing import get_type_hints as field_types

import numpy as np

# To the type checker these are lists, since a kernel sees their items as plain numbers.
Ints = NewType("Ints", list[Any])
Bytes = NewType("Bytes", list[Any])
Floats = NewType("Floats", list[Any])
Shorts = NewType("Shorts", list[Any])
Singles = NewType("Singles", list[Any])
Int32 = Annotated[int, np.int32]
Int16 = Annotated[int, np.int16]
"""Narrow fields, for a struct of which there are millions. `bits.widened` makes one an int64."""
Array = Any
"""A numpy array that is passed to an entry, or viewed in a buffer."""

_SCALARS = {
    int: np.int64,
    bool: np.bool_,
    float: np.float64,
    Ints: np.int64,
    Bytes: np.uint8,
    Floats: np.float64,
    Shorts: np.int16,
    Singles: np.float32,
}
_CACHE_LINE = 64


class Struct:
    """The base of every struct."""

    @classmethod
    def array(cls, length: int) -> Array:
        """An array of such structs, all zero."""
        return np.zeros(length, _as_record(cast(type, cls))).view(np.recarray)

    @classmethod
    def new(cls) -> Self:
        """One such struct, all zero. It starts on a cache line, for the sake of its vectors."""
        dtype = _as_record(cast(type, cls))
        block = np.zeros(dtype.itemsize + _CACHE_LINE, np.uint8)
        start = -block.ctypes.data % _CACHE_LINE
        return cast(Self, block[start : start + dtype.itemsize].view(dtype, np.recarray)[0])


@cache
def _as_record(struct: type) -> np.dtype[Any]:
    """A recarray would make this anew each time, and equal dtypes are slow to compare."""
    return np.dtype((np.record, dtype_of(struct)))


@cache
def dtype_of(declared: Any) -> np.dtype[Any]:
    if get_origin(declared) is Annotated:
        item, *shape = get_args(declared)
        if item is Store:
            fields = {"buffer": Buffer, "used": int, "item": shape[0]}
            return np.dtype([(name, dtype_of(each)) for name, each in fields.items()], align=True)
        (item,) = get_args(item) if get_origin(item) is list else (item,)
        return np.dtype(shape[0] if item is int else (dtype_of(item), tuple(shape)))
    if declared in _SCALARS:
        return np.dtype(_SCALARS[declared])
    fields = field_types(declared, include_extras=True)
    # Its own fields come first, or numba would take it for a kind of its base, and warn of that.
    names = sorted(fields, key=lambda name: name not in declared.__annotations__)
    return np.dtype([(name, dtype_of(fields[name])) for name in names], align=True)


class Buffer(Struct):
    """A block of int64 whose size is not fixed. A `Kernel` allocates it, uncleared."""

    address: int
    length: int


class Store(Struct):
    """A buffer of one kind of item, which is filled from its start. Kernels see it with `items`."""

    buffer: Buffer
    used: int


def parts(record: Any, struct: type[Struct]) -> list[Any]:
    """Every struct of this kind within a record. Arrays of structs are not looked into."""
    return [reduce(getitem, path, record) for path in _paths(record.dtype, struct.array(0).dtype)]


@cache
def _paths(whole: np.dtype[Any], part: np.dtype[Any]) -> list[tuple[str, ...]]:
    if whole.names == part.names:
        return [()]
    return [(name, *path) for name in whole.names or () for path in _paths(whole[name], part)]
