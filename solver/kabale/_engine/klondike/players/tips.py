"""The usual advice for Klondike. Each tip adds to a move's score, and the best score is played."""

from kabale._engine.bits import count, lowest_index
from kabale._engine.compiler import inlined, kernel
from kabale._engine.klondike.cards import KINGS, accepted_by, next_up, safe_up
from kabale._engine.klondike.players.hidden_cards import (
    HiddenCards,
    cards_beneath,
    covering_tops,
    in_reach,
    place_of,
)
from kabale._engine.klondike.view import View
from kabale._engine.packed import NO_LIMIT

ACES_FIRST = 1
REVEAL_FIRST = 2
DEEPEST_FIRST = 4
USEFUL_STOCK = 8
EVEN_FOUNDATIONS = 16
KING_READY = 32
BACK_OF_STOCK = 64
WORRY_BACK = 128

TIPS = {
    "aces-first": ACES_FIRST,
    "reveal-first": REVEAL_FIRST,
    "deepest-first": DEEPEST_FIRST,
    "useful-stock": USEFUL_STOCK,
    "even-foundations": EVEN_FOUNDATIONS,
    "king-ready": KING_READY,
    "back-of-stock": BACK_OF_STOCK,
    "worry-back": WORRY_BACK,
}

TURN_SCORE = -500  # below every move that is worth making
NEVER = -10_000


@kernel
def score(hidden: HiddenCards, view: View, tips: int, card: int, goes_up: bool) -> int:
    board, layout, _ = view
    foundations, covering = board.loose & ~layout, covering_tops(hidden, board.tops)
    if card & foundations:
        frees_a_top = accepted_by(card) & covering
        return 150 if tips & WORRY_BACK and frees_a_top else NEVER
    points = 0
    if card & covering:
        points += 400 if tips & REVEAL_FIRST else 0
        points += 20 * cards_beneath(hidden, card) if tips & DEEPEST_FIRST else 0
    elif card & board.tops:
        points += _emptying_a_column(hidden, view, covering) if tips & KING_READY else 0
    elif not card & layout:
        points += _from_the_stock(hidden, view, tips, card, goes_up)
    if goes_up and card & safe_up(foundations):
        points += 1000 if tips & ACES_FIRST else 0
    elif goes_up and tips & EVEN_FOUNDATIONS:
        lets_a_top_follow = next_up(foundations | card) & ~next_up(foundations) & covering
        points += 200 if lets_a_top_follow else -100
    return points


@inlined
def _emptying_a_column(hidden: HiddenCards, view: View, covering: int) -> int:
    has_space = count(view.layout & KINGS) < view.board.spaces
    king_waits = KINGS & (covering | in_reach(hidden, view.talon, False))
    return 150 if king_waits and not has_space else -150


@inlined
def _from_the_stock(hidden: HiddenCards, view: View, tips: int, card: int, goes_up: bool) -> int:
    points = 0
    if tips & USEFUL_STOCK and not goes_up:
        covering, children = covering_tops(hidden, view.board.tops), accepted_by(card)
        if children & covering:
            points = 250
        elif accepted_by(children & in_reach(hidden, view.talon, False)) & covering:
            points = 100
        else:
            points = -50
    from_the_back = tips & BACK_OF_STOCK and view.talon.redeals == NO_LIMIT
    return points + 2 * lowest_index(place_of(hidden, card)) if from_the_back else points
