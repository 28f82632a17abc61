import pytest

from kabale import Scorpion, Solution, find_mistake
from kabale._advice import mistakes
from kabale._rules.game import played_out
from kabale._solving.searches import solver_for
from kabale._solving.solution import solve_with
from playing import random_game


def test_bisection_finds_the_move_that_trying_every_position_finds():
    blamed = 0
    game = Scorpion(hidden=(0, 0))
    solver = solver_for(game)
    for number in range(40):
        start = game.deal(number)
        positions = played_out(start, moves := random_game(start, number, 40))
        verdicts = [solve_with(solver, position).verdict for position in positions]
        mistake = find_mistake(start, moves)
        if (verdicts[0], verdicts[-1]) != ("won", "lost"):
            assert mistake is None
            continue
        blamed += 1
        assert mistake.number == mistake.earliest == verdicts.index("lost")
        assert mistake.move == moves[mistake.number - 1]
        assert played_out(positions[mistake.number - 1], mistake.instead)[-1].is_won
    assert blamed >= 5


@pytest.mark.parametrize(
    ("verdicts", "span"),
    [
        ("wwuuull", (2, 5)),
        ("wuuwlul", (4, 4)),
        ("uuwwlll", (4, 4)),
        ("wwwwluu", (4, 4)),
        ("uuullll", None),
        ("wwwwuuu", None),
    ],
)
def test_a_position_that_stays_unknown_is_never_guessed(monkeypatch, verdicts, span):
    start = Scorpion(hidden=(0, 0)).deal(1)
    positions = played_out(start, moves := random_game(start, 1, 6))
    names = {"w": "won", "l": "lost", "u": "unknown"}
    known = {position: names[v] for position, v in zip(positions, verdicts, strict=True)}
    monkeypatch.setattr(mistakes, "solve", lambda p, max_nodes: Solution(p, known[p], [], 0, 0.0))
    mistake = find_mistake(start, moves)
    assert (mistake and (mistake.earliest, mistake.number)) == span
