"""The checker's own test of Klondike's dead ends, compiled, for long proofs and for runs."""

import inspect
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload_method, register_jitable

from kabale._engine.bits import count, highest_index
from kabale._engine.compiler import entry, prepare
from kabale._losses import checker

for _, _function in inspect.getmembers(checker, inspect.isfunction):
    register_jitable(_function)
overload_method(types.Integer, "bit_count")(lambda word: lambda word: count(word))
overload_method(types.Integer, "bit_length")(lambda word: lambda word: highest_index(word) + 1)


def _check(columns: Any, talon: Any, stock: int, draw: int, start: Any, lines: Any) -> Any:
    deal = checker.Deal(columns, talon, stock, draw)
    waste, redeals = start
    return checker.check_dead_ends(deal, waste, redeals, lines)


_compiled = entry(_check, allocates=True)


def check_dead_ends(
    deal: checker.Deal, waste: int, redeals: int, lines: Sequence[Sequence[int]]
) -> list[int]:
    """Each column is filled up to one length with its last card, which changes nothing."""
    columns = np.array([[*each, *[each[-1]] * 7][:7] for each in deal.columns if each], np.int64)
    given = (
        columns.reshape(-1, 7),
        np.array(deal.talon, np.int64),
        deal.stock,
        deal.draw,
        (waste, redeals),
        np.array(lines, np.int64).reshape(-1, 4),
    )
    needed: list[int] = prepare(_compiled, *given, title="the checker").call(*given)
    return needed
