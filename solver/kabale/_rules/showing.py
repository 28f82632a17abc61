"""Follow a real game: put names to the `??` that a move shows.

A `??` stays in the column that it was dealt to until it is named, and those of the talon keep their
order. So a name that is given now fills in the same card at any earlier moment too.
"""

from collections.abc import Sequence
from itertools import accumulate

from kabale._errors import InputError
from kabale._rules.cards import UNSEEN, Card
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, unseen_cards

Place = tuple[str, int]
"""A pile, and how many of its cards lie lower."""


def names_of_unseen(view: Position, move: Move, shown: Sequence[Card]) -> list[Card]:
    """For each `??` of the view, what a legal move has shown it to be, or else `??` again."""
    # A card of the reserve may finish a suit and so turn up one more, but only once it is named.
    named = dict(zip(_indices_shown(view, move), shown, strict=False))
    indices = _indices_shown(completed(view, _names(view, named)), move)
    if len(shown) != len(indices):
        raise InputError(_how_to_name(view, move, indices, shown))
    named = dict(zip(indices, shown, strict=True))
    for index, card in named.items():
        _check_name(view, index, card, shown)
    names = _names(view, named)
    if completed(view, names).play(move)._shows_unseen:
        raise InputError(f"{move} leaves ?? for a card that lies face up: say which card it is")
    return names


def cards_shown_by(view: Position, move: Move) -> list[Card]:
    """In the order of their turning, with `??` for each that is unknown."""
    cards = view._cards
    return [cards[index] for index in _indices_shown(view, move)]


def unnamed_shown(view: Position, move: Move) -> list[Place]:
    """Where the `??` that a move shows lie after it, in the order of their turning."""
    places = unseen_places(view, view.play(move))
    return [places[index] for index in _indices_shown(view, move) if index in places]


def unseen_places(earlier: Position, now: Position) -> dict[int, Place]:
    """Where each `??` of an earlier position lies now, by its index in `earlier._cards`."""
    was = _unseen(earlier)
    lies = _unseen(now).values()
    in_columns = [place for place in was.values() if place[0].isdigit()]
    from_talon = [place for place in lies if place not in in_columns]
    return dict(zip(was, in_columns + from_talon, strict=True))


def check_unplaced(view: Position, card: Card) -> None:
    """Raise InputError unless one of the view's `??` may be this card."""
    if card is UNSEEN:
        raise InputError("say which card it is")
    if card not in unseen_cards(view):
        raise InputError(f"{card} cannot turn up, since it {whereabouts(view, card)}")


def _unseen(position: Position) -> dict[int, Place]:
    talon = position.game._traits.talon
    undealt, waste, _, _ = position._others
    piles = {str(number): pile for number, pile in enumerate(position.tableau, start=1)}
    piles["waste"] = waste
    places = [(pile, depth) for pile, cards in piles.items() for depth in range(len(cards))]
    depths = range(len(undealt))
    places += [(talon, depth) for depth in (reversed(depths) if talon == "stock" else depths)]
    return {index: places[index] for index, card in enumerate(position._cards) if card is UNSEEN}


def _indices_shown(before: Position, move: Move) -> list[int]:
    """Where in `before._cards` the cards lie that the move shows, in the order of their turning."""
    after = before.play(move)
    undealt, waste, _, _ = before._others
    starts = list(accumulate(map(len, (*before.tableau, waste)), initial=0))
    indices = [starts[-1] + count for count in range(len(undealt) - len(after._others.undealt))]
    if len(waste) > 1 and move.card is waste[-1]:
        indices.append(starts[-1] - 2)
    turned = [index for index, now in enumerate(after.face_down) if now < before.face_down[index]]
    turned.sort(key=lambda index: index + 1 == move.column)
    return indices + [starts[index] + after.face_down[index] for index in turned]


def _names(view: Position, named: dict[int, Card]) -> list[Card]:
    return [named.get(index, card) for index, card in enumerate(view._cards) if card is UNSEEN]


def _how_to_name(view: Position, move: Move, indices: list[int], shown: Sequence[Card]) -> str:
    if not indices:
        return f"{move} shows no card: leave out ={'/'.join(shown)}"
    spare = iter(unseen_cards(view))
    cards = view._cards
    example = "/".join(next(spare) if cards[index] is UNSEEN else cards[index] for index in indices)
    count = "a card" if len(indices) == 1 else f"{len(indices)} cards"
    fault = f"shows {count}, not {len(shown)}" if shown else "turns up a card that is given as ??"
    order = ", in the order in which they were turned" if len(indices) > 1 else ""
    return f"{move} {fault}: name what you saw after ={order}, as in {move}={example}"


def _check_name(view: Position, index: int, card: Card, shown: Sequence[Card]) -> None:
    there = view._cards[index]
    if card is UNSEEN or card is there:
        return
    if there is not UNSEEN:
        raise InputError(f"the board has {there} where the move shows {card}")
    if shown.count(card) > 1:
        raise InputError(f"{card} is named twice")
    check_unplaced(view, card)


def whereabouts(view: Position, card: Card) -> str:
    traits = view.game._traits
    others = view._others
    piles = {f"column {number}": pile for number, pile in enumerate(view.tableau, start=1)}
    piles |= {"the waste": others.waste, f"the {traits.talon}": others.undealt}
    gone = "is on its foundation" if traits.goal == "foundations" else "has left with its suit"
    return next((f"is already in {name}" for name, pile in piles.items() if card in pile), gone)
