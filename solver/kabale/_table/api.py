"""What the page may ask: an address for each thing that a player can do, or want to know."""

from collections.abc import Callable
from functools import wraps
from threading import BoundedSemaphore
from typing import Any, TypeVar

from flask import Blueprint, abort, request

from kabale._engine.compiler import under_way
from kabale._errors import IllegalMoveError, InputError, KabaleError
from kabale._render.frames import spell
from kabale._rules.cards import Card
from kabale._rules.game import Game
from kabale._rules.moves import Move
from kabale._table import advice, dealing, following
from kabale._table.entering import EnteredTable
from kabale._table.played_game import PlayedGame
from kabale._table.saving import Json, game_named, restored
from kabale._table.scenes import scene

MAX_SEARCHES = 4

Kind = TypeVar("Kind")

api = Blueprint("api", __name__)
_searches = BoundedSemaphore(MAX_SEARCHES)


@api.errorhandler(KabaleError)
def _name_the_cause(error: KabaleError) -> tuple[Json, int]:
    """Cards get their symbols, except in what is said of a text."""
    cause = str(error) if request.path.startswith("/new") else spell(str(error))
    if isinstance(error, IllegalMoveError) and request.path in ("/move", "/talon"):
        cause = cause.partition(": ")[2]  # the player knows which move it was
    return {"error": f"{cause[:1].upper()}{cause[1:]}."}, 400


def _field(name: str, kind: type[Kind]) -> Kind:
    body = request.get_json()
    value = body.get(name) if isinstance(body, dict) else None
    if not isinstance(value, kind):
        raise InputError(f"the request needs {name!r}, of type {kind.__name__}")
    return value


def _game() -> Game:
    return game_named(_field("game", str), _field("rules", dict))


def _saved(kind: type[Kind]) -> Kind:
    game = restored(_field("saved", dict))
    if not isinstance(game, kind):
        raise InputError(f"the game has {'already' if kind is EnteredTable else 'not yet'} begun")
    return game


def _searching(answer: Callable[[], Any]) -> Callable[[], Any]:
    @wraps(answer)
    def unless_busy() -> Any:
        if not _searches.acquire(blocking=False):
            abort(429, "kabale is busy with other searches. Ask again in a moment.")
        try:
            return answer()
        finally:
            _searches.release()

    return unless_busy


# Games that come and go.


@api.post("/open")
def _open() -> Json:
    return scene(restored(_field("saved", dict)))


@api.post("/new/random")
def _random() -> Json:
    return scene(dealing.at_random(_game()))


@api.post("/new/winnable")
@_searching
def _winnable() -> Json:
    return scene(dealing.winnable(_game()))


@api.post("/new/numbered")
def _numbered() -> Json:
    return scene(dealing.numbered(_game(), _field("number", str)))


@api.post("/new/pasted")
def _pasted() -> Json:
    texts = _field("deal", str), _field("moves", str), _field("order", str) or None
    return scene(dealing.pasted(_game(), *texts))


@api.post("/new/<any(fresh, begun):stage>")
def _followed(stage: str) -> Json:
    return scene(EnteredTable.blank(_game(), is_fresh=stage == "fresh"))


@api.post("/text")
def _text() -> Json:
    return dealing.as_text(_saved(PlayedGame))


# Playing.


@api.post("/move")
def _move() -> Json:
    return _after(_saved(PlayedGame), Move(_field("move", str)))


@api.post("/talon")
def _talon() -> Json:
    game = _saved(PlayedGame)
    return _after(game, game.talon_move)


def _after(game: PlayedGame, move: Move) -> Json:
    """In a followed game, a move that replaces several, or any that is set aside, says so."""
    played = game.play(move)
    answer = scene(played, has_moved=True)
    dropped = len(game.moves + game.set_aside) - game.at
    is_redo = played.moves + played.set_aside == game.moves + game.set_aside
    if game.is_followed and not is_redo and (dropped > 1 or game.set_aside):
        return _with_notes(answer, [f"That move replaces {dropped} that came after."])
    return answer


def _with_notes(answer: Json, notes: list[str]) -> Json:
    """For a change that goes further than the player may think, and so can be taken back."""
    return answer | {"notes": list(map(spell, notes)), "before": _field("saved", dict)}


@api.post("/go")
def _go() -> Json:
    return scene(_saved(PlayedGame).go_to(_field("to", int)))


@api.post("/step")
def _step() -> Json:
    game = _saved(PlayedGame)
    return scene(game.go_to(game.at + _field("by", int)))


# Following.


@api.post("/name")
def _name() -> Json:
    game, notes = following.name(_saved(PlayedGame), _field("key", str), Card(_field("card", str)))
    return _with_notes(scene(game), notes)


@api.post("/leave-out")
def _leave_out() -> Json:
    game = _saved(PlayedGame).without_first_set_aside()
    return _with_notes(scene(game), ["The move is left out."])


@api.post("/entry/again")
def _enter_again() -> Json:
    return scene(EnteredTable.like(_saved(PlayedGame).position))


@api.post("/entry/pile")
def _turn_to() -> Json:
    return scene(_saved(EnteredTable).turn_to(_field("pile", str)))


@api.post("/entry/add")
def _add() -> Json:
    return scene(_saved(EnteredTable).add(Card(_field("card", str))))


@api.post("/entry/back")
def _take_back() -> Json:
    return scene(_saved(EnteredTable).take_back())


@api.post("/entry/count")
def _count() -> Json:
    return scene(_saved(EnteredTable).count(_field("by", int)))


@api.post("/entry/begin")
def _begin() -> Json:
    return scene(_saved(EnteredTable).begin())


# Advice.


@api.post("/progress")
def _progress() -> Json:
    return {"compiling": " ".join(under_way)}


@api.post("/hint")
@_searching
def _hint() -> Json:
    return advice.best_move(_saved(PlayedGame))


@api.post("/review")
@_searching
def _review() -> list[Json]:
    return advice.review(_saved(PlayedGame), _field("first", int))


@api.post("/peek")
@_searching
def _peek() -> Json:
    return advice.peek(_saved(PlayedGame))


@api.post("/finish")
@_searching
def _finish() -> list[Move]:
    return advice.short_finish(_saved(PlayedGame))
