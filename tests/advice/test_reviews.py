"""The review of one game."""

import json
import random

import pytest

import kabale
from kabale import Card, InputError, Klondike, Scorpion
from kabale._advice.kinds import NO_MISTAKE, Kind, kind_of
from kabale._rules.game import played_out, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import hidden_cards
from playing import GAMES, HOUSE_GAMES, knowing_some, random_game

every_rule = pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)


def figures(review):
    return review.win_chance, review.decisions


def with_hidden_cards_shuffled(start, moves):
    hidden = sorted(hidden_cards(replay(start, moves)))
    shuffled = random.Random(1).sample(hidden, len(hidden))
    exchange = dict(zip(hidden, shuffled, strict=True))
    return start._with_cards(lambda card: exchange.get(card, card))


@every_rule
def test_a_game_under_way_adds_up_and_rests_on_no_card_that_never_showed(game):
    moves = random_game(game.deal(5), 5, 9)
    start = replay(game.deal(5), moves[:3])
    found = kabale.review(start, moves[3:], depth=1)
    assert [(each.number, each.move) for each in found.decisions] == list(enumerate(moves[3:], 1))
    assert found.chances[-1] == pytest.approx(found.win_chance - found.cost + found.luck, abs=0.02)
    tables = played_out(start, moves[3:])
    for each, before, after in zip(found.decisions, tables, tables[1:], strict=False):
        assert hidden_cards(before) != hidden_cards(after) or each.luck == 0
        assert (each.kind == NO_MISTAKE) == (each.best == each.move)
        assert kabale.check(before, each.line).legal
    other = with_hidden_cards_shuffled(start, moves[3:])
    assert figures(kabale.review(other, moves[3:], depth=1)) == figures(found)


@pytest.mark.parametrize("game", [Klondike(), Klondike(draw=1, passes=2), Scorpion()], ids=str)
def test_a_strategys_game_ends_at_its_result(game):
    for number in range(3):
        found = kabale.review(game.deal(number), strategy="tips", depth=1)
        played = kabale.playout(game.deal(number), "tips")
        assert found.moves == played.moves
        result = float(played.verdict == "won")
        assert found.win_chance - found.cost + found.luck == pytest.approx(result, abs=1e-6)


@pytest.mark.parametrize("depth", [1, 2])
def test_the_reviewers_own_game_has_no_mistake(depth):
    found = kabale.review(Klondike().deal(42), strategy=f"master:depth={depth}", depth=depth)
    assert not found.mistakes
    assert abs(found.cost) < 0.02 < abs(found.luck)


def test_a_cost_does_not_depend_on_the_card_that_the_move_shows():
    start = Klondike(passes=1).deal(42)
    lucky, unlucky = (
        kabale.review(start.view(), f"5S-7={card}").decisions[0]
        for card in sorted(hidden_cards(start))[:2]
    )
    assert lucky.cost == unlucky.cost
    assert lucky.luck != unlucky.luck


def test_a_view_with_its_cards_named_is_reviewed_as_the_whole_deal():
    deal = Klondike().deal(42)
    followed = kabale.review(deal.view(), "draw=4H/9H/3C 5S-7=8H")
    assert figures(followed) == figures(kabale.review(deal, "draw 5S-7"))
    assert followed.win_chance == kabale.hint(deal).win_chance
    unnamed = kabale.review(deal.view(), ["5S-7"]).decisions[0]
    assert (unnamed.cost, unnamed.luck) == (kabale.review(deal, ["5S-7"]).cost, 0)


def test_a_waste_of_unknown_cards_is_reviewed_without_looking_at_it():
    table = replay(Klondike().deal(42), ["draw", "draw"]).view()
    buried = table.waste[:-1]
    view = table._with_cards(lambda card: Card("??") if card in buried else card)
    found = kabale.review(view, "5S-7=8H", depth=1)
    assert 0 < found.win_chance < 1
    assert found.decisions[0].luck != 0


def test_known_face_down_cards_get_shares_and_the_text_says_so():
    found = kabale.review(knowing_some(Scorpion().deal(3), 0), [], depth=1)
    assert not found.tested
    assert "no tested chance" in " ".join(str(found).split())
    assert "Chance of winning" not in str(found)


def test_giving_up_costs_the_chance_that_was_left():
    found = kabale.review(Klondike().deal(42), strategy=lambda view, rng: None, depth=1)
    (last,) = found.decisions
    assert (last.move, last.best, last.kind) == (None, "draw", Kind.GAVE_UP)
    assert last.cost == found.win_chance > 0.5


