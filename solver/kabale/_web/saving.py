"""A game as the JSON that the page keeps, and sends back with every request.

The page knows a deal again by its JSON, and opens what every earlier release has kept. So a new
key is written only where it has something to say, and is never required.
"""

from typing import Any

from kabale._errors import InputError, whole_number
from kabale._rules.cards import DECK, KING, SUITS, Card
from kabale._rules.game import Game, OtherPiles, Pile, Position
from kabale._rules.games import GAMES
from kabale._rules.moves import COLUMNS, Move
from kabale._rules.reachable import check_reachable
from kabale._web.entering import EnteredTable
from kabale._web.played_game import PlayedGame, WayPast

Json = dict[str, Any]

_MAX_CARDS = 3 * len(DECK)  # an entry may count its unseen cards more than once


def saved(game: PlayedGame | EnteredTable) -> Json:
    if isinstance(game, EnteredTable):
        table = game.table
        data = _fields(game, always=("pile", "is_fresh"), if_any=("has_pass", "can_undo"))
        if game.stock_size is not None:
            data["stock_size"] = game.stock_size
    else:
        table = game.start
        data = _fields(
            game,
            always=("number", "moves", "at", "named_at"),
            if_any=("set_aside", "can_undo", "ways_past", "counted"),
        )
    if game.later_board:
        data["later_board"] = _piles(game.later_board)
    return {"game": table.game.name, "rules": table.game.rules, **_piles(table), **data}


def _fields(game: object, always: tuple[str, ...], if_any: tuple[str, ...]) -> Json:
    names = [*always, *(name for name in if_any if getattr(game, name))]
    return {name: getattr(game, name) for name in names}


def _piles(table: Position) -> Json:
    return {"tableau": table.tableau, "face_down": table.face_down, **table._others._asdict()}


def restored(data: Json) -> PlayedGame | EnteredTable:
    try:
        game = game_named(data["game"], data["rules"])
        table = _restored_table(game, data)
        later_board = None
        if "later_board" in data:
            later_board = _restored_table(game, data["later_board"])
            check_reachable(later_board)
        restore = _restored_entry if "pile" in data else _restored_game
        return restore(table, later_board, data)
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise InputError(f"the saved game is damaged: {error}") from None


def game_named(name: str, rules: Json) -> Game:
    if name not in GAMES:
        raise InputError(f"{name!r} is not a game: choose {' or '.join(GAMES)}")
    strange = rules.keys() - GAMES[name]._options()
    if strange:
        raise InputError(f"{min(strange)!r} is not a rule of {name.title()}")
    return GAMES[name](**rules)


def _restored_entry(table: Position, later_board: Position | None, data: Json) -> EnteredTable:
    stock_size = data.get("stock_size")
    if stock_size is not None:
        stock_size = whole_number("stock_size", stock_size, 0, len(DECK))
    entry = EnteredTable(
        table,
        is_fresh=bool(data["is_fresh"]),
        stock_size=stock_size,
        has_pass="has_pass" in data,
        can_undo="can_undo" in data,
        later_board=later_board,
    )
    return entry.turn_to(data["pile"])


def _restored_game(start: Position, later_board: Position | None, data: Json) -> PlayedGame:
    check_reachable(start)
    ways = data.get("ways_past", ())
    game = PlayedGame(
        start,
        number=str(data["number"]),
        moves=_moves(data["moves"]),
        named_at={Card(card): int(at) for card, at in data["named_at"].items()},
        set_aside=_moves(data.get("set_aside", [])),
        can_undo="can_undo" in data,
        ways_past=tuple(WayPast(int(back_to), _moves(moves)) for back_to, moves in ways),
        counted=data.get("counted"),
        later_board=later_board,
    )
    return game.go_to(int(data["at"]))


def _restored_table(game: Game, data: Json) -> Position:
    tableau = tuple(_cards(data["tableau"][index]) for index in range(COLUMNS))
    face_down = tuple(
        whole_number("face_down", data["face_down"][index], 0, len(column))
        for index, column in enumerate(tableau)
    )
    tops = (data["foundations"][index] for index in range(len(SUITS)))
    others = OtherPiles(
        undealt=_cards(data["undealt"]),
        waste=_cards(data["waste"]),
        foundations=tuple(whole_number("a foundation", top, 0, KING) for top in tops),
        redeals=whole_number("redeals", data["redeals"], 0),
    )
    table = game._position(tableau, face_down, others)
    whole_number("the number of cards", len(table._cards), 0, _MAX_CARDS)
    return table


def _cards(names: list[str]) -> Pile:
    return tuple(map(Card, names))


def _moves(words: list[str]) -> tuple[Move, ...]:
    return tuple(map(Move, words))
