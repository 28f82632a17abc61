"""Refuse a position that no game under its rules leads to. The engine counts on these checks.

They are necessary conditions: a position is refused only when it is surely out of reach.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from kabale._errors import InputError
from kabale._rules.cards import DECK, FULL_SUITS, KING, SUITS, UNSEEN, Card
from kabale._rules.game import Position

_MAX_NAMED = 8
_STOCK_SIZE = 24
_RESERVE_SIZE = 3


def check_reachable(position: Position) -> None:
    """Raise InputError, with what is wrong and where, unless the rules may lead here."""
    traits = position.game._traits
    size = len(position._talon)
    if not traits.has_stock and size not in (0, _RESERVE_SIZE):
        raise InputError(f"the reserve has {_RESERVE_SIZE} cards, or none once dealt, not {size}")
    _check_cards(position)
    _check_columns(position)
    _check_face_down(position)
    _check_face_up(position)
    if traits.has_stock:
        _check_stock(position)


def check_deck(placed: Iterable[tuple[str, Card]], suits: str = SUITS) -> None:
    """Raise InputError unless these suits have each card once. A card comes with where it lies."""
    places = defaultdict(list)
    for place, card in placed:
        places[card].append(place)
    count = sum(map(len, places.values()))
    wanted = KING * len(suits)
    unseen = places.pop(UNSEEN, [])
    repeated = [
        f"{card} appears {len(where)} times ({_some(where)})"
        for card, where in places.items()
        if len(where) > 1
    ]
    faults = [] if count == wanted else [f"there are {count} cards where {wanted} are needed"]
    faults += [_some(repeated)] if repeated else []
    missing = [card for card in DECK if card.suit in suits and card not in places]
    if missing and not unseen:
        faults.append(f"{_some(missing)} {'is' if len(missing) == 1 else 'are'} missing")
    if faults:
        raise InputError("; ".join(faults))


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _MAX_NAMED} more" if len(names) > _MAX_NAMED else ""
    return ", ".join(names[:_MAX_NAMED]) + more


def _check_cards(position: Position) -> None:
    traits = position.game._traits
    others = position._others
    cards = position._cards
    cards += [card for suit in SUITS for card in others.foundation(suit)]
    if len(cards) == len(DECK) == len({*cards} - {UNSEEN}):
        return
    piles = {f"column {number}": column for number, column in enumerate(position.tableau, start=1)}
    piles |= {f"the {traits.talon}": others.undealt, "the waste": others.waste}
    piles["its foundation"] = sum(map(others.foundation, SUITS), ())
    home = zip(SUITS, position._home, others.foundations, strict=True)
    in_play = "".join(suit for suit, gone, on_foundation in home if gone == on_foundation)
    check_deck(((place, card) for place, pile in piles.items() for card in pile), in_play)


def _unreachable(reason: str) -> InputError:
    return InputError(f"the rules cannot reach this position: {reason}")


def _check_columns(position: Position) -> None:
    for index, face_up in enumerate(position._face_up):
        if position.face_down[index] and not face_up:
            raise _unreachable(f"column {index + 1} ends face down, but that card would turn up")
        if UNSEEN in face_up:
            raise InputError(f"column {index + 1} has ?? for a face-up card: say which card it is")


def _check_face_down(position: Position) -> None:
    game = position.game
    pairs = zip(position.face_down, game._traits.face_down, strict=True)
    for number, (hidden, dealt) in enumerate(pairs, start=1):
        if hidden <= dealt:
            continue
        fault = f"column {number} has {hidden} face down, and"
        option = game._options().get("hidden")
        if not option:
            raise _unreachable(f"{fault} is dealt only {dealt}")
        wide = max(n for n, count in enumerate(position.face_down, start=1) if count)
        deep = max(position.face_down)
        advice = " ".join(option.words((wide, deep))) if deep <= 6 else f"no {option.flag}"
        in_force = " ".join(option.words(game.rules["hidden"]))
        raise _unreachable(f"{fault} {in_force} deals it {dealt}; {advice} would fit")


def _check_face_up(position: Position) -> None:
    traits = position.game._traits
    for number, face_up in enumerate(position._face_up, start=1):
        for below, card in pairwise(face_up if traits.lift == "run" else ()):
            if card not in position.game._takes((below,)):
                raise _unreachable(
                    f"{card} cannot lie on a face-up {below} in column {number}; "
                    f"if {below} is face down, write <{below}>"
                )
        if face_up[-KING:] in FULL_SUITS and not (traits.has_foundations or traits.keep_suits):
            raise _unreachable(
                f"the finished suit in column {number} would have left the table; "
                "leave it out, or use --keep-suits"
            )


def _check_stock(position: Position) -> None:
    traits = position.game._traits
    stock, waste, _, redeals = position._others
    draw = traits.draw
    passes = traits.passes
    left = len(stock)
    size = len(stock + waste)
    if waste[-1:] == (UNSEEN,):
        raise InputError("the waste has ?? for its top card, which is last: say which card it is")
    if size > _STOCK_SIZE:
        raise _unreachable(f"stock and waste hold {size} cards, and start with {_STOCK_SIZE}")
    if passes is not None and redeals >= passes:
        raise _unreachable(
            f"the waste has been turned over {redeals} times, "
            f"and --passes {passes} allows {passes - 1}"
        )
    # A stock shrinks by whole draws from the size it had when this pass began.
    if left and all((start - left) % draw for start in range(size, _STOCK_SIZE + 1)):
        raise _unreachable(f"draws of {draw} cannot leave {left} in the stock; check --draw")
    if left and passes and not redeals and (_STOCK_SIZE - left) % draw:
        raise _unreachable(
            f"in the first pass, draws of {draw} cannot leave {left} in the stock; "
            "check --draw, or add a line such as 'Passes used: 1'"
        )
