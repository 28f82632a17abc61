"""Moves that cannot hurt, and so are played without trying any other."""

from kabale._engine.bits import count, lowest, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.scorpion.position import KINGS, NON_KINGS, Position
from kabale._engine.scorpion.pruning import FORCED_CARDS, FORCED_KINGS
from kabale._engine.scorpion.state import Search, reserve_can_interrupt, uses


@kernel
def forced_move(search: Search, position: Position, legal_moves: int) -> int:
    """The bit of a move that wins if any move does, or 0.

    Rule `forced-kings`, after the reserve: with a space for every unplaced king, a king's move
    takes nothing that another needs, and covers nothing.

    Rule `forced-cards`, after the reserve or under `stuck`: every win plays this card at some
    time. If its successor can never come to lie on top of it, the move stays legal until then
    (and so holds back a `stuck` reserve), and commutes to the front as in sleep.py.

    Both are for wins alone. A line that only finishes some suits need not play the move at all.
    """
    if search.goal:
        return 0
    if (
        uses(search, FORCED_KINGS)
        and legal_moves & KINGS
        and not position.reserve
        and position.spaces >= count(position.unplaced & KINGS)
    ):
        return lowest(legal_moves & KINGS)
    if uses(search, FORCED_CARDS) and not reserve_can_interrupt(search, position):
        cards = legal_moves & NON_KINGS
        while cards:
            if not can_be_spoilt(position, lowest_index(cards), position.unplaced):
                return lowest(cards)
            cards = without_lowest(cards)
    return 0


@inlined
def can_be_spoilt(position: Position, card: int, movers: int) -> bool:
    """Whether moves of the `movers` might carry this card's successor on top of the card.

    Gather all that could ever lie under the successor: what does now, and for each mover among
    those, what could lie under its own successor. A king goes to a space, which adds nothing.
    """
    movers &= NON_KINGS
    under: int = position.beneath[card + 1]
    while under & movers and not under >> card & 1:
        mover = lowest_index(under & movers)
        movers ^= 1 << mover
        under |= position.beneath[mover + 1]
    return under >> card & 1 != 0
