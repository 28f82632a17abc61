"""Vectors of 64 numbers, as values in kernels: `store(a, relu(load(b) + load(c) * 2.0))`.

They hold float32, or int16 whose sums stop at the ends of their range and whose products keep
their high half. LLVM cuts them up to fit the processor's registers. Nothing is fused or reordered,
so every processor gets the same sums.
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


_FLOATS, _SHORTS = _VectorType("64 float32"), _VectorType("64 int16")
_OF_ITEM = {types.float32: _FLOATS, types.int16: _SHORTS}
_LLVM = {
    _FLOATS: ir.VectorType(ir.FloatType(), WIDTH),
    _SHORTS: ir.VectorType(ir.IntType(16), WIDTH),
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
    shape = ir.FunctionType(a.type, [a.type, a.type])
    add = cgutils.get_or_insert_function(builder.module, shape, f"llvm.sadd.sat.v{WIDTH}i16")
    return builder.call(add, [a, b])


def _multiply(builder: Any, a: Any, b: Any) -> Any:
    if a.type == _LLVM[_FLOATS]:
        return builder.fmul(a, b)
    wide = ir.VectorType(ir.IntType(32), WIDTH)
    product = builder.mul(builder.sext(a, wide), builder.sext(b, wide))
    return builder.trunc(builder.lshr(product, wide([16] * WIDTH)), a.type)


def _store(builder: Any, address: Any, vector: Any) -> Any:
    builder.store(vector, address, align=2)
    return vector


def _is_positive(builder: Any, vector: Any) -> Any:
    compare = builder.fcmp_ordered if vector.type == _LLVM[_FLOATS] else builder.icmp_signed
    return compare(">", vector, vector.type(None))


def _where_positive(builder: Any, test: Any, vector: Any) -> Any:
    return builder.select(_is_positive(builder, test), vector, vector.type(None))


def _total(builder: Any, vector: Any) -> Any:
    while (size := vector.type.count) > 1:
        halves = (list(range(start, start + size // 2)) for start in (0, size // 2))
        vector = builder.fadd(*(_shuffled(builder, vector, half) for half in halves))
    return builder.fpext(builder.extract_element(vector, ir.IntType(32)(0)), ir.DoubleType())


def _positive_lanes(builder: Any, vector: Any) -> Any:
    return builder.bitcast(_is_positive(builder, vector), ir.IntType(WIDTH))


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
where_positive = cast(Callable[[Vector, Vector], Vector], _binary(_where_positive))
"""where_positive(test, vector): the vector, with 0 wherever the test is not above 0."""
relu = cast(_Unary, _unary(lambda v: v, lambda builder, v: _where_positive(builder, v, v)))
total = cast(Callable[[Vector], float], _unary(lambda v: types.float64, _total))
positive_lanes = cast(Callable[[Vector], int], _unary(lambda v: types.int64, _positive_lanes))
"""positive_lanes(vector): a mask with a bit for each number that is above 0."""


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
