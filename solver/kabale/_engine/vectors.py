"""Vectors of 64 numbers, as values in kernels: `store(a, relu(load(b) + load(c) * 2.0))`.

They hold float32, int32, or int16 whose sums stop at the ends of their range and whose products
keep their high half. LLVM cuts them up to fit the processor's registers. No floats are fused or
reordered, so every processor gets the same sums.
"""

import operator
from collections.abc import Callable
from typing import Any, Protocol, cast

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

WIDTH = 64


class Vector(Protocol):
    """A number on the right of an operator stands for 64 copies of itself."""

    def __add__(self, other: "Vector | float") -> "Vector": ...
    def __mul__(self, other: "Vector | float") -> "Vector": ...
    def __truediv__(self, other: "Vector") -> "Vector": ...


class _VectorType(types.Type):  # type: ignore[misc]
    pass


_FLOATS = _VectorType("64 float32")
_SHORTS = _VectorType("64 int16")
_INTS = _VectorType("64 int32")
_OF_ITEM = {types.float32: _FLOATS, types.int16: _SHORTS}
_LLVM = {
    _FLOATS: ir.VectorType(ir.FloatType(), WIDTH),
    _SHORTS: ir.VectorType(ir.IntType(16), WIDTH),
    _INTS: ir.VectorType(ir.IntType(32), WIDTH),
}
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _LLVM[kind]))


def _shuffled(builder: Any, vector: Any, lanes: list[int]) -> Any:
    order = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(vector, vector, order)


