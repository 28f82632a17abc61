"""The web application: its one page, where it listens, whom it refuses, and what it answers."""

import logging
import mimetypes
import os
import re
import socket
from collections.abc import Callable
from dataclasses import replace
from threading import BoundedSemaphore
from typing import Any, Literal, TypeVar

from flask import Blueprint, Flask, Response, abort, jsonify, render_template, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from kabale import _render
from kabale._engine.compiler import under_way
from kabale._errors import IllegalMoveError, InputError, KabaleError
from kabale._formats.reading import ORDERS
from kabale._render.svg import FELT
from kabale._render.tables import counted
from kabale._render.terminal import spell
from kabale._rules.cards import DECK, Card
from kabale._rules.game import Game
from kabale._rules.games import GAMES
from kabale._rules.moves import Move
from kabale._web import advice, dealing, naming
from kabale._web.entering import EnteredTable
from kabale._web.played_game import PlayedGame
from kabale._web.saving import Json, game_named, restored, saved
from kabale._web.scenes import scene

HOST = "127.0.0.1"
MAX_BYTES = 200_000
MAX_SEARCHES = 4

Kind = TypeVar("Kind")
Resumes = Literal["any", "rules", "deal"]
"""Which unfinished game of the browser's may take the place of the opening one."""

_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'"
_HOW_TO_TYPE = re.compile(r"; (if .*, write|check --|leave it out|\S*--).*")
_NAMED_GAMES = {
    "Klondike": ("klondike", {"passes": None}),
    "Vegas": ("klondike", {"draw": 3, "passes": 3}),
    "Vegas, draw 1": ("klondike", {"draw": 1, "passes": 1}),
    "Scorpion": ("scorpion", {"spaces": "kings"}),
    "Wasp": ("scorpion", {"spaces": "any"}),
}
_searches = BoundedSemaphore(MAX_SEARCHES)


def application(opening: Callable[[], PlayedGame], resumes: Resumes) -> Flask:
    for kind, suffix in ("text/javascript", ".js"), ("text/css", ".css"):
        mimetypes.add_type(kind, suffix)  # some systems call them plain text, which browsers refuse
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=MAX_BYTES)
    felt = Blueprint("felt", _render.__name__, "templates", "/felt", template_folder="templates")
    app.register_blueprint(felt)
    app.post("/<path:address>")(_answer)
    app.before_request(_refuse_other_sites)
    app.after_request(_confine)
    app.register_error_handler(HTTPException, _refusal)

    @app.get("/")
    def page() -> str:
        start = {"saved": saved(opening()), "resumes": resumes}
        choices = {"games": GAMES, "orders": ORDERS, "cards": {card: spell(card) for card in DECK}}
        return render_template(
            "table.html", felt=FELT, opening=start, named=_NAMED_GAMES, **choices
        )

    return app


def listen(app: Flask, port: int) -> BaseWSGIServer:
    """Each request gets a thread, so that a search never holds up a move."""
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise KabaleError(f"cannot listen on port {port}: {cause}; choose another --port") from None
    with listener:
        port = listener.getsockname()[1]
        return make_server(HOST, port, app, threaded=True, fd=listener.fileno())


def _refuse_other_sites() -> None:
    if request.origin not in (None, request.host_url.rstrip("/")):
        abort(403, "Only the table's own page may ask.")


def _confine(response: Response) -> Response:
    response.headers["Content-Security-Policy"] = _POLICY
    return response


def _refusal(error: HTTPException) -> tuple[Json, int]:
    too_long = f"That is over {MAX_BYTES:,} bytes, far more than any game needs."
    return {"error": too_long if error.code == 413 else error.description}, error.code or 500


# What the page may ask: an address for each thing that a player can do, or want to know.

