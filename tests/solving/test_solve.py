"""`solve` reuses its solver, and that must never show."""

import dataclasses
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._solving.searches import solver_for
from kabale._solving.solution import solve_with


def outcome(solved):
    return solved.verdict, solved.nodes, solved.moves


@pytest.mark.parametrize("threads", [1, 4])
def test_a_solution_does_not_depend_on_earlier_or_simultaneous_calls(threads):
    games = Klondike(), Klondike(draw=1, passes=3), Scorpion()
    positions = [game.deal(number) for game in games for number in range(12)]
    alone = [outcome(solve_with(solver_for(each.game, 50_000), each)) for each in positions]
    with ThreadPoolExecutor(threads) as pool:
        together = pool.map(lambda each: outcome(kabale.solve(each, max_nodes=50_000)), positions)
        assert list(together) == alone


def test_each_call_has_its_own_node_limit():
    position = Scorpion().deal(1)
    verdicts = [kabale.solve(position, max_nodes=limit).verdict for limit in (5, 1000, 5)]
    assert verdicts == ["unknown", "won", "unknown"]


def test_an_interrupted_call_does_not_stop_the_next(monkeypatch):
    monkeypatch.setattr("kabale._solving.solution._BRIEF_NODES", 1)

    def interrupt(*_, **__):
        raise KeyboardInterrupt

    position = Klondike().deal(5118817)
    expected = outcome(kabale.solve(position))
    with monkeypatch.context() as patch:
        patch.setattr("kabale._solving.borrowing.wait", interrupt)
        with pytest.raises(KeyboardInterrupt):
            kabale.solve(position)
    assert outcome(kabale.solve(position)) == expected


def test_a_line_that_is_worked_out_late_is_an_ordinary_field():
    deal = Klondike().deal(42)
    for make in (lambda: kabale.solve(deal), lambda: kabale.playout(deal, "greedy")):
        moves = make().moves
        assert kabale.check(deal, moves).legal and moves
        assert (
            pickle.loads(pickle.dumps(make())).moves == dataclasses.replace(make()).moves == moves
        )
        assert repr(moves) in repr(make())


def test_only_a_deal_itself_goes_unchecked():
    deal = Klondike().deal(42)
    for other in (dataclasses.replace(deal, stock=deal.stock[1:]), deal.view()):
        with pytest.raises(kabale.InputError):
            kabale.solve(other)
