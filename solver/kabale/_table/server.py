"""The web application: its one page, where it listens, and whom it refuses."""

import logging
import os
import socket
from collections.abc import Callable
from typing import Literal

from flask import Blueprint, Flask, Response, abort, render_template, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import BaseWSGIServer, make_server

from kabale import _render
from kabale._errors import KabaleError
from kabale._formats.reading import ORDERS
from kabale._render.svg import FELT
from kabale._render.terminal import spell
from kabale._rules.cards import DECK
from kabale._rules.games import GAMES
from kabale._table.api import answer
from kabale._table.played_game import PlayedGame
from kabale._table.saving import Json, saved

HOST = "127.0.0.1"
MAX_BYTES = 200_000

Resumes = Literal["any", "rules", "deal"]
"""Which unfinished game of the browser's may take the place of the opening one."""

_POLICY = "default-src 'self'; img-src data:; frame-ancestors 'none'"


def application(opening: Callable[[], PlayedGame], resumes: Resumes) -> Flask:
    app = Flask(__name__)
    app.config.update(TRUSTED_HOSTS=[HOST, "localhost"], MAX_CONTENT_LENGTH=MAX_BYTES)
    felt = Blueprint("felt", _render.__name__, "templates", "/felt", template_folder="templates")
    app.register_blueprint(felt)
    app.post("/<path:address>")(answer)
    app.before_request(_refuse_other_sites)
    app.after_request(_confine)
    app.register_error_handler(HTTPException, _refusal)

    @app.get("/")
    def page() -> str:
        start = {"saved": saved(opening()), "resumes": resumes}
        choices = {"games": GAMES, "orders": ORDERS, "cards": {card: spell(card) for card in DECK}}
        return render_template("table.html", felt=FELT, opening=start, **choices)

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
