"""What kabale says at the table. Hints and reviews go by what was seen; the rest peeks."""

from dataclasses import replace

from kabale._advice.adviser import Adviser, advised
from kabale._advice.answers import answer
from kabale._advice.exploring import exploration_for
from kabale._advice.hints import hint_for
from kabale._advice.losses import Loss
from kabale._advice.reviews import MISTAKES_TOLD, review_moves
from kabale._errors import InputError
from kabale._render.frames import frame
from kabale._render.terminal import spell
from kabale._rules.game import Position, played_out, replay
from kabale._rules.moves import Move
from kabale._rules.openings import is_opening
from kabale._rules.unseen import until_a_card_shows
from kabale._solving.solution import solve
from kabale._web.played_game import PlayedGame, WayPast
from kabale._web.saving import Json
from kabale._web.scenes import frames_of, suggestion

MAX_NODES = 10_000_000
_MAX_WAYS_PAST = 8

_NO_MOVE = {
    "won": "The game is won.",
    "no-move-left": "No move is left that leads anywhere.",
    "lost": "No move can help, however the unseen cards lie.",
}
_VERDICTS = {
    "won": "This game can still be won.",
    "lost": "This game can no longer be won.",
    "unknown": f"The solver could not tell within {MAX_NODES:,} positions.",
}
_NEVER_WINNABLE = "This deal could never be won, so no move is to blame."
_LOST_WHEN_ENTERED = "It was lost on the board that was entered. An earlier move may be to blame."


def best_move(game: PlayedGame) -> Json:
    game.check_named()
    found = hint_for(_known(game, game.at))
    return {
        "chance": found.win_chance,
        "exact": found.exact,
        "best": found.best and suggestion(found.view, found.best),
        "why": spell(found.why),
        "remark": None if found.best else _NO_MOVE[found.outlook],
    }


def _known(game: PlayedGame, count: int) -> Position:
    position = game.as_known(count)
    return position if game.is_followed else position.view()


def review(game: PlayedGame) -> Json:
    """Of every move, even those that have been taken back and may be made again."""
    game = game.go_to(len(game.moves))
    game.check_named()
    found = review_moves(_known(game, 0), game.start, list(game.moves))
    mistakes = [
        {
            "at": each.number - 1,
            "cost": each.cost,
            "kind": each.kind.capitalize(),
            "rule": each.rule,
            "better": suggestion(each._view, each.best),
        }
        for each in found.mistakes[:MISTAKES_TOLD]
        if each.best
    ]
    chances = found.chances if found.tested else None
    return {"chances": chances, "mistakes": mistakes, "words": found._verdict}


def guide(game: PlayedGame) -> Json:
    """For a player who can undo: how the game stands, and the way to the next unknown card."""
    game.check_named()
    step = exploration_for(game.start, list(game.played))
    back = game.go_to(game.at - step.undo)
    line = until_a_card_shows(back.position, step.moves)
    tables = played_out(back.position, line)
    words = step.standing if line else f"{step.standing} {step.advice}"
    return {
        "words": spell(words.strip()),
        "back_to": back.at,
        "frame": frames_of(back)[0],
        "line": list(map(suggestion, tables, line)),
        "wins": tables[-1].is_won,
    }


def with_way_past(game: PlayedGame, back_to: int) -> PlayedGame:
    """The game before a mistake, with a way that keeps a win.

    The way goes up to a card that shows, after which the hints keep the win.
    """
    game = game.go_to(back_to)
    line = short_finish(game)
    tables = played_out(game.position, line)

    def length(adviser: Adviser) -> int:
        for count, table in enumerate(tables[1:-1], start=1):
            if tables[count - 1].view().play(line[count - 1])._shows_unseen:
                hinted = adviser.best_line(table.view())
                if hinted and adviser.solver.can_win(replay(table, hinted)):
                    return count
        return len(line)

    way = WayPast(game.at, (*game.played, *line[: advised(game.start.game, 0, length)]))
    return replace(game, ways_past=(way, *game.ways_past)[:_MAX_WAYS_PAST])


def peek(game: PlayedGame) -> Json:
    _check_can_peek(game)
    found = answer(game.start, list(game.played), max_nodes=MAX_NODES)
    words = _NO_MOVE["won"] if game.position.is_won else _VERDICTS[found.verdict]
    return {"verdict": found.verdict, "words": words, **_blame(found.loss), **_reason(found.loss)}


def short_finish(game: PlayedGame) -> list[Move]:
    _check_can_peek(game)
    return solve(game.position, max_nodes=MAX_NODES, line="short").moves


def _check_can_peek(game: PlayedGame) -> None:
    if game.position._has_unseen:
        raise InputError("kabale cannot peek at cards that lie on another table: ask for a hint")


def _blame(loss: Loss) -> Json:
    if loss.is_from_start:
        return {"words": _NEVER_WINNABLE if is_opening(loss.start) else _LOST_WHEN_ENTERED}
    mistake = loss.mistake
    if not mistake or not mistake.instead:
        return {}
    back_to = mistake.earliest - 1
    if mistake.earliest < mistake.number:
        words = f"One of moves {mistake.earliest} to {mistake.number} lost it."
    else:
        action = suggestion(replay(loss.start, loss.played[:back_to]), mistake.move)["action"]
        words = " ".join([f"Move {mistake.number}, {action}, lost it.", *loss.fairness])
    return {"mistake": {"words": words, "back_to": back_to}}


def _reason(loss: Loss) -> Json:
    if not loss.reason:
        return {"reason": loss.easier_rules}
    cards = loss.reason.cards
    return {"reason": loss.reason.text, "frame": frame(loss.position, cards) | {"marked": cards}}
