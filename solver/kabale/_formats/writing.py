"""Write a position in any format that can hold it."""

import json
import re
from collections.abc import Callable, Iterable
from typing import Any

from kabale._errors import InputError
from kabale._formats.decks import DIGITS
from kabale._formats.piles import needs_passes_used
from kabale._rules.cards import SUITS, UNSEEN, Card
from kabale._rules.deals.shuffles import exact_number
from kabale._rules.game import Position
from kabale._rules.openings import deck_of, has_opening_shape, is_opening


def write_position(position: Position, format: str = "board") -> str:
    """The position as text that `read_position` reads back. docs/deals.md lists the formats."""
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a format: choose {', '.join(FORMATS)}")
    if format in _KLONDIKE_ONLY and position.game.name != "klondike":
        raise InputError(f"the {format} format holds only Klondike")
    if format != "board" and position._has_unseen:
        raise InputError(f"the {format} format cannot hold unseen cards (??): use the board format")
    if format in _OPENINGS_ONLY and not is_opening(position):
        raise InputError(f"the {format} format cannot hold a game under way: use the board format")
    return FORMATS[format](position)


def json_keys(position: Position) -> dict[str, Any]:
    """The position as `kabale deal --json` gives it."""
    keys: dict[str, Any] = {"tableau": _columns(position, str.lower)}
    talon = position.game._traits.talon
    others = position._others
    keys[talon] = list(others.undealt)
    if talon == "stock" and not is_opening(position):
        keys["waste"] = list(others.waste)
        keys["foundations"] = [list(others.foundation(suit)) for suit in SUITS]
        keys["passes_used"] = others.redeals
    return keys


def board_parts(position: Position) -> tuple[list[str], list[list[str]]]:
    """The labelled lines of the text board, and the cards of each column as it writes them."""
    talon = position.game._traits.talon
    others = position._others
    lines = [_line("Talon", others.undealt)]
    if talon == "stock" and not is_opening(position):
        tops = [card for suit in SUITS for card in others.foundation(suit)[-1:]]
        lines = [_line("Foundations", tops), *lines]
        lines += [_line("Waste", others.waste), f"Passes used: {others.redeals}"]
    elif talon == "reserve" and not others.undealt:
        lines = ["Reserve: dealt"]
    if hidden := position.game._unusual_rules.get("hidden"):
        lines.append("Hidden: {}x{}".format(*hidden))
    if has_opening_shape(position) and not is_opening(position):
        # Without this line, a table with no brackets left on it would pass for a fresh deal.
        lines.append(f"Face down: {' '.join(map(str, position.face_down))}")
    elif talon == "reserve" and not any(position.face_down) and not is_opening(position):
        lines.append("Face down: none")
    return lines, _columns(position, lambda card: card if card is UNSEEN else f"<{card}>")


def _board(position: Position) -> str:
    """Under another layout, a fresh deal's columns could pass for rows, and so are numbered."""
    lines, columns = board_parts(position)
    if is_opening(position) and "hidden" not in position.game._unusual_rules:
        return "\n".join([*lines, *map(" ".join, columns)])
    return "\n".join([*lines, *(_line(str(n), column) for n, column in enumerate(columns, 1))])


def _line(label: str, cards: Iterable[str]) -> str:
    return f"{label}: {' '.join(cards) or '-'}"


def _columns(position: Position, face_down: Callable[[Card], str]) -> list[list[str]]:
    return [
        [*map(face_down, column[:hidden]), *column[hidden:]]
        for column, hidden in zip(position.tableau, position.face_down, strict=True)
    ]


def _other_json(position: Position, is_lonelybots: bool = False) -> str:
    """Solvitaire's JSON or lonelybot's. Both spell a ten 10, and neither counts passes."""
    if position._others.redeals or needs_passes_used(position):
        raise InputError("this JSON format cannot hold the passes used: use the board format")
    if has_opening_shape(position) and not is_opening(position):
        raise InputError("in this JSON format the game would pass for a fresh deal: use the board")
    columns = _columns(position, str.capitalize if is_lonelybots else str.lower)
    others = position._others
    piles: dict[str, Any] = {"tableau piles": columns, "stock": others.undealt[::-1]}
    if is_lonelybots:
        piles |= {"waste": others.waste, "foundation": list(map(others.foundation, "HDCS"))}
    else:
        optional = {"waste": others.waste, "foundations": sum(map(others.foundation, SUITS), ())}
        piles |= {key: cards for key, cards in optional.items() if cards}
    lines = [f'"{key}": {re.sub("[Tt]", "10", json.dumps(cards))}' for key, cards in piles.items()]
    return "{" + ",\n ".join(lines) + "}"


FORMATS: dict[str, Callable[[Position], str]] = {
    "board": _board,
    "solvitaire": _other_json,
    "lonelybot": lambda position: _other_json(position, is_lonelybots=True),
    "deck": lambda position: "".join(map(DIGITS.__getitem__, deck_of(position))),
    "dealt": lambda position: " ".join(deck_of(position)),
    "minimal": lambda position: " ".join(sum(position.tableau, ()) + position._talon[::-1]),
    "exact": lambda position: f"exact:{exact_number(deck_of(position))}",
}
_KLONDIKE_ONLY = {"lonelybot", "minimal", "exact"}  # other programs' formats go by the game's name
_OPENINGS_ONLY = {"deck", "dealt", "minimal", "exact"}
