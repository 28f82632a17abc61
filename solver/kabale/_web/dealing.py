"""How a game comes to the table, and how it leaves as text."""

import random
import shlex
import time
from dataclasses import replace

from kabale._errors import InputError, KabaleError
from kabale._formats.checking import follow
from kabale._formats.reading import read_deal
from kabale._formats.stated_rules import with_stated_rules
from kabale._formats.text import text_of
from kabale._rules.cards import Card
from kabale._rules.deals.numberings import is_deal_name
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move
from kabale._solving.solution import solve
from kabale._web.played_game import PlayedGame

_DEALS = 1_000_000  # numbers that are easy to pass on
_NODES_A_DEAL = 200_000
_SECONDS_TO_LOOK = 10


def at_random(game: Game) -> PlayedGame:
    number = random.randrange(_DEALS)
    return PlayedGame(game.deal(number), str(number))


def winnable(game: Game) -> PlayedGame:
    solve(game.deal(0), max_nodes=1)  # compiling must not count as looking
    deadline = time.monotonic() + _SECONDS_TO_LOOK
    while time.monotonic() < deadline:
        played_game = at_random(game)
        if solve(played_game.start, max_nodes=_NODES_A_DEAL).verdict == "won":
            return played_game
    raise KabaleError(f"no winnable deal was found in {_SECONDS_TO_LOOK} seconds: ease the rules")


def numbered(game: Game, number: str) -> PlayedGame:
    if not is_deal_name(number):
        raise InputError(f"{number!r} is not a deal number, such as 42 or pysol:24")
    return pasted(game, number, "", "")


def pasted(game: Game, deal: str, moves: str, order: str) -> PlayedGame:
    """The game that DEAL and MOVES describe. Rules that they state replace the usual ones."""
    text = text_of(deal)
    chosen = game._unusual_rules
    game = with_stated_rules(game, text_of(moves), chosen, of_moves=True)
    typed = read_deal(with_stated_rules(game, text, chosen), text, order or None)
    start, played = follow(typed, moves)
    if played.error:
        raise InputError(played.error)
    return taken_up(deal, typed, start, played.moves)


def taken_up(deal: str, typed: Position, start: Position, moves: list[Move]) -> PlayedGame:
    """`start` is the position that was typed, with the cards that the moves have named.

    A name that no move shows was learned in moves that were undone, so the player can undo.
    """
    number = deal.strip() if is_deal_name(deal) else ""
    played_game = PlayedGame(start, number, tuple(moves), len(moves))
    named = set(start._cards) - set(typed._cards)
    named_at: dict[Card, int] = {}
    for count, position in enumerate(played_game.positions):
        for card in named.intersection(position.view()._cards):
            named_at.setdefault(card, count)
    learned = dict.fromkeys(named.difference(named_at), played_game.at)
    return replace(played_game, named_at=named_at | learned, can_undo=bool(learned))


def as_text(played_game: PlayedGame) -> dict[str, str]:
    """The whole game as a command, and the table as boards."""
    played_game.check_named()
    game = played_game.start.game
    deal = played_game.number or str(played_game.without_undone().start)
    after = ["--after", " ".join(played_game.played)] if played_game.at else []
    return {
        "command": shlex.join(["kabale", "play", game.name, deal, *game._flags(), *after]),
        "seen": f"# {game}\n{played_game.view}\n",
        "whole": f"# {game}\n{played_game.position}\n",
    }
