"""A game in progress.

`truth` has every card, and only the functions here read it. What they hand out is what a
player at the table can see, and no decision rests on anything else.
"""

from typing import Annotated

from kabale._engine.bits import count, lowest, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.board import Deal, bared_king, load, loosen, put_in_stock
from kabale._engine.klondike.cards import ALL_CARDS, KINGS
from kabale._engine.klondike.line import step_of
from kabale._engine.klondike.stock import cards_in
from kabale._engine.klondike.tableau import next_to_rise
from kabale._engine.klondike.view import Talon, View, playable, taken, turned
from kabale._engine.memory import Ints, Struct
from kabale._engine.packed import NO_LIMIT, PackedPosition, Rules
from kabale._engine.random import Random, scramble, shuffle

TURN = -1
"""A step that draws, or redeals if the stock is empty. The other steps are those of line.py."""
MAX_STEPS = 2048
BLANK = 1 << 15
"""A bit that is no card. It stands for whichever card is about to turn up."""


class HiddenCards(Struct):
    rules: Rules
    truth: Deal
    random: Random
    steps: Annotated[Ints, MAX_STEPS]
    length: int
    shuffled: Annotated[Ints, 52]


@inlined
def sit_down(hidden: HiddenCards, packed: PackedPosition, seed: int) -> View:
    """Start from a position. Its random numbers come from the seed and the cards on view.

    It does not depend on how the loose cards lie, so a move that can be taken back changes no
    decision. Hints that are followed one by one therefore never undo each other.
    """
    board, cards_down = load(hidden.truth, packed)
    hidden.random.state = scramble(scramble(seed) ^ (board.heads | board.loose))
    hidden.length = 0
    left = (1 << packed.talon_size) - 1
    talon = Talon(left, packed.waste_size, packed.redeals_left, left & ~packed.seen_talon)
    return View(board, cards_down, talon)


@kernel
def begin_game(hidden: HiddenCards, opening: PackedPosition, seed: int) -> View:
    """With unlimited passes and no waste, it costs nothing to look through the stock first."""
    view = sit_down(hidden, opening, seed)
    while view.talon.redeals == NO_LIMIT and view.talon.unseen and not opening.waste_size:
        view = make_step(hidden, view, TURN)
    return view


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
        talon = taken(hidden.rules.draws, talon, place_of(hidden, card))
    return View(
        loosen(hidden.truth, board, card), cards_down | bared_king(hidden.truth, card), talon
    )


@kernel
def send_up_the_rest(hidden: HiddenCards, view: View) -> View:
    """End a game with every loose card that can go up."""
    while next_to_rise(view.board, view.cards_down) and hidden.length < MAX_STEPS:
        view = make_step(hidden, view, step_of(next_to_rise(view.board, view.cards_down), True))
    return view


@inlined
def in_reach(hidden: HiddenCards, talon: Talon) -> int:
    """The stock cards that can be played without drawing an unseen card on the way."""
    return cards_in(hidden.truth, playable(hidden.rules.draws, talon, True))


@inlined
def place_of(hidden: HiddenCards, seen_card: int) -> int:
    place: int = hidden.truth.place[lowest_index(seen_card)]
    return place


@inlined
def cards_beneath(hidden: HiddenCards, head: int) -> int:
    row: int = hidden.truth.row[lowest_index(head)]
    return row


@inlined
def covering_heads(hidden: HiddenCards, heads: int) -> int:
    """The heads that have face-down cards beneath them."""
    covering = 0
    while heads:
        covering |= lowest(heads) if cards_beneath(hidden, lowest(heads)) else 0
        heads = without_lowest(heads)
    return covering


@kernel
def sample_deal(hidden: HiddenCards, view: View, deal: Deal) -> None:
    """Fill in a deal that agrees with all that has been seen, and is otherwise random."""
    board, talon = view.board, view.talon
    unseen = ALL_CARDS & ~board.loose & ~board.heads
    unseen &= ~cards_in(hidden.truth, talon.left & ~talon.unseen)
    spare = count(unseen)
    for index in range(spare):
        hidden.shuffled[index] = lowest(unseen)
        unseen = without_lowest(unseen)
    shuffle(hidden.random, hidden.shuffled, spare)

    heads, deal.bottom_kings = board.heads, 0
    while heads:
        card, heads = lowest(heads), without_lowest(heads)
        weight = hidden.truth.weight[lowest_index(card)]
        for row in range(cards_beneath(hidden, card), -1, -1):
            spare -= row > 0
            bit, beneath = lowest_index(card), hidden.shuffled[spare] if row else 0
            deal.beneath[bit], deal.row[bit], deal.weight[bit] = beneath, row, weight
            deal.bottom_kings |= 0 if row else card & KINGS
            card = beneath

    places, deal.stock_cards = talon.left, 0
    while places:
        place, places = lowest_index(places), without_lowest(places)
        is_unseen = talon.unseen >> place & 1
        spare -= is_unseen
        put_in_stock(
            deal, place, hidden.shuffled[spare] if is_unseen else hidden.truth.card_at[place]
        )


@kernel
def seen_deal(hidden: HiddenCards, view: View, deal: Deal) -> int:
    """Fill in a deal with only what has been seen, and return the cards that have not.

    A head lies on BLANK if it covers anything.
    """
    board, _, talon = view
    heads, deal.bottom_kings, deal.stock_cards = board.heads, 0, 0
    while heads:
        head, heads = lowest(heads), without_lowest(heads)
        put_in_column(
            deal, head, cards_beneath(hidden, head), hidden.truth.weight[lowest_index(head)]
        )
    places = talon.left & ~talon.unseen
    while places:
        place, places = lowest_index(places), without_lowest(places)
        put_in_stock(deal, place, hidden.truth.card_at[place])
    return ALL_CARDS & ~(board.loose | board.heads | deal.stock_cards)


@inlined
def put_in_column(deal: Deal, head: int, row: int, weight: int) -> None:
    bit = lowest_index(head)
    deal.beneath[bit], deal.row[bit], deal.weight[bit] = BLANK if row else 0, row, weight
