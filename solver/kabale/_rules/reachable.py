"""Refuse a position that no game under its rules leads to. The engine counts on these checks.

They are necessary conditions: a position is refused only when it is surely out of reach.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

from kabale._errors import InputError
from kabale._rules.cards import DECK, KING, SUITS, UNSEEN, Card
from kabale._rules.game import Position
from kabale._rules.games.klondike import STOCK_SIZE, KlondikePosition, accepts
from kabale._rules.games.scorpion import FULL_SUITS, ScorpionPosition

_MOST_NAMED = 8


def check_reachable(position: Position) -> None:
    """Raise InputError, with what is wrong and where, unless the rules may lead here."""
    if isinstance(position, KlondikePosition):
        _check_klondike(position)
    elif isinstance(position, ScorpionPosition):
        _check_scorpion(position)


def check_deck(placed: Iterable[tuple[str, Card]], suits: str = SUITS) -> None:
    """Raise InputError unless these suits have each card once. A card comes with where it lies."""
    places = defaultdict(list)
    for place, card in placed:
        places[card].append(place)
    count, wanted = sum(map(len, places.values())), KING * len(suits)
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


def _some(names: list[str] | list[Card]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _in_tableau(position: Position) -> list[tuple[str, Card]]:
    return [
        (f"column {number}", card)
        for number, column in enumerate(position.tableau, start=1)
        for card in column
    ]


def _unreachable(reason: str) -> InputError:
    return InputError(f"the rules cannot reach this position: {reason}")


def _check_columns(position: Position) -> None:
    for index, column in enumerate(position.tableau):
        face_up = column[position.face_down[index] :]
        if position.face_down[index] and not face_up:
            raise _unreachable(f"column {index + 1} ends face down, but that card would turn up")
        if UNSEEN in face_up:
            raise InputError(f"column {index + 1} has ?? for a face-up card: say which card it is")


def _check_klondike(position: KlondikePosition) -> None:
    check_deck(
        _in_tableau(position)
        + [("the stock", card) for card in position.stock]
        + [("the waste", card) for card in position.waste]
        + [("its foundation", card) for card in DECK if card.rank <= position._height(card.suit)]
    )
    _check_columns(position)
    for index, (column, hidden) in enumerate(
        zip(position.tableau, position.face_down, strict=True)
    ):
        if hidden > index:
            raise _unreachable(
                f"column {index + 1} has {hidden} face down, and is dealt only {index}"
            )
        for below, card in pairwise(column[hidden:]):
            if not accepts((below,), card):
                raise _unreachable(
                    f"{card} cannot lie on a face-up {below} in column {index + 1}; "
                    f"if {below} is face down, write <{below}>"
                )
    if position.waste[-1:] == (UNSEEN,):
        raise InputError("the waste has ?? for its top card, which is last: say which card it is")
    _check_stock(position)


def _check_stock(position: KlondikePosition) -> None:
    game, left, size = position.game, len(position.stock), len(position._talon)
    if size > STOCK_SIZE:
        raise _unreachable(f"stock and waste hold {size} cards, and start with {STOCK_SIZE}")
    if game.passes is not None and position.redeals >= game.passes:
        raise _unreachable(
            f"the waste has been turned over {position.redeals} times, "
            f"and --passes {game.passes} allows {game.passes - 1}"
        )
    # A stock shrinks by whole draws from the size it had when this pass began.
    if left and all((start - left) % game.draw for start in range(size, STOCK_SIZE + 1)):
        raise _unreachable(f"draws of {game.draw} cannot leave {left} in the stock; check --draw")
    if left and game.passes and not position.redeals and (STOCK_SIZE - left) % game.draw:
        raise _unreachable(
            f"in the first pass, draws of {game.draw} cannot leave {left} in the stock; "
            "check --draw, or add a line such as 'Passes used: 1'"
        )


def _check_scorpion(position: ScorpionPosition) -> None:
    if len(position.reserve) not in (0, 3):
        raise InputError(
            f"the reserve has 3 cards, or none once dealt, not {len(position.reserve)}"
        )
    placed = _in_tableau(position) + [("the reserve", card) for card in position.reserve]
    in_play = {card.suit for _, card in placed}
    gone = [] if position.game.keep_suits else [suit for suit in SUITS if suit not in in_play]
    if UNSEEN.suit in in_play:  # a suit with no card in sight may still be among the unseen
        gone = gone[: max(0, len(DECK) - len(placed)) // KING]
    check_deck(placed, "".join(suit for suit in SUITS if suit not in gone))
    _check_columns(position)
    _check_hidden(position)
    for index, column in enumerate(position.tableau):
        face_up = column[position.face_down[index] :]
        if face_up[-KING:] in FULL_SUITS and not position.game.keep_suits:
            raise _unreachable(
                f"the finished suit in column {index + 1} would have left the table; "
                "leave it out, or use --keep-suits"
            )


def _check_hidden(position: ScorpionPosition) -> None:
    columns, rows = position.game.hidden
    wide = max((n for n, hidden in enumerate(position.face_down, start=1) if hidden), default=0)
    deep = max(position.face_down)
    for index, hidden in enumerate(position.face_down):
        if hidden > (dealt := rows if index < columns else 0):
            advice = f"--hidden {wide}x{deep} would fit" if deep <= 6 else "no --hidden would fit"
            raise _unreachable(
                f"column {index + 1} has {hidden} face down, and --hidden {columns}x{rows} "
                f"deals it {dealt}; {advice}"
            )
