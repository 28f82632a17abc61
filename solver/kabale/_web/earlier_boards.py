"""What a board of a game tells of the cards that an earlier board of that game hides."""

from collections.abc import Iterator
from dataclasses import replace

from kabale._rules.cards import KING, UNSEEN, Card
from kabale._rules.game import Pile, Position
from kabale._rules.unseen import unseen_cards

_RESERVE_COLUMNS = 3


def with_all_known(earlier: Position, later: Position) -> Position:
    """The earlier board, with a name for each `??` that the later one settles."""
    free = unseen_cards(earlier)
    tableau = tuple(
        _filled(column, _still_as_dealt(later, index), free)
        for index, column in enumerate(earlier.tableau)
    )
    return with_talon_known(replace(earlier, tableau=tableau), later)


def _still_as_dealt(board: Position, index: int) -> Pile:
    """The cards at the bottom of a column that have never moved."""
    column = board.tableau[index]
    hidden = board.face_down[index]
    if hidden:
        return column[: hidden + 1]  # had the one on them moved, another would have turned up
    traits = board.game._traits
    got_reserve = not traits.has_stock and not board._talon and index < _RESERVE_COLUMNS
    if not column or traits.any_on_space or got_reserve or column[0].rank == KING:
        return ()  # the column may have been emptied, and filled again
    return column[:1]


def with_talon_known(earlier: Position, later: Position) -> Position:
    """Stock and waste keep their order, and only lose cards to the rest of the table.

    So the later talon is the earlier one with gaps. A card is settled if it is the same wherever
    the gaps may be, and each card that gets a name narrows that down.
    """
    size = len(earlier._talon)
    # For each place in the earlier talon, how many of the cards before it may have stayed.
    stayed_before = [{0}]
    for index in range(size):
        fates = (_fates(earlier, later, index, stayed) for stayed in stayed_before[index])
        stayed_before.append({after for each in fates for after, _ in each})

    names = [UNSEEN] * size
    stayed_after = {len(later._talon)}
    for index in reversed(range(size)):
        fits = {
            (stayed, name)
            for stayed in stayed_before[index]
            for after, name in _fates(earlier, later, index, stayed)
            if after in stayed_after
        }
        stayed_after = {stayed for stayed, _ in fits}
        possible = {name for _, name in fits}
        if len(possible) == 1:
            names[index] = possible.pop()

    talon = _filled(earlier._talon, tuple(names), unseen_cards(earlier))
    drawn = len(earlier._others.waste)
    return earlier._with_others(waste=talon[:drawn], undealt=talon[drawn:])


def _fates(
    earlier: Position, later: Position, index: int, stayed: int
) -> Iterator[tuple[int, Card]]:
    """What may have become of a card of the earlier talon, if so many before it have stayed.

    Each fate is how many have then stayed, and the card's name in the later talon.
    """
    card = earlier._talon[index]
    is_unknown_later = card in unseen_cards(later)
    may_have_left = card is UNSEEN or not (is_unknown_later or card in later._talon)
    if may_have_left and index < len(earlier._talon) - _undrawn_since(earlier, later):
        yield stayed, UNSEEN
    for name in later._talon[stayed : stayed + 1]:
        if card in (name, UNSEEN) or (name is UNSEEN and is_unknown_later):
            yield stayed + 1, name


def _undrawn_since(earlier: Position, later: Position) -> int:
    """How many cards at the end of the stock have stayed there. Only limited passes are counted."""
    is_same_pass = earlier._others.redeals == later._others.redeals
    return len(later._others.undealt) if is_same_pass and later.game._traits.limits_passes else 0


def _filled(pile: Pile, names: Pile, free: list[Card]) -> Pile:
    """The pile with each `??` replaced by the name in its place, if no other card has that."""
    named = zip(pile, names, strict=False)
    known = tuple(name if card is UNSEEN and name in free else card for card, name in named)
    return known + pile[len(known) :]
