"""`explore`, `sample`, and `solve` on a board with unknown cards."""

import json
import pickle
import random
from collections import Counter
from itertools import islice, permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import chisquare

import kabale
from kabale import Card, InputError, Klondike, Scorpion
from kabale._advice.exploring import exploration_for
from kabale._rules.game import replay
from kabale._rules.openings import is_opening
from kabale._rules.unseen import as_known, completed, is_certain, unseen_cards
from kabale._solving.packing import pack
from kabale._solving.searches import solver_for
from kabale._solving.solver import Shortener
from kabale._stopping import LOST
from playing import GAMES, HOUSE_GAMES, knowing_some, positions, random_game

EVERY_GAME = [*GAMES, Klondike(1), *HOUSE_GAMES]


def hiding(position, cards):
    return position._with_cards(lambda card: Card("??") if card in cards else card)


def deals(game, verdict, count):
    found = (deal for deal in map(game.deal, range(3000)) if kabale.solve(deal).verdict == verdict)
    return list(islice(found, count))


def follow_the_guide(deal, moves=()):
    """As a player who is told only what shows. Returns the last table, and every answer."""
    words, steps = list(moves), []
    while not (table := kabale.check(deal, words).position).is_won:
        steps.append(step := kabale.explore(deal, words, samples=30))
        assert step.verdict in ("unknown", kabale.solve(table).verdict)
        if not step.moves:
            break
        words += ["undo"] * step.undo + step.moves
        assert not replay(step.position, step.moves[:-1])._shows_unseen
        assert replay(step.position, step.moves)._shows_unseen or kabale.check(deal, words).won
    return table, steps


@pytest.mark.parametrize("game", EVERY_GAME, ids=str)
def test_a_winnable_deal_is_won_whatever_was_played_before(game):
    for number, deal in enumerate(deals(game, "won", 2)):
        table, steps = follow_the_guide(deal, random_game(deal, number, 25 * number))
        assert table.is_won
        assert not any(step.hopeless for step in steps)


@pytest.mark.parametrize("game", EVERY_GAME, ids=str)
def test_a_lost_deal_ends_in_the_word_that_nothing_can_help(game):
    (deal,) = deals(game, "lost", 1)
    *_, last = follow_the_guide(deal)[1]
    assert (last.hopeless, last.verdict, last.undo, last.winnable) == (True, "lost", 0, 0)
    assert "No win can be reached, even with undo." in str(last)


def dead_end(game):
    """A winnable deal, and the moves after which what can be seen of it is proved lost."""
    for deal in deals(game, "won", 20):
        moves = kabale.playout(deal, "greedy").moves
        if kabale.explore(replay(deal, moves).view(), samples=10).verdict == "lost":
            return deal, moves
    raise AssertionError("greedy met no dead end")


@pytest.mark.parametrize(
    "game", [Klondike(1), Klondike(passes=3), Scorpion(), Scorpion(spaces="any")], ids=str
)
def test_a_dead_end_is_not_hopeless_since_an_earlier_board_may_win(game, run):
    deal, moves = dead_end(game)
    board = replay(deal, moves).view()
    step = kabale.explore(board)
    assert (step.hopeless, step._is_lost_from_start, step.moves) == (False, True, [])
    words = ["solve", game.name, *game._flags(), board]
    keys = json.loads(run("", *words, "--json").stdout)
    assert (keys["verdict"], keys["hopeless"], keys["lost_from_start"]) == ("lost", False, True)
    text = run("", *words).stdout
    assert "Undo further back, or restart the game, and enter that board." in text
    assert "even with undo" not in text


def test_a_board_that_was_lost_already_does_not_clear_the_moves_before_it(run):
    board = replay(Scorpion().deal(1), ["9H-5", "reserve"])
    text = run("solve scorpion --after 3H-3", board).stdout
    assert "It was lost on the board that was given, so none of these moves is to blame." in text


