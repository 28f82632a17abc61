"""A game as it lies on the table: the board, the arrangement, and how far the draws have got."""

from typing import NamedTuple

from kabale._engine.bits import count, deposit
from kabale._engine.compiler import inlined
from kabale._engine.klondike.board import Board
from kabale._engine.klondike.stock import Stock, stock_with
from kabale._engine.packed import NO_LIMIT, Draws, PackedPosition


class Talon(NamedTuple):
    """The stock and the waste. Unlike `Stock`, it knows just how far the draws have got."""

    left: int
    waste_size: int
    redeals: int
    unseen: int  # the places whose cards have not been seen


class View(NamedTuple):
    board: Board
    cards_down: int
    talon: Talon


@inlined
def talon_of(packed: PackedPosition) -> Talon:
    """With every card seen."""
    return Talon((1 << packed.talon_size) - 1, packed.waste_size, packed.redeals_left, 0)


@inlined
def cards_up(view: View) -> int:
    return count(view.board.loose & ~view.cards_down)


@inlined
def ahead(talon: Talon) -> int:
    """The places that are in the stock, not the waste."""
    return deposit(-1 << talon.waste_size, talon.left)


@inlined
def top_of_waste(talon: Talon) -> int:
    return deposit(1 << talon.waste_size >> 1, talon.left)


@inlined
def can_turn(talon: Talon) -> bool:
    return ahead(talon) != 0 or (talon.left != 0 and talon.redeals > 0)


@inlined
def turned(draws: Draws, talon: Talon) -> Talon:
    left, waste_size, redeals, unseen = talon
    if not ahead(talon):
        return Talon(left, 0, _one_fewer(redeals), unseen)
    drawn = deposit(((1 << draws.cards) - 1) << waste_size, left)
    return Talon(left, waste_size + count(drawn), redeals, unseen & ~drawn)


@inlined
def taken(draws: Draws, talon: Talon, place: int) -> Talon:
    redeals = talon.redeals if place & in_this_pass(draws, talon) else _one_fewer(talon.redeals)
    return Talon(talon.left ^ place, count(talon.left & (place - 1)), redeals, talon.unseen)


@inlined
def _one_fewer(redeals: int) -> int:
    return redeals if redeals == NO_LIMIT else redeals - 1


@inlined
def in_this_pass(draws: Draws, talon: Talon) -> int:
    return stock_with(draws, talon.left, talon.waste_size, 0).now


@inlined
def as_stock(draws: Draws, talon: Talon) -> Stock:
    return stock_with(draws, talon.left, talon.waste_size, talon.redeals)


@inlined
def playable(draws: Draws, talon: Talon, may_use_up_redeal: bool) -> int:
    """The places whose cards can be played without drawing an unseen card on the way."""
    if talon.unseen & ahead(talon):
        places = top_of_waste(talon)
    elif may_use_up_redeal or talon.redeals == NO_LIMIT:
        stock = as_stock(draws, talon)
        places = stock.now | stock.later
    else:
        places = in_this_pass(draws, talon)
    return places & ~talon.unseen