def test_each_kind_says_how_the_move_differs_from_the_line():
    columns = ["", "?? KH", "?? KS", "?? 9D", "?? 8C", "?? 2C", "4H 3S"]
    tableau = tuple(tuple(map(Card, column.split())) for column in columns)
    view = Klondike(passes=3).deal(0).view()._with(tableau=tableau, face_down=(0, *[1] * 5, 0))
    view = view._with(stock=(Card("??"),), waste=(Card("QS"), Card("2D")), foundations=(1, 1, 2, 2))
    for move, line, kind in [
        ("draw", "2D-F 8C-4", Kind.STOCK_PASSED),
        ("draw", "8C-4", Kind.WAY_MISSED),
        ("2D-7", "8C-4", Kind.STOCK_USELESS),
        ("2D-F", "2D-7 8C-4", Kind.UP_EARLY),
        ("3S-F", "2D-7 8C-4", Kind.UP_EARLY),
        ("2D-7", "2D-F 8C-4", Kind.KEPT_DOWN),
        ("2H-7", "8C-4", Kind.BROUGHT_BACK),
        ("KH-1", "KS-1", Kind.WRONG_KING),
        ("KH-1", "8C-4", Kind.SPACE_EARLY),
        ("8C-4", "2C-F", Kind.WRONG_COLUMN),
        ("8C-4", "2D-F 8C-4", Kind.TURNED_EARLY),
        ("2D-F", "3S-F 2D-F 8C-4", Kind.WRONG_ORDER),
        ("8C-4", "", Kind.OTHER),
    ]:
        view.play(move)
        assert kind_of(view, Move(move), list(map(Move, line.split()))) == kind, (move, line)


def test_the_command_leads_with_the_costliest_decision(run):
    found = json.loads(run("review klondike 3 --strategy tips --json").stdout)
    assert found["cost"] == pytest.approx(sum(each["cost"] for each in found["decisions"]))
    assert found["luck"] == pytest.approx(sum(each["luck"] for each in found["decisions"]))
    worst = max(found["decisions"], key=lambda each: each["cost"])
    first_row = run("review klondike 3 --strategy tips").stdout.splitlines()[4]
    assert first_row.startswith(f"{worst['number']}. {worst['move']} ")
    assert worst["kind"] in first_row
    moves = " ".join(filter(None, (each["move"] for each in found["decisions"])))
    again = json.loads(run("review klondike 3 --json --after", moves).stdout)
    assert again["decisions"] == found["decisions"][: len(moves.split())]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("klondike", "give a strategy"),
        ("klondike 1", "with --after, or a --strategy"),
        ("klondike 1 --after KS-F", "illegal"),
        ("klondike 1 --strategy tips --deals 5", "--deals is for many games"),
        ("klondike 1 --strategy tips --depth 3", "depth"),
        ("klondike --strategy tips --html a.html", "--html is for one game"),
        ("klondike --strategy tips --after draw", "--after needs the DEAL"),
        ("klondike --strategy perfect", "sees every card"),
    ],
)
def test_the_command_refuses_with_the_cause(run, words, cause):
    result = run(f"review {words}")
    assert result.exit_code == 2
    assert cause in result.stderr


def test_the_function_refuses_with_the_cause():
    deal = Klondike().deal(42)
    with pytest.raises(InputError, match="move 1 shows a card"):
        kabale.review(deal.view(), "5S-7 draw")
    with pytest.raises(InputError, match="either the moves"):
        kabale.review(deal, [], strategy="tips")
    with pytest.raises(InputError, match="for many games"):
        kabale.review(deal, strategy="tips", deals=5)


def test_a_lost_game_says_whether_its_losing_move_was_the_best_that_could_be_known(run):
    verdicts = set()
    for number in range(16):
        played = kabale.playout(Klondike().deal(number), "tips")
        if not played.mistake:
            continue
        table = replay(played.position, played.moves[: played.mistake.number - 1])
        words = f"solve klondike {number} --strategy tips"
        was_best = json.loads(run(f"{words} --json").stdout)["was_best"]
        assert was_best or kabale.hint(table).best != played.mistake.move
        assert ("best move that could be known" in run(words).stdout) == was_best
        verdicts.add(was_best)
    assert verdicts == {True, False}
