"""Rewrite JSON as a text board: kabale's, Solvitaire's, lonelybot's or dealbreaker's."""

import json
import re
from typing import Any

from kabale._errors import InputError
from kabale._formats.spelling import read_card
from kabale._formats.text import Line, joined, quoted
from kabale._rules.game import Game
from kabale._rules.openings import dealt_heights

_PILES = ("stock", "reserve", "waste", "foundations", "foundation")
_COUNTS = ("passes_used", "face_down")
_KNOWN = {*_PILES, *_COUNTS, "tableau", "tableau piles", "game", "rules", "deal", "moves", "text"}
_DEALBREAKERS = {"piles", "redeals_used", "seed", "base_rank"}


def parse_json(lines: list[Line]) -> Any:
    """The JSON value on these lines. A comma before a closing bracket is let pass."""
    try:
        return json.loads(re.sub(r",(?=\s*+[\]}])", " ", joined(lines)), object_pairs_hook=_object)
    except (ValueError, RecursionError) as error:
        line = Line(lines[0].number + getattr(error, "lineno", 1) - 1, "")
        raise line.error(f"this is not valid JSON ({str(error).partition(':')[0]})") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(keys := {key.lower(): value for key, value in pairs}) < len(pairs):
        raise ValueError("a key is given twice")
    return keys


def as_board(game: Game, lines: list[Line], order: str | None) -> list[str]:
    keys = parse_json(lines)
    if str(keys.get("game") or game.name).strip().lower() not in (game.name, game._title.lower()):
        raise InputError(f"this is a deal of {quoted(str(keys['game']))}, not of {game.name}")
    if isinstance(deals := keys.get("deals"), list):  # from `kabale generate`
        if len(deals) != 1 or not isinstance(deals[0], dict):
            raise InputError(f"this JSON holds {len(deals)} deals: give one, or use --deals-from")
        keys |= deals[0]
    if isinstance(keys.get("piles"), dict) and keys.keys() <= _DEALBREAKERS:
        keys = keys["piles"] | {"passes_used": keys.get("redeals_used")}
        keys["tableau piles"] = keys.get("tableau")
    is_ours = keys.keys() >= {"game", "rules"} or keys.keys() >= {"deal", "difficulty"}
    columns, piles = _columns(keys, is_ours), {key: _cards(keys.get(key, [])) for key in _PILES}
    stock, is_solvitaires = piles["stock"], "tableau piles" in keys
    is_in_order = is_ours or is_solvitaires or "passes_used" in keys or stock == stock[::-1]
    if not is_in_order and order not in ("dealt", "columns", "minimal"):
        raise InputError(
            "kabale did not write this JSON, and programs draw the stock from either end: use "
            "--order columns if its first card is drawn first, or --order minimal if its last is"
        )
    is_backwards = is_solvitaires or (order == "minimal" and not is_ours)
    piles["stock"] = (stock[::-1] if is_backwards else stock) + piles.pop("reserve")
    is_under_way = list(map(len, columns)) != dealt_heights(game) or not stock
    if (is_ours or (is_solvitaires and is_under_way)) and "<" not in str(columns):
        keys.setdefault("face_down", [column.count("??") for column in columns])
    board = [f"{key}: {','.join(cards)}" for key, cards in piles.items()]
    for key in (key for key in _COUNTS if keys.get(key) is not None):
        board.append(f"{key.replace('_', ' ')}: {str(keys[key]).removesuffix('.0')}")
    return board + [f": {','.join(column)}" for column in columns]


def _columns(keys: dict[str, Any], is_ours: bool) -> list[list[str]]:
    tableau = keys.get("tableau piles", keys.get("tableau"))
    if not isinstance(tableau, list):
        fault = 'it has no list of columns under "tableau" or "tableau piles"'
    elif (unknown := keys.keys() - _KNOWN) and not is_ours:
        fault = f"the key {quoted(min(unknown))} is not known"
    else:
        return list(map(_cards, tableau))
    raise InputError(f"this JSON is in a format that kabale does not read: {fault}; give a board")


def _cards(pile: Any) -> list[str]:
    """From a list, or a list of lists. dealbreaker has ~ before a face-down card."""
    if not isinstance(pile, list):
        raise InputError(f"a pile must be a list of cards, not {quoted(str(pile))}")
    names = [str(n).strip() for each in pile for n in (each if isinstance(each, list) else [each])]
    cards = [read_card(name.removeprefix("~"), name.startswith("~")) for name in names]
    return [f"<{each.card}>" if each.bracketed or each.lower_case else each.card for each in cards]