_ADDRESSES: dict[str, Callable[[], Any]] = {
    # Games that come and go.
    "open": lambda: scene(restored(_field("saved", dict))),
    "new/random": lambda: scene(dealing.at_random(_rules())),
    "new/winnable": lambda: scene(_search(dealing.winnable, _rules())),
    "new/numbered": lambda: scene(dealing.numbered(_rules(), _text("number"))),
    "new/pasted": lambda: scene(dealing.pasted(_rules(), *map(_text, ("deal", "moves", "order")))),
    "new/fresh": lambda: scene(EnteredTable.blank(_rules(), is_fresh=True)),
    "new/begun": lambda: scene(EnteredTable.blank(_rules(), is_fresh=False)),
    "text": lambda: dealing.as_text(_game()),
    # Playing.
    "move": lambda: _after(_game(), Move(_text("move"))),
    "talon": lambda: _after(_game(), None),
    "go": lambda: scene(_game().go_to(_field("to", int))),
    "step": lambda: _stepped(_game(), _field("by", int)),
    "return": lambda: scene(naming.returned_to(_game(), _game("replaced"))),
    # Following.
    "name": lambda: _named(_game(), _text("key"), Card(_text("card"))),
    "leave-out": lambda: _noted(*naming.without_first_set_aside(_game())),
    "can-undo": lambda: scene(replace(_game(), can_undo=_field("can_undo", bool))),
    "entry/again": lambda: scene(EnteredTable.like(_game())),
    "entry/earlier": lambda: scene(EnteredTable.before(_game(), _field("is_fresh", bool))),
    "entry/pile": lambda: scene(_entry().turn_to(_text("pile"))),
    "entry/add": lambda: scene(_entry().add(Card(_text("card")))),
    "entry/name": lambda: _renamed(_entry(), Card(_text("key")), Card(_text("card"))),
    "entry/back": lambda: scene(_entry().take_back()),
    "entry/count": lambda: scene(_entry().count(_text("name"), _field("value", object))),
    "entry/begin": lambda: scene(_entry().begin()),
    # Advice.
    "progress": lambda: {"compiling": " ".join(under_way)},
    "hint": lambda: _search(advice.best_move, _game()),
    "review": lambda: _search(advice.review, _game()),
    "guide": lambda: _search(advice.guide, _game()),
    "peek": lambda: _search(advice.peek, _game()),
    "way-past": lambda: scene(_search(advice.with_way_past, _game(), _field("back_to", int))),
    "finish": lambda: _search(advice.short_finish, _game()),
}


def _answer(address: str) -> Response:
    """A refusal names its cause. Cards get their symbols, except in what is said of a text."""
    if address not in _ADDRESSES:
        abort(404)
    try:
        return jsonify(_ADDRESSES[address]())
    except KabaleError as error:
        cause = str(error)
        if not address.startswith("new/"):
            cause = spell(_HOW_TO_TYPE.sub("", cause))
        if isinstance(error, IllegalMoveError) and address in ("move", "talon"):
            cause = cause.partition(": ")[2]  # the player knows which move it was
        abort(400, f"{cause[:1].upper()}{cause[1:]}.")


def _field(name: str, kind: type[Kind]) -> Kind:
    body = request.get_json()
    value = body.get(name) if isinstance(body, dict) else None
    if not isinstance(value, kind):
        raise InputError(f"the request needs {name!r}, of type {kind.__name__}")
    return value


def _text(name: str) -> str:
    return _field(name, str)


def _rules() -> Game:
    return game_named(_text("game"), _field("rules", dict))


def _game(name: str = "saved") -> PlayedGame:
    game = restored(_field(name, dict))
    if not isinstance(game, PlayedGame):
        raise InputError("the game has not yet begun")
    return game


def _entry() -> EnteredTable:
    entry = restored(_field("saved", dict))
    if not isinstance(entry, EnteredTable):
        raise InputError("the game has already begun")
    return entry


def _search(search: Callable[..., Kind], *arguments: Any) -> Kind:
    if not _searches.acquire(blocking=False):
        abort(429, "kabale is busy with other searches. Ask again in a moment.")
    try:
        return search(*arguments)
    finally:
        _searches.release()


def _stepped(game: PlayedGame, by: int) -> Json:
    return scene(game.go_to(game.at + by))


def _after(game: PlayedGame, move: Move | None) -> Json:
    """None is a tap on the stock or the reserve. The page keeps the moves that one replaces."""
    played = game.play(move or game.talon_move)
    if played.line[: len(game.line)] == game.line:
        return scene(played, has_moved=True)
    count = len(game.line) - game.at
    notes = []
    if count > 1 or game.set_aside or game.has_been_won:
        notes.append(f"That replaces {counted(count, 'later move')}, kept under Moves.")
    return _noted(played, notes, has_moved=True) | {"replaces": True}


def _named(game: PlayedGame, key: str, card: Card) -> Json:
    renamed, notes = naming.named(game, key, card)
    return _noted(renamed, notes) | {"corrected": [key, card] if notes else []}


def _renamed(entry: EnteredTable, wrong: Card, right: Card) -> Json:
    if wrong is right:
        return scene(entry)
    is_swap = right in entry.placed
    note = naming.change_in_words(wrong, right, is_swap)
    return _noted(entry.rename(wrong, right), [note]) | {"corrected": [wrong, right]}


def _noted(game: PlayedGame | EnteredTable, notes: list[str], has_moved: bool = False) -> Json:
    """A change that is told of can be taken back."""
    if not notes:
        return scene(game, has_moved)
    told = {"notes": list(map(spell, notes)), "before": _field("saved", dict)}
    return scene(game, has_moved) | told
