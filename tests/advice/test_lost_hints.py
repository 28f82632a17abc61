"""A hint gives no move only if the game is proved lost."""

import random
from itertools import accumulate

import pytest

import kabale
from kabale import Card, Klondike, Position, Scorpion
from kabale._players.built_in import bot_for
from kabale._players.options import PlayerOptions
from kabale._rules.game import replay
from kabale._rules.unseen import completed, unseen_cards
from kabale._solving.packing import pack
from kabale._solving.searches import solver_for
from kabale._solving.solver import Solver
from kabale._stopping import LOST, WON, StopFlag
from playing import GAMES, HOUSE_GAMES, knowing_some, random_game

VARIANTS = [*GAMES, Klondike(1), Klondike(1, 3), Klondike(5, 2), Klondike(3, 3, worry_back=False)]


def late_positions(game, deals):
    """From the last moves of aimless games and of the tips', where most dead ends are."""
    tips = bot_for(game, PlayerOptions("tips"), 0, StopFlag())
    for number in range(deals):
        opening = game.deal(number)
        for moves in tips.moves(opening), random_game(opening, number, 90):
            game_so_far = list(accumulate(moves, Position.play, initial=opening))
            yield from {game_so_far[-1], random.Random(number).choice(game_so_far)}


def as_typed(position):
    """By someone who has named only the top card of the waste."""
    unnamed = set(position._talon) - set(position._others.waste[-1:])
    return position.view()._with_cards(lambda card: Card("??") if card in unnamed else card)


def shuffles(view, count):
    cards = unseen_cards(view)
    return [completed(view, random.Random(n).sample(cards, len(cards))) for n in range(count)]


@pytest.mark.parametrize(
    ("game", "number", "moves"), [(Klondike(1, 3), 72, []), (Klondike(3, 3), 46, ["AH-4"])]
)
def test_a_safe_card_does_not_hide_the_stock_from_the_master(game, number, moves):
    position = replay(game.deal(number), moves)
    master = bot_for(game, PlayerOptions("master"), 0, StopFlag())
    assert master.advise(position.view())[-1] == "draw"
    assert kabale.hint(position, samples=20).outlook == "open"


@pytest.mark.parametrize("game", [*VARIANTS, *HOUSE_GAMES], ids=str)
def test_a_hint_with_no_move_is_one_that_the_solver_loses(game):
    hints = {position: kabale.hint(position) for position in late_positions(game, 40)}
    given_up = [position for position, hint in hints.items() if not (hint.best or position.is_won)]
    deals = [deal for each in given_up for deal in (each, *shuffles(each.view(), 3))]
    assert given_up
    assert (solver_for(game).solve_packed(pack(deals))[0] == LOST).all()
    assert {hints[each].outlook for each in given_up} <= {"lost", "no-move-left"}


@pytest.mark.parametrize("game", [Klondike(), Klondike(1, 2), Scorpion(hidden=(2, 2))], ids=str)
def test_a_master_that_sees_no_way_does_not_lose_the_game(game, monkeypatch):
    master = type(bot_for(game, PlayerOptions("master"), 0, StopFlag()))
    monkeypatch.setattr(master, "advise", lambda self, view: [])
    winnable = [p for p in late_positions(game, 10) if kabale.solve(p).moves]
    assert winnable
    assert all(kabale.hint(position).best in position.legal_moves() for position in winnable)


@pytest.mark.parametrize(
    "game", [g for g in (*VARIANTS, *HOUSE_GAMES) if any(g._traits.face_down)], ids=str
)
def test_a_way_on_shows_a_card_and_without_one_every_order_is_lost(game):
    solver, verdicts = solver_for(game), set()
    views = {
        view
        for p in late_positions(game, 25)
        for view in (p.view(), as_typed(p), knowing_some(p, 1))
    }
    for view in views:
        if not view._has_unseen or (isinstance(game, Scorpion) and len(view.legal_moves()) > 2):
            continue
        verdict, line = solver.way_on(view)
        verdicts.add(verdict)
        if verdict == WON:
            assert replay(view, line)._shows_unseen
        else:
            assert (solver.solve_packed(pack(shuffles(view, 5)))[0] == LOST).all()
    assert verdicts == {WON, LOST}


def test_the_klondike_search_finds_a_way_on_whenever_trying_every_move_does():
    verdicts = []
    for game in Klondike(), Klondike(2, 2), Klondike(4, worry_back=False):
        solver = solver_for(game)
        for view in (position.view() for position in late_positions(game, 20)):
            if view._has_unseen and "??" not in view._talon and len(view.legal_moves()) < 2:
                verdicts.append(solver.way_on(view)[0])
                assert verdicts[-1] == Solver.way_on(solver, view)[0]
    assert set(verdicts) == {WON, LOST}
