"""Bit instructions. Every mask is an int64: mixed with uint64, numba goes wrong in silence."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from kabale._engine.compiler import inlined


def _instruction(arity: int, emit: Callable[..., Any]) -> Callable[..., int]:
    """A function of one or two int64 that compiles to `emit(context, builder, *operands)`."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        return emit(context, builder, *operands)

    def unary(typing_context: Any, word: Any) -> Any:
        return types.int64(types.int64), generate

    def binary(typing_context: Any, word: Any, other: Any) -> Any:
        return types.int64(types.int64, types.int64), generate

    return cast(Callable[..., int], intrinsic(unary if arity == 1 else binary))


def _load_atomic(context: Any, builder: Any, address: Any) -> Any:
    return builder.load_atomic(builder.inttoptr(address, address.type.as_pointer()), "monotonic", 8)


atomic_load = _instruction(1, _load_atomic)
"""atomic_load(address): unlike a plain load, LLVM never hoists it out of a loop."""
count = _instruction(1, lambda _, builder, mask: builder.ctpop(mask))
"""count(mask): how many bits are set."""
lowest_index = _instruction(1, lambda _, builder, mask: builder.cttz(mask, cgutils.false_bit))
"""lowest_index(mask): the number of the lowest set bit; 64 if there is none."""
_leading_zeros = _instruction(1, lambda _, builder, mask: builder.ctlz(mask, cgutils.false_bit))
shift_right = _instruction(2, lambda _, builder, word, places: builder.lshr(word, places))
"""shift_right(word, places): like >>, but shifts in zeros whatever the sign."""

# numba promises LLVM that + and * never overflow, so hashes must use these two.
wrapping_add = _instruction(2, lambda _, builder, word, other: builder.add(word, other))
wrapping_multiply = _instruction(2, lambda _, builder, word, other: builder.mul(word, other))


@inlined
def widened(number: int) -> int:
    """A byte or a narrow field as an int64. In a kernel, `int` would leave it as it is."""
    return number + 0


@inlined
def highest_index(mask: int) -> int:
    """The number of the highest set bit; -1 if there is none."""
    return 63 - _leading_zeros(mask)


@inlined
def lowest(mask: int) -> int:
    """The lowest set bit alone."""
    return mask & -mask


@inlined
def without_lowest(mask: int) -> int:
    return mask & (mask - 1)


@inlined
def up_to_lowest(mask: int) -> int:
    """The lowest set bit and all below it; every bit if none is set."""
    return mask ^ (mask - 1)


def _deposit_slowly(pattern: int, mask: int) -> int:
    result = 0
    while mask:
        result |= mask & -mask & -(pattern & 1)
        mask &= mask - 1
        pattern >>= 1
    return result


def _extract_slowly(word: int, mask: int) -> int:
    result = 0
    bit = 1
    while mask:
        result |= bit if word & mask & -mask else 0
        mask &= mask - 1
        bit <<= 1
    return result


def _bmi2(name: str, slowly: Callable[[int, int], int]) -> Callable[[int, int], int]:
    """An instruction of newer x86 processors, and a loop that does the same on others."""

    def emit(context: Any, builder: Any, *operands: Any) -> Any:
        if "+bmi2" not in context.codegen().magic_tuple()[2]:  # LLVM would abort the process
            signature = types.int64(types.int64, types.int64)
            return context.compile_internal(builder, slowly, signature, operands)
        word = operands[0].type
        shape = ir.FunctionType(word, [word, word])
        function = cgutils.get_or_insert_function(builder.module, shape, f"llvm.x86.bmi.{name}.64")
        return builder.call(function, operands)

    return _instruction(2, emit)


deposit = _bmi2("pdep", _deposit_slowly)
"""deposit(pattern, mask): the i-th lowest set bit of the mask, for each bit i of the pattern."""
extract = _bmi2("pext", _extract_slowly)
"""extract(word, mask): the pattern that `deposit` turns into word & mask."""
