"""Turn the engine's steps into real moves, with the draws and the shifts that they take."""

from collections.abc import Iterable, Iterator, Sequence

from kabale._engine.klondike.cards import BIT_OF_NUMBER
from kabale._rules.cards import DECK, PARENTS, Card
from kabale._rules.game import Position
from kabale._rules.moves import DRAW, REDEAL, RESERVE, TO_COLUMN, TO_FOUNDATION, Move

CARD_OF_BIT = dict(zip(BIT_OF_NUMBER, DECK, strict=True))
_BIT_OF_CARD = dict(zip(DECK, BIT_OF_NUMBER, strict=True))


def mask_of(cards: Iterable[Card]) -> int:
    """A set of cards as the engine has it. The checker of proofs gives each card the same bit."""
    return sum(1 << _BIT_OF_CARD[card] for card in cards)


def real_moves(position: Position, steps: Sequence[int], *, foresee: bool) -> list[Move]:
    """The moves for the steps of `line.py`, in which a negative step turns the stock.

    With `foresee`, later steps decide which of two parents a card goes to. A player that does
    not peek must do without.
    """
    moves = []
    for index, step in enumerate(steps):
        for move in _moves_of(position, step, steps[index:] if foresee else ()):
            position = position.play(move)
            moves.append(move)
    return moves


def turn_of(position: Position) -> Move:
    if not position.game._traits.has_stock:
        return RESERVE
    return DRAW if position._others.undealt else REDEAL


def draws_to(position: Position, card: Card) -> Iterator[Move]:
    """What brings a card to the top of the waste, if it is in the stock or the waste."""
    while card in position._talon and position._others.waste[-1:] != (card,):
        move = turn_of(position)
        position = position.play(move)
        yield move


def _moves_of(position: Position, step: int, future: Sequence[int]) -> Iterator[Move]:
    if step < 0:
        yield turn_of(position)
        return
    card, goes_up = CARD_OF_BIT[step >> 1], step & 1
    yield from draws_to(position, card)
    if not goes_up:
        yield from _to_column(position, card, future)
        return
    for column in position.tableau:
        if card in column[:-1]:  # what lies on it shifts to its twin, or to a space
            yield from _to_column(position, column[column.index(card) + 1], future)
    yield TO_FOUNDATION[card]


def _to_column(position: Position, card: Card, future: Sequence[int]) -> list[Move]:
    """To a parent, or else to a space, which a whole column may first have to make."""
    ends = {column[-1]: index for index, column in enumerate(position.tableau) if column}
    parents_of = PARENTS[position.game._traits.build]
    if parents := [end for end in ends if end in parents_of[card]]:
        parent = _best_parent(card, parents, future) if len(parents) > 1 else parents[0]
        return [TO_COLUMN[card][ends[parent]]]
    if () in position.tableau:
        return [TO_COLUMN[card][position.tableau.index(())]]
    return next(
        [TO_COLUMN[column[0]][ends[end]], TO_COLUMN[card][index]]
        for index, column in enumerate(position.tableau)
        for end in ends
        if end in parents_of[column[0]] and not position.face_down[index]
    )


def _best_parent(card: Card, parents: list[Card], future: Sequence[int]) -> Card:
    """Of two free parents, the one that leaves bare whichever goes up first.

    By then the card may have gone up, and its twin have come to lie on the other parent.
    """
    lying = {card}
    for step in future:
        other, goes_up = CARD_OF_BIT[step >> 1], step & 1
        if goes_up and other in parents:
            takes_the_second = (other is parents[0]) == (card in lying)
            return parents[1] if takes_the_second else parents[0]
        if parents[0] in PARENTS["alternate"][other]:
            lying = lying - {other} if goes_up else lying | {other}
        if not lying:
            break
    return parents[0]
