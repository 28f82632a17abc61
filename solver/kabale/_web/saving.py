"""A game as the JSON that the page keeps, and sends back with every request."""

from typing import Any

from kabale._errors import InputError, whole_number
from kabale._rules.cards import DECK, KING, SUITS, Card
from kabale._rules.game import Game, OtherPiles, Position
from kabale._rules.games import GAMES
from kabale._rules.moves import COLUMNS, Move
from kabale._rules.reachable import check_reachable
from kabale._web.entering import EnteredTable
from kabale._web.played_game import PlayedGame

Json = dict[str, Any]

_MAX_CARDS = 3 * len(DECK)  # an entry may count its unseen cards more than once


def saved(game: PlayedGame | EnteredTable) -> Json:
    table = game.table if isinstance(game, EnteredTable) else game.start
    data: Json = {"game": table.game.name, "rules": table.game.rules}
    data |= {"tableau": table.tableau, "face_down": table.face_down, **table._others._asdict()}
    if isinstance(game, EnteredTable):
        typed = {} if game.stock_size is None else {"stock_size": game.stock_size}
        return data | {"pile": game.pile, "is_fresh": game.is_fresh} | typed
    # The page knows a deal again by its JSON, so that must not gain a key.
    data |= {name: each for name in ("set_aside", "can_undo") if (each := getattr(game, name))}
    return data | {name: getattr(game, name) for name in ("number", "moves", "at", "named_at")}


def restored(data: Json) -> PlayedGame | EnteredTable:
    try:
        table = _restored_table(data)
        if "pile" in data:
            size = data.get("stock_size")
            size = None if size is None else whole_number("stock_size", size, 0, len(DECK))
            return EnteredTable(table, "", bool(data["is_fresh"]), size).turn_to(data["pile"])
        check_reachable(table)
        moves = tuple(map(Move, data["moves"]))
        named_at = {Card(card): int(at) for card, at in data["named_at"].items()}
        set_aside, can_undo = tuple(map(Move, data.get("set_aside", ()))), "can_undo" in data
        game = PlayedGame(table, str(data["number"]), moves, 0, named_at, set_aside, can_undo)
        return game.go_to(int(data["at"]))
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"the saved game is damaged: {error}") from None


def game_named(name: str, rules: Json) -> Game:
    if name not in GAMES:
        raise InputError(f"{name!r} is not a game: choose {' or '.join(GAMES)}")
    if strange := rules.keys() - GAMES[name]._options():
        raise InputError(f"{min(strange)!r} is not a rule of {name.title()}")
    return GAMES[name](**rules)


def _restored_table(data: Json) -> Position:
    piles = *(data["tableau"][index] for index in range(COLUMNS)), data["undealt"], data["waste"]
    *tableau, undealt, waste = (tuple(map(Card, pile)) for pile in piles)
    face_down = tuple(
        whole_number("face_down", data["face_down"][index], 0, len(column))
        for index, column in enumerate(tableau)
    )
    tops = (data["foundations"][index] for index in range(len(SUITS)))
    heights = tuple(whole_number("a foundation", top, 0, KING) for top in tops)
    others = OtherPiles(undealt, waste, heights, whole_number("redeals", data["redeals"], 0))
    table = game_named(data["game"], data["rules"])._position(tuple(tableau), face_down, others)
    whole_number("the number of cards", len(table._cards), 0, _MAX_CARDS)
    return table
