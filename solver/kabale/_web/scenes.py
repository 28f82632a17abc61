"""All that the page shows of a game. Its frames name no card that the player has not seen."""

from kabale._formats.checking import check
from kabale._render import geometry, svg
from kabale._render.frames import frame, frames_of_move, in_words
from kabale._render.steps import describe
from kabale._render.terminal import spell
from kabale._rules.cards import DECK, SUITS
from kabale._rules.circles import only_circles
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.showing import whereabouts
from kabale._rules.unseen import unseen_cards
from kabale._web.entering import EnteredTable
from kabale._web.played_game import PlayedGame
from kabale._web.saving import Json, saved

_LONGEST_NUMBER = 24


def scene(game: PlayedGame | EnteredTable, has_moved: bool = False) -> Json:
    """If a move has just been made, the frames show it happen."""
    table = game.table if isinstance(game, EnteredTable) else game.position
    return {
        "saved": saved(game),
        "rules": str(table.game),
        "talon": table.game._traits.talon,
        "markings": svg.markings(table),
        "slots": {pile: {"x": x, "y": y} for pile, (x, y) in geometry.slots(table).items()},
        **(_of_entry(game) if isinstance(game, EnteredTable) else _of_played_game(game, has_moved)),
    }


def route(position: Position, move: Move) -> Json:
    """Which card goes to which pile. With no card, that is the pile to tap."""
    if move.card is None:
        return {"move": move, "card": None, "pile": position.game._traits.talon}
    return {"move": move, "card": move.card, "pile": str(move.column or move.card.suit)}


def _of_played_game(game: PlayedGame, has_moved: bool) -> Json:
    position, positions, asked = game.position, game.positions, game.awaiting_names
    free = unseen_cards(position) if game.is_followed else DECK
    if has_moved:
        frames = list(
            frames_of_move(positions[game.at - 1], game.played[-1], position, game.learned)
        )
    else:
        frames = [frame(position, game.learned)]
    return {
        "title": _title(game),
        "frames": [each | {"learned": game.learned} for each in frames],
        "steps": list(map(in_words, map(describe, positions, game.moves, positions[1:]))),
        "routes": [] if asked else [route(position, move) for move in position.legal_moves()],
        "ending": "won" if position.is_won else "stuck" if only_circles(game.view) else None,
        "easy_finish": [] if game.is_followed else _easy_finish(position),
        "is_followed": game.is_followed,
        "can_peek": not position._has_unseen,
        "asked": asked,
        "choices": DECK,
        "placed": {card: whereabouts(position, card) for card in DECK if card not in free},
        "set_aside": _why_set_aside(game),
    }


def _why_set_aside(game: PlayedGame) -> Json | None:
    if not (count := len(game.set_aside)):
        return None
    first = len(game.moves) + 1
    which = f"Moves {first} to {first + count - 1} are" if count > 1 else f"Move {first} is"
    end = game.as_known(len(game.moves))
    error = None if end._shows_unseen else check(end, game.set_aside[:1]).error
    cause = error.partition(": ")[2] if error else f"move {first - 1} shows a card to be named"
    return {"words": spell(f"{which} set aside, as {cause}."), "is_illegal": bool(error)}


def _title(game: PlayedGame) -> str:
    name, number = game.start.game._title, game.number
    if not number:
        return f"{name}, {'followed' if game.is_followed else 'your own deal'}"
    return f"{name} deal {number[:_LONGEST_NUMBER]}{'...' * (len(number) > _LONGEST_NUMBER)}"


def _easy_finish(position: Position) -> list[Move]:
    """The rest of the game, if all is on view and it only remains to put the cards up."""
    if any(position.face_down) or position._others.undealt:
        return []
    line = []
    while ups := [move for move in position.legal_moves() if move.to_foundation]:
        line.append(min(ups, key=lambda move: move.card.rank if move.card else 0))
        position = position.play(line[-1])
    return line if position.is_won else []


def _of_entry(entry: EnteredTable) -> Json:
    drawn: Json = frame(entry.whole, shown=())
    drawn["status"] = "" if entry.is_fresh else geometry.status(entry.whole)
    if not entry.table.game._traits.has_foundations:  # a suit that is not entered is not finished
        drawn["spots"] = {key: at for key, at in drawn["spots"].items() if at.pile not in SUITS}
    asking = {
        "piles": entry.piles,
        "question": spell(entry.question),
        "counters": list(entry.counters.items()),
    }
    return {
        "title": f"{entry.table.game._title}, followed",
        "frames": [drawn],
        **dict.fromkeys(("steps", "routes", "easy_finish", "asked"), ()),
        "is_followed": True,
        "choices": entry.choices,
        "placed": entry.placed,
        "entry": asking,
    }