@settings(max_examples=80)
@given(positions(EVERY_GAME), st.integers(0, 1000), st.sampled_from([0.2, 0.6, 0.9]))
def test_lost_is_said_only_if_every_order_is(position, seed, share):
    view = knowing_some(position, seed, share)
    step = exploration_for(view, [], samples=10)
    assert (step.undo, step._is_lost_from_start) == (0, step.verdict == "lost")
    assert step.hopeless == (step._is_lost_from_start and is_opening(position))
    if step.verdict == "lost":
        shuffles = pack([position, *kabale.sample(view, 20, seed)])
        assert (solver_for(view.game).solve_packed(shuffles)[0] == LOST).all()
        if step.reason and not is_certain(view):
            assert not set(step.reason.cards) & set(unseen_cards(view))
    else:
        assert step.moves or view.is_won


@pytest.mark.parametrize("game", [Klondike(3, 3), Scorpion(), Scorpion(spaces="any")], ids=str)
def test_with_few_unknown_cards_the_share_is_exact(game):
    shares = set()
    for number, deal in enumerate(deals(game, "won", 8)):
        view = hiding(deal, random.Random(number).sample(unseen_cards(deal.view()), 4))
        orders = permutations(unseen_cards(view))
        wins = sum(kabale.solve(completed(view, order)).verdict == "won" for order in orders)
        step = kabale.explore(view)
        low, high = step.winnable_interval or (step.winnable, step.winnable)
        assert step.winnable == low <= wins / 24 <= high
        shares.add((step.verdict, step.winnable_interval, 0 < wins < 24))
    assert ("unknown", None, True) in shares


@pytest.mark.parametrize(
    ("deal", "share"), [(Klondike().deal(42), 0.885), (Scorpion().deal(1), 0.3)]
)
def test_the_share_of_an_opening(deal, share):
    step = kabale.explore(deal.view(), samples=2000)
    assert step.winnable == pytest.approx(share, abs=0.03)
    assert step.winnable_interval[0] < step.winnable < step.winnable_interval[1]
    assert pickle.loads(pickle.dumps(step)) == step


def test_it_goes_on_while_the_game_can_be_won_and_otherwise_back_to_the_mistake():
    deal, moves = Scorpion().deal(1), ["9H-5", "reserve", "3H-3"]
    known = hiding(deal, deal.tableau[0][:1])
    assert kabale.explore(known, moves[:1]).undo == 0
    step = kabale.explore(known, moves)
    assert (step.verdict, step.undo, step.hopeless) == ("lost", 2, False)
    assert kabale.check(deal, moves[:1] + step.moves).won
    assert "Take back 2 moves, to just before move 2 (reserve)" in str(step)


@pytest.mark.parametrize("game", [Klondike(), Klondike(1, 1), Scorpion(spaces="any")], ids=str)
@pytest.mark.parametrize("length", [0, 12])
def test_a_whole_deal_stands_for_what_has_been_seen_of_it(game, length):
    deal = game.deal(1)
    moves = random_game(deal, 1, length)
    table = replay(deal, moves)
    seen = kabale.explore(table.view(), samples=20)
    assert kabale.explore(table, samples=20) == seen
    assert kabale.explore(deal, moves, samples=20).winnable == seen.winnable
    assert kabale.sample(table, 5) == kabale.sample(table.view(), 5)
    assert len(set(kabale.sample(table, 5))) == 5


@pytest.mark.parametrize("game", [Klondike(), Klondike(1, 2), Scorpion()], ids=str)
def test_solve_heeds_its_flags_on_a_view(game, run):
    def solved(flags):
        words = f"solve {game.name} {' '.join(game._flags())} --json {flags}"
        return json.loads(run(words, game.deal(1).view()).stdout)

    usual = solved("--samples 40")
    assert usual["winnable"] == kabale.explore(game.deal(1), samples=40).winnable > 0
    assert solved("--samples 40 --seed 1") != usual
    limited = solved("--samples 40 --max-nodes 1")
    assert (limited["verdict"], limited["winnable"], limited["hopeless"]) == ("unknown", 0, False)
    assert limited["winnable_interval"][1] >= usual["winnable"]
    assert solved("--samples 40") == usual


def test_the_moves_may_name_the_cards_that_they_showed():
    deal = Klondike().deal(42)
    named = kabale.explore(deal.view(), "draw=4H/9H/3C", samples=20)
    assert named.position == deal.play("draw").view()
    with pytest.raises(InputError, match="move 1: draw turns up a card that is given as"):
        kabale.explore(deal.view(), ["draw"])
    with pytest.raises(InputError, match="move 1: KS-1 is illegal"):
        kabale.explore(deal.view(), ["KS-1"])


