"""The moment before a card shows, and what the table would be if it were this card or that."""

from typing import NamedTuple

from kabale._engine.bits import count, deposit, highest_index, lowest_index
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Board, put_in_stock
from kabale._engine.klondike.cards import KINGS
from kabale._engine.klondike.master.hidden_cards import BLANK, put_in_column
from kabale._engine.klondike.master.plan_tree import PlanNode, view_at
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.view import View, turned
from kabale._engine.random import Random, below, scramble


class BeforeReveal(NamedTuple):
    """A view in which a card is about to show."""

    position: View
    head: int  # that has just left it; 0 if the stock is to be turned
    unseen: int


@inlined
def before_reveal(plan: PlanNode, unseen: int) -> BeforeReveal:
    return BeforeReveal(view_at(plan), plan.card, unseen)


@kernel
def show(
    search: KlondikeSearch, random: Random, reveal: BeforeReveal, card: int
) -> tuple[View, int]:
    """The view and the unseen cards, supposing that this card shows. The search's deal gets it."""
    if not reveal.head:
        return _show_draw(search, random, reveal, card)
    board, cards_down, talon = reveal.position
    bit = lowest_index(reveal.head)
    row = search.deal.row[bit] - 1
    weight = search.deal.weight[bit]
    heads = board.heads & ~BLANK
    if row == 0 and card & KINGS:
        after = Board(board.loose | card, heads, board.spaces + 1, board.column_code - weight)
        return View(after, cards_down | card, talon), reveal.unseen ^ card
    put_in_column(search.deal, card, row, weight)
    after = Board(board.loose, heads | card, board.spaces, board.column_code)
    return View(after, cards_down, talon), reveal.unseen ^ card


@inlined
def _show_draw(
    search: KlondikeSearch, random: Random, reveal: BeforeReveal, top: int
) -> tuple[View, int]:
    """The cards under the top one of a draw are guessed, the same way for every plan."""
    board, cards_down, talon = reveal.position
    after = turned(search.rules.draws, talon)
    places = talon.unseen & ~after.unseen
    unseen = reveal.unseen
    random.state = scramble(unseen ^ top)
    card = top
    while places:
        put_in_stock(search.deal, highest_index(places), card)
        places ^= 1 << highest_index(places)
        unseen ^= card
        card = any_of(random, unseen)
    return View(board, cards_down, after), unseen


@inlined
def any_of(random: Random, cards: int) -> int:
    return deposit(1 << below(random, count(cards)), cards)
