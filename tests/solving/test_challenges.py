"""`solve --goal` and `--within`, as a player with a challenge uses them."""

import json
import pickle

import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._rules.game import replay
from kabale._solving.goals import Goal

DEAL = "solve klondike 2000002"


def fives_up(position):
    return sum(height >= 5 for height in position.foundations)


@pytest.mark.parametrize(
    ("written", "text", "in_words"),
    [
        ("2x5", "2x5", "two fives"),
        (" 4 X a ", "4xA", "four aces"),
        ("1\u00d710", "1xT", "one ten"),
        ("3x6", "3x6", "three sixes"),
        ("5h, 5♠", "5H 5S", "5H and 5S"),
        (["10D", "KC", "2D"], "TD KC 2D", "TD, KC and 2D"),
        ("queen of hearts", "QH", "QH"),
    ],
)
def test_how_a_goal_may_be_written(written, text, in_words):
    goal = pickle.loads(pickle.dumps(Goal(written)))
    assert (goal, goal.in_words) == (text, in_words)


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("", "write cards"),
        ("5", "write cards"),
        ("5H ??", "write cards"),
        ("2x5 KH", "write cards"),
        ("5H 5h", "names 5H twice"),
        ("5x5", "from 1 to 4"),
        ("0xA", "from 1 to 4"),
        ("2x", "comes a rank"),
        ("2xH", "comes a rank"),
        ("2x23", "comes a rank"),
    ],
)
def test_a_bad_goal_is_refused_with_its_cause(run, goal, cause):
    result = run(DEAL, "--goal", goal)
    assert result.exit_code == 2
    assert "is not a goal" in result.stderr and cause in result.stderr


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("scorpion 1 --goal 2x5", "Scorpion has none"),
        ("klondike 1 --goal 2x5 --strategy tips", "go with none of"),
        ("klondike 1 --goal 2x5 --proof unwritten.txt", "go with none of"),
        ("klondike 1 --within 90 --most-cards", "go with none of"),
        ("klondike 1 --within 90 --spaces any", "limit on moves does not cover"),
        ("klondike 1 --goal 2x5 --shortest --build suit", "does not cover"),
        ("klondike 1 --within -1", "not a whole number"),
        ("klondike - --goal 2x5", "--goal needs every card"),
        ("klondike - --within 90", "--within needs every card"),
    ],
)
def test_what_cannot_go_with_a_challenge_is_refused(run, words, cause):
    result = run(f"solve {words}", input=str(Klondike().deal(1).view()))
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize("bad", [{"goal": 5}, {"goal": []}, {"within": 2.5}, {"within": True}])
def test_python_refuses_a_bad_challenge(bad):
    with pytest.raises(kabale.InputError):
        kabale.solve(Klondike().deal(1), **bad)


def test_the_line_ends_at_the_goal_and_can_be_pasted(run):
    start = Klondike().deal(2000002)
    text = run(f"{DEAL} --goal 2x5 --shortest --within 60").stdout
    keys = json.loads(run(f"{DEAL} --goal 2X5 --shortest --json").stdout)
    moves = kabale.read_moves(text)
    assert "brings two fives to the foundations" in text and "The limit is 60." in text
    assert (keys["verdict"], keys["goal"], keys["within"]) == ("won", "2x5", None)
    assert keys["shortest"] and len(keys["steps"]) == len(keys["moves"])
    for line in moves, keys["moves"], kabale.solve(start, goal="2x5").moves:
        assert [fives_up(replay(start, each)) for each in (line[:-1], line)] == [1, 2]


def test_a_limit_counts_from_the_end_of_after(run):
    best = kabale.solve(Klondike().deal(2000002), goal="2x5", line="shortest")
    after = " ".join(best.moves[:5])
    left = best.length - 5
    for limit, verdict in (left, "won"), (left - 1, "lost"):
        keys = json.loads(run(f"{DEAL} --goal 2x5 --json --within {limit} --after", after).stdout)
        assert (keys["verdict"], keys["within"], keys["mistake"]) == (verdict, limit, None)


def test_a_goal_can_be_reached_in_a_lost_deal_and_a_win_cannot(run):
    assert kabale.solve(Klondike().deal(144), goal="2xA").verdict == "won"
    assert kabale.solve(Klondike().deal(144), goal="4xK").verdict == "lost"
    lost = run("solve klondike 44 --goal 8C --within 50").stdout.splitlines()
    assert lost[1:] == [
        "Lost: no line of play brings 8C to the foundations, even with every card known."
    ]


def test_only_a_game_that_is_lost_without_the_limit_gets_a_reason(run):
    assert "can never move" in run("solve klondike 44 --within 200").stdout
    assert run("solve klondike 42 --within 80").stdout.splitlines()[1:] == [
        "Lost: no line of play wins within 80 moves, even with every card known."
    ]


def test_a_goal_that_is_met_takes_no_move():
    start = Klondike().deal(2000002)
    end = replay(start, kabale.solve(start, goal="2x5").moves)
    found = kabale.solve(end, goal="2x5", within=0, line="shortest")
    assert (found.verdict, found.moves, found.shortest) == ("won", [], True)
    assert str(found) == "Won: the foundations have two fives already."


@pytest.mark.parametrize("nodes", [1, 3000])
def test_what_the_node_limit_leaves_open_is_unknown(run, nodes):
    text = run(f"solve klondike 42 --goal 2x5 --within 50 --max-nodes {nodes}").stdout
    assert "Unknown: " in text and "Raise the limit" in text
    assert "brings two fives to the foundations within 50 moves" in text


@pytest.mark.parametrize("start", [Klondike().deal(42), Scorpion().deal(1)], ids=["k", "s"])
def test_a_limit_that_no_line_comes_near_proves_nothing(start):
    assert kabale.solve(start, within=10**30).verdict == "won"
    assert kabale.solve(start, within=10**30, max_nodes=1).verdict == "unknown"


def test_the_page_speaks_of_the_goal(run, tmp_path):
    page = tmp_path / "goal.html"
    run(f"{DEAL} --goal 2x5 --after draw --html", page)
    assert "The challenge after move 1 is won: this line brings two fives" in page.read_text(
        "utf-8"
    )


def test_a_plain_solve_loads_nothing_that_only_goals_need(python):
    script = """
import sys, kabale
kabale.solve(kabale.Klondike().deal(1), line="short")
print([name for name in sys.modules if name.endswith(("to_goal", "goal_shortener"))])
"""
    assert python(script).stdout == "[]\n"
