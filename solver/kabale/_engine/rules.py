"""The rules, as every kernel gets them."""

from kabale._engine.memory import Struct


class Rules(Struct):
    """Each field is the trait of that name, which Python copies into every such struct."""

    draw: int
    limits_passes: bool
    worry_back: bool
    only_when_stuck: bool
    keep_suits: bool
    by_suit: bool
    any_on_space: bool
    has_stock: bool
    has_foundations: bool
