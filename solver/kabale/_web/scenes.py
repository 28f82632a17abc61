"""All that the page shows of a game. Its frames name no card that the player has not seen."""

from kabale._formats.checking import check
from kabale._render import geometry, svg
from kabale._render.frames import frame, frames_of_move, in_words
from kabale._render.steps import describe
from kabale._render.terminal import spell
from kabale._rules.cards import DECK, SUITS
from kabale._rules.circles import only_circles
from kabale._rules.game import Position, played_out
from kabale._rules.moves import Move
from kabale._rules.showing import whereabouts
from kabale._rules.unseen import unseen_cards
from kabale._web.entering import EnteredTable
from kabale._web.played_game import PlayedGame
from kabale._web.saving import Json, saved

_LONGEST_NUMBER = 24


def scene(game: PlayedGame | EnteredTable, has_moved: bool = False) -> Json:
    """If a move has just been made, the frames show it happen."""
    if isinstance(game, EnteredTable):
        table = game.table
        particulars = _of_entry(game)
    else:
        table = game.position
        particulars = _of_played_game(game, has_moved)
    return {
        "saved": saved(game),
        "rules": str(table.game),
        "talon": table.game._traits.talon,
        "markings": svg.markings(table),
        "slots": {pile: {"x": x, "y": y} for pile, (x, y) in geometry.slots(table).items()},
        **particulars,
    }


def route(position: Position, move: Move) -> Json:
    """Which card goes to which pile. With no card, that is the pile to tap."""
    if move.card is None:
        return {"move": move, "card": None, "pile": position.game._traits.talon}
    return {"move": move, "card": move.card, "pile": str(move.column or move.card.suit)}


def suggestion(position: Position, move: Move) -> Json:
    """A move to draw on the table, and to tell of."""
    return route(position, move) | in_words(describe(position, move, position.play(move)))


def frames_of(game: PlayedGame, has_moved: bool = False) -> list[Json]:
    learned = game.learned
    if has_moved:
        before = game.positions[game.at - 1]
        frames = list(frames_of_move(before, game.played[-1], game.position, learned))
    else:
        frames = [frame(game.position, learned)]
    return [each | {"learned": learned} for each in frames]


def _of_played_game(game: PlayedGame, has_moved: bool) -> Json:
    position = game.position
    asked = game.awaiting_names
    free = unseen_cards(position) if game.is_followed else DECK
    steps = map(describe, game.positions, game.moves, game.positions[1:])
    return {
        "title": _title(game),
        "frames": frames_of(game, has_moved),
        "steps": list(map(in_words, steps)),
        "routes": [] if asked else [route(position, move) for move in position.legal_moves()],
        "ending": _ending(game),
        "has_been_won": game.has_been_won,
        "easy_finish": [] if game.is_followed else _easy_finish(position),
        "is_followed": game.is_followed,
        "is_midway": game.is_midway,
        "can_peek": not position._has_unseen,
        "way_past": _next_on_way_past(game),
        "asked": asked,
        "choices": DECK,
        "placed": {card: whereabouts(position, card) for card in DECK if card not in free},
        "set_aside": _why_set_aside(game),
    }


def _ending(game: PlayedGame) -> str | None:
    if game.position.is_won:
        return "won"
    return "stuck" if only_circles(game.view) else None


def _next_on_way_past(game: PlayedGame) -> Json | None:
    """If the table is one on a way past a mistake, however the player has come to it."""
    now = game.position._without_idle_redeals()
    for back_to, moves in game.ways_past:
        tables = played_out(game.start, moves)
        way = list(zip(tables, moves, strict=False))[back_to:]
        for number, (table, move) in enumerate(way, start=1):
            if table._without_idle_redeals() == now:
                return suggestion(game.position, move) | {"number": number, "of": len(way)}
    return None


def _why_set_aside(game: PlayedGame) -> Json | None:
    if not game.set_aside:
        return None
    first = len(game.moves) + 1
    last = len(game.line)
    which = f"Moves {first} to {last} are" if last > first else f"Move {first} is"
    end = game.as_known(len(game.moves))
    error = None if end._shows_unseen else check(end, game.set_aside[:1]).error
    cause = error.partition(": ")[2] if error else f"move {first - 1} shows a card to be named"
    return {"words": spell(f"{which} set aside, as {cause}."), "is_illegal": bool(error)}


def _title(game: PlayedGame) -> str:
    name = game.start.game._title
    if not game.number:
        return f"{name}, {'followed' if game.is_followed else 'your own deal'}"
    if len(game.number) > _LONGEST_NUMBER:
        return f"{name} deal {game.number[:_LONGEST_NUMBER]}..."
    return f"{name} deal {game.number}"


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
    if entry.lacks_pass:
        drawn["status"] = drawn["status"].replace("pass 1", "pass ?")
    if not entry.table.game._traits.has_foundations:  # a suit that is not entered is not finished
        drawn["spots"] = {key: at for key, at in drawn["spots"].items() if at.pile not in SUITS}
    asking = {
        "piles": entry.piles,
        "question": spell(entry.question),
        "counters": [{"name": name, **each._asdict()} for name, each in entry.counters.items()],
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
