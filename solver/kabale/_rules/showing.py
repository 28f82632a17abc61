"""Follow a real game: put names to the `??` that a move shows.

A `??` stays where it was dealt until it is named, so the `??` of a game keep their order. One
list with an entry for each therefore fills them in at any earlier moment too, with `completed`.
"""

from collections.abc import Sequence
from itertools import accumulate

from kabale._errors import InputError
from kabale._rules.cards import UNSEEN, Card
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, unseen_cards


def names_of_unseen(view: Position, move: Move, shown: Sequence[Card]) -> list[Card]:
    """For each `??` of the view, what a legal move has shown it to be, or else `??` again."""
    # A card of the reserve may finish a suit and so turn up one more, but only once it is named.
    named = dict(zip(_places_shown(view, move), shown, strict=False))
    places = _places_shown(completed(view, _names(view, named)), move)
    if len(shown) != len(places):
        raise InputError(_how_to_name(view, move, places, shown))
    named = dict(zip(places, shown, strict=True))
    for place, card in named.items():
        _check_name(view, place, card, shown)
    names = _names(view, named)
    if completed(view, names).play(move)._shows_unseen:
        raise InputError(f"{move} leaves ?? for a card that lies face up: say which card it is")
    return names


def _places_shown(before: Position, move: Move) -> list[int]:
    """Where in `before._cards` the cards lie that the move shows, in the order of their turning."""
    after, (undealt, waste, _, _) = before.play(move), before._others
    starts = list(accumulate(map(len, (*before.tableau, waste)), initial=0))
    places = [starts[-1] + count for count in range(len(undealt) - len(after._others.undealt))]
    if len(waste) > 1 and move.card is waste[-1]:
        places.append(starts[-1] - 2)
    turned = [index for index, now in enumerate(after.face_down) if now < before.face_down[index]]
    turned.sort(key=lambda index: index + 1 == move.column)
    return places + [starts[index] + after.face_down[index] for index in turned]


def _names(view: Position, named: dict[int, Card]) -> list[Card]:
    return [named.get(place, card) for place, card in enumerate(view._cards) if card is UNSEEN]


def _how_to_name(view: Position, move: Move, places: list[int], shown: Sequence[Card]) -> str:
    if not places:
        return f"{move} shows no card: leave out ={'/'.join(shown)}"
    spare, cards = iter(unseen_cards(view)), view._cards
    example = "/".join(next(spare) if cards[place] is UNSEEN else cards[place] for place in places)
    count = "a card" if len(places) == 1 else f"{len(places)} cards"
    fault = f"shows {count}, not {len(shown)}" if shown else "turns up a card that is given as ??"
    order = ", in the order in which they were turned" if len(places) > 1 else ""
    return f"{move} {fault}: name what you saw after ={order}, as in {move}={example}"


def _check_name(view: Position, place: int, card: Card, shown: Sequence[Card]) -> None:
    there = view._cards[place]
    if card is UNSEEN or card is there:
        return
    if there is not UNSEEN:
        raise InputError(f"the board has {there} where the move shows {card}")
    if shown.count(card) > 1:
        raise InputError(f"{card} is named twice")
    if card not in unseen_cards(view):
        raise InputError(f"{card} cannot turn up, since it {_whereabouts(view, card)}")


def _whereabouts(view: Position, card: Card) -> str:
    traits, others = view.game._traits, view._others
    piles = {f"column {number}": pile for number, pile in enumerate(view.tableau, start=1)}
    piles |= {"the waste": others.waste, f"the {traits.talon}": others.undealt}
    gone = "is on its foundation" if traits.goal == "foundations" else "has left with its suit"
    return next((f"is already in {name}" for name, pile in piles.items() if card in pile), gone)