def _operand(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    """A vector as it is, a number as a vector, and an array as the address of a vector."""
    if isinstance(kind, types.Array):
        data = context.make_array(kind)(context, builder, value).data
        return builder.bitcast(data, _LLVM[_OF_ITEM[kind.dtype]].as_pointer())
    if isinstance(kind, types.Number):
        number = context.cast(builder, value, kind, types.float32)
        first = builder.insert_element(_LLVM[_FLOATS](None), number, ir.IntType(32)(0))
        return _shuffled(builder, first, [0] * WIDTH)
    return value


def _generator(emit: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pairs = zip(signature.args, values, strict=True)
        return emit(builder, *(_operand(context, builder, *pair) for pair in pairs))

    return generate


def _unary(result: Callable[[Any], Any], emit: Callable[..., Any]) -> Any:
    """`result` gives the type of the result from that of the operand."""
    return intrinsic(lambda typing_context, a: (result(a)(a), _generator(emit)))


def _binary(emit: Callable[..., Any]) -> Any:
    """The result has the type of the second operand."""
    return intrinsic(lambda typing_context, a, b: (b(a, b), _generator(emit)))


def _operator(symbol: Any, emit: Callable[..., Any]) -> None:
    type_callable(symbol)(lambda context: lambda a, b: a if a in _LLVM else None)
    for right in (_VectorType, types.Number):
        lower_builtin(symbol, _VectorType, right)(_generator(emit))


def _add(builder: Any, a: Any, b: Any) -> Any:
    if a.type == _LLVM[_FLOATS]:
        return builder.fadd(a, b)
    if a.type == _LLVM[_INTS]:
        return builder.add(a, b)
    shape = ir.FunctionType(a.type, [a.type, a.type])
    add = cgutils.get_or_insert_function(builder.module, shape, f"llvm.sadd.sat.v{WIDTH}i16")
    return builder.call(add, [a, b])


def _multiply(builder: Any, a: Any, b: Any) -> Any:
    if a.type == _LLVM[_FLOATS]:
        return builder.fmul(a, b)
    wide = _LLVM[_INTS]
    product = builder.mul(builder.sext(a, wide), builder.sext(b, wide))
    return builder.trunc(builder.lshr(product, wide([16] * WIDTH)), a.type)


def _store(builder: Any, address: Any, vector: Any) -> Any:
    builder.store(vector, address, align=2)
    return vector


def _is_positive(builder: Any, vector: Any) -> Any:
    compare = builder.fcmp_ordered if vector.type == _LLVM[_FLOATS] else builder.icmp_signed
    return compare(">", vector, vector.type(None))


def _relu(builder: Any, vector: Any) -> Any:
    return builder.select(_is_positive(builder, vector), vector, vector.type(None))


def _total(builder: Any, vector: Any) -> Any:
    while (size := vector.type.count) > 1:
        halves = (list(range(start, start + size // 2)) for start in (0, size // 2))
        vector = builder.fadd(*(_shuffled(builder, vector, half) for half in halves))
    return builder.fpext(builder.extract_element(vector, ir.IntType(32)(0)), ir.DoubleType())


def _positive_lanes(builder: Any, vector: Any) -> Any:
    return builder.bitcast(_is_positive(builder, vector), ir.IntType(WIDTH))


def _as_shorts(builder: Any, vector: Any) -> Any:
    """Adding 1.5 * 2**23 to a small float leaves it rounded in the low bits of the sum."""
    shifted = builder.fadd(vector, _LLVM[_FLOATS]([1.5 * 2**23] * WIDTH))
    return builder.trunc(builder.bitcast(shifted, _LLVM[_INTS]), _LLVM[_SHORTS])


_operator(operator.add, _add)
_operator(operator.iadd, _add)
_operator(operator.mul, _multiply)
_operator(operator.truediv, lambda builder, a, b: builder.fdiv(a, b))

_Unary = Callable[[Any], Vector]
filled = cast(_Unary, _unary(lambda number: _FLOATS, lambda builder, vector: vector))
load = cast(_Unary, _unary(lambda a: _OF_ITEM[a.dtype], lambda b, at: b.load(at, align=2)))
store = cast(Callable[[Any, Vector], Vector], _binary(_store))
"""store(array, vector): the reverse of load(array). It returns the vector."""
as_floats = cast(_Unary, _unary(lambda v: _FLOATS, lambda b, v: b.sitofp(v, _LLVM[_FLOATS])))
as_shorts = cast(_Unary, _unary(lambda v: _SHORTS, _as_shorts))
"""as_shorts(vector): floats, rounded. They must be within the range of int16."""
relu = cast(_Unary, _unary(lambda v: v, _relu))
total = cast(Callable[[Vector], float], _unary(lambda v: types.float64, _total))
positive_lanes = cast(Callable[[Vector], int], _unary(lambda v: types.int64, _positive_lanes))
"""positive_lanes(vector): a mask with a bit for each number that is above 0."""


def _paired_products(typing_context: Any, weights: Any, numbers: Any, pair: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        shorts = ir.VectorType(ir.IntType(16), 2 * WIDTH)
        ints = ir.VectorType(ir.IntType(32), 2 * WIDTH)
        weights_at = context.make_array(weights)(context, builder, operands[0]).data
        numbers_at = context.make_array(numbers)(context, builder, operands[1]).data
        left = builder.load(builder.bitcast(weights_at, shorts.as_pointer()), align=2)

        pairs_at = builder.bitcast(numbers_at, ir.IntType(32).as_pointer())
        both = builder.load(builder.gep(pairs_at, [operands[2]]), align=2)
        first = builder.insert_element(_LLVM[_INTS](None), both, ir.IntType(32)(0))
        right = builder.bitcast(_shuffled(builder, first, [0] * WIDTH), shorts)

        # LLVM knows this shape, and makes one instruction of each register's worth.
        products = builder.mul(builder.sext(left, ints), builder.sext(right, ints))
        evens = _shuffled(builder, products, list(range(0, 2 * WIDTH, 2)))
        odds = _shuffled(builder, products, list(range(1, 2 * WIDTH, 2)))
        return builder.add(evens, odds)

    return _INTS(weights, numbers, types.int64), generate


paired_products = cast(Callable[[Any, Any, int], Vector], intrinsic(_paired_products))
"""paired_products(weights, numbers, pair): of two arrays of int16, a vector of int32.

Lane i is weights[2 i] * numbers[2 pair] + weights[2 i + 1] * numbers[2 pair + 1].
"""


def _weighed_sum(typing_context: Any, weights: Any, numbers: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        data = context.make_array(weights)(context, builder, operands[0]).data
        zero = context.get_constant(types.float64, 0)
        total = cgutils.alloca_once_value(builder, zero)
        for index, number in enumerate(cgutils.unpack_tuple(builder, operands[1])):
            weight = builder.load(cgutils.gep(builder, data, index))
            with builder.if_then(builder.fcmp_ordered("!=", weight, zero), likely=False):
                term = builder.fmul(weight, builder.sitofp(number, zero.type))
                builder.store(builder.fadd(builder.load(total), term), total)
        return builder.load(total)

    return types.float64(weights, numbers), generate


weighed_sum = cast(Callable[[Any, tuple[int, ...]], float], intrinsic(_weighed_sum))
"""weighed_sum(weights, numbers): of an array of floats and a tuple of whole numbers.

A loop over a tuple is slow. Unrolled, a number that has no weight need not even be worked out.
"""
