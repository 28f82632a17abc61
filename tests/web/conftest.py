import pytest

from kabale import Klondike
from kabale._web import dealing, server


class Table:
    """What the page does: it keeps the last scene, and sends its game with every request."""

    def __init__(self):
        self.client = server.application(lambda: dealing.at_random(Klondike()), "any").test_client()
        self.scene = {"saved": None}

    def ask(self, path, status=200, **fields):
        response = self.client.post(path, json={"saved": self.scene["saved"], **fields})
        assert response.status_code == status, response.json
        return response.json

    def refusal(self, path, **fields):
        return self.ask(path, 400, **fields)["error"]

    def do(self, path, **fields):
        self.scene = self.ask(path, **fields)
        return self.scene

    def new(self, source, game, **fields):
        return self.do(f"/new/{source}", game=game.name, rules=game.rules, **fields)

    def paste(self, game, deal, moves=""):
        return self.new("pasted", game, deal=str(deal), moves=moves, order="")


@pytest.fixture
def table():
    return Table()