def test_solve_takes_a_board_with_unknown_cards(run):
    view = Scorpion().deal(1).view()
    keys = json.loads(run("solve scorpion - --json", input=str(view)).stdout)
    step = kabale.explore(view)
    assert (keys["verdict"], keys["undo"], keys["moves"]) == ("unknown", 0, step.moves)
    assert (keys["winnable"], *keys["winnable_interval"]) == (
        step.winnable,
        *step.winnable_interval,
    )
    text = run("solve scorpion -", input=str(view)).stdout
    assert f"Step {len(step.moves)} turns up" in text
    assert kabale.read_moves(text) == step.moves


def test_solve_gives_the_reason_that_a_board_with_unknown_cards_is_lost(run):
    deal = Klondike().deal(44)
    cards = kabale.explain(deal).cards
    board = str(hiding(deal, set(unseen_cards(deal.view())) - set(cards)))
    keys = json.loads(run("solve klondike - --json", input=board).stdout)
    assert (keys["verdict"], keys["moves"], keys["hopeless"]) == ("lost", [], True)
    assert (keys["winnable"], keys["winnable_interval"]) == (0, None)
    assert set(keys["reason"]["cards"]) <= set(kabale.read_position(deal.game, board)._cards)


def test_solve_wins_a_board_whose_last_card_follows_from_the_others(run):
    deal = Scorpion().deal(1)
    board = str(hiding(deal, deal.tableau[0][:1]))
    keys = json.loads(run("solve scorpion - --json", input=board).stdout)
    assert (keys["verdict"], keys["winnable"], keys["winnable_interval"]) == ("won", 1, None)
    assert kabale.check(deal, keys["moves"]).won
    keys = json.loads(run("solve scorpion - --json --after", "9H-5 reserve", input=board).stdout)
    assert (keys["verdict"], keys["undo"], keys["mistake"]["number"]) == ("lost", 1, 2)
    assert keys["after"] == "9H-5"
    assert kabale.check(deal, ["9H-5", *keys["moves"]]).won
    assert run("check scorpion", board, keys["next"]).exit_code == 0


def test_a_board_whose_cards_are_determined_is_shortened_once(run, monkeypatch):
    calls, improve = [], Shortener.improve
    monkeypatch.setattr(Shortener, "improve", lambda *given: calls.append(1) or improve(*given))
    deal = Scorpion().deal(1)
    for count, moves in enumerate(["9H-5", "9H-5 reserve"], start=1):
        run("solve scorpion --json --after", moves, hiding(deal, deal.tableau[0][:1]))
        assert len(calls) == count


@pytest.mark.parametrize(
    "flag", ["--shortest", "--most-cards", "--strategy tips", "--proof p.txt", "--html p.html"]
)
def test_what_needs_every_card_says_so(flag, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(f"solve klondike - {flag}", input=str(Klondike().deal(1).view()))
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert f"{flag.split()[0]} needs every card" in result.stderr


@given(positions(EVERY_GAME), st.integers(0, 2**64 - 1))
def test_samples_fit_the_view(position, seed):
    view = as_known(knowing_some(position, seed))
    for deal in kabale.sample(view, 3, seed):
        assert hiding(deal, unseen_cards(view)) == view
        assert sorted(deal._cards) == sorted(position._cards)


def test_every_order_is_sampled_as_often_as_the_next():
    deal = Klondike().deal(7)
    view = hiding(deal, [deal.tableau[6][0], deal.tableau[2][1], *deal.stock[:2]])
    counts = Counter(kabale.sample(view, 12_000))
    assert len(counts) == 24
    assert chisquare(list(counts.values())).pvalue > 0.001
    assert kabale.sample(view, 20) == kabale.sample(view, 20) != kabale.sample(view, 20, seed=1)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(("42", 1), "takes a position"), ((Klondike().deal(1).view(), -1), "count must be")],
)
def test_sample_refuses(arguments, cause):
    with pytest.raises(InputError, match=cause):
        kabale.sample(*arguments)
