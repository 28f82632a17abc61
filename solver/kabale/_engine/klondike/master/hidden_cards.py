"""A game in progress.

`truth` has every card, and only the functions here read it. What they hand out is what a
player at the table can see, and no decision rests on anything else.
"""

from typing import Annotated

from kabale._engine.bits import lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Deal, bared_king, load, loosen, put_in_stock
from kabale._engine.klondike.cards import ALL_CARDS
from kabale._engine.klondike.line import step_of
from kabale._engine.klondike.tableau import next_to_rise
from kabale._engine.klondike.view import Talon, View, in_this_pass, taken, top_of_waste, turned
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import Draws, PackedPosition, Rules

TURN = -1
"""A step that draws, or redeals if the stock is empty. The other steps are those of line.py."""
MAX_STEPS = 2048
BLANK = 1 << 15
"""A bit that is no card. It stands for whichever card is about to turn up."""


class HiddenCards(Struct):
    rules: Rules
    truth: Deal
    steps: Annotated[Ints, MAX_STEPS]
    length: int


@inlined
def sit_down(hidden: HiddenCards, packed: PackedPosition) -> View:
    board, cards_down = load(hidden.truth, packed)
    hidden.length = 0
    left = (1 << packed.talon_size) - 1
    talon = Talon(left, packed.waste_size, packed.redeals_left, left & ~packed.known)
    return View(board, cards_down, talon)


@kernel
def make_step(hidden: HiddenCards, view: View, step: int) -> View:
    """Make a step for real, and record it."""
    hidden.steps[hidden.length] = step
    hidden.length += 1
    board, cards_down, talon = view
    if step == TURN:
        return View(board, cards_down, turned(hidden.rules.draws, talon))
    card = 1 << (step >> 1)
    cards_down = cards_down & ~card if step & 1 else cards_down | card
    if card & board.loose:
        return View(board, cards_down, talon)
    if not card & board.heads:
        talon = _take(hidden.rules.draws, talon, hidden.truth.place[step >> 1])
    after = loosen(hidden.truth, board, card)
    return View(after, cards_down | bared_king(board, card, after), talon)


@inlined
def _take(draws: Draws, talon: Talon, place: int) -> Talon:
    """This shows the card beneath and, if it takes a redeal, all that are drawn on the way.

    They are news only in a game that was joined midway.
    """
    after = taken(draws, talon, place)
    seen = top_of_waste(after) if place & in_this_pass(draws, talon) else place - 1
    return Talon(after.left, after.waste_size, after.redeals, after.unseen & ~seen)


@kernel
def send_up_the_rest(hidden: HiddenCards, view: View) -> View:
    """End a game with every loose card that can go up."""
    while next_to_rise(view.board, view.cards_down) and hidden.length < MAX_STEPS:
        view = make_step(hidden, view, step_of(next_to_rise(view.board, view.cards_down), True))
    return view


@kernel
def seen_deal(hidden: HiddenCards, view: View, deal: Deal) -> int:
    """Fill in a deal with only what has been seen, and return the cards that have not.

    A head lies on BLANK if it covers anything.
    """
    board, _, talon = view
    deal.bottom_kings = 0
    deal.stock_cards = 0
    heads = board.heads
    while heads:
        bit = lowest_index(heads)
        heads = without_lowest(heads)
        put_in_column(deal, 1 << bit, hidden.truth.row[bit], hidden.truth.weight[bit])
    places = talon.left & ~talon.unseen
    while places:
        place = lowest_index(places)
        places = without_lowest(places)
        put_in_stock(deal, place, hidden.truth.card_at[place])
    return ALL_CARDS & ~(board.loose | board.heads | deal.stock_cards)


@inlined
def put_in_column(deal: Deal, head: int, row: int, weight: int) -> None:
    bit = lowest_index(head)
    deal.beneath[bit] = BLANK if row else 0
    deal.row[bit] = row
    deal.weight[bit] = weight
