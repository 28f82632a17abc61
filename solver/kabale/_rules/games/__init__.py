"""A file for each game, and the list of them all."""

from kabale._rules.game import Game
from kabale._rules.games.klondike import Klondike
from kabale._rules.games.scorpion import Scorpion

GAMES: dict[str, type[Game]] = {Klondike.name: Klondike, Scorpion.name: Scorpion}
