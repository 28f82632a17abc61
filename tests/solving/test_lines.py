"""Short and shortest wins and the most cards, as a user asks for them."""

import _thread
import json
import time

import pytest

import kabale
from kabale import InputError, Klondike, Scorpion
from kabale._solving.klondike_shortener import KlondikeShortener
from playing import easy_deal


@pytest.mark.parametrize(
    ("game", "deal", "least"), [(Klondike(), 1, 85), (Scorpion(), 1, 49)], ids=str
)
def test_each_kind_of_line(game, deal, least):
    position = game.deal(deal)
    quick, short, best = (kabale.solve(position, line=n) for n in ("quick", "short", "shortest"))
    assert quick.moves == kabale.solve(position).moves
    assert (quick.lower_bound, quick.shortest, best.shortest) == (None, False, True)
    assert quick.length > short.length >= best.length == least >= short.lower_bound
    assert best.length == len([move for move in best.moves if move != "redeal"])
    assert kabale.check(position, best.moves).won


def test_a_game_that_is_lost_or_over_has_nothing_to_shorten():
    lost = kabale.solve(Scorpion().deal(0), line="shortest")
    assert (lost.verdict, lost.length, lost.shortest) == ("lost", None, False)
    for start in Klondike().deal(1), Scorpion().deal(1):
        end = kabale.check(start, kabale.solve(start).moves).position
        over = kabale.solve(end, line="shortest")
        assert (over.length, over.shortest, kabale.most_cards(end).cards) == (0, True, 52)


def test_a_deal_in_which_every_card_can_move_is_proved_in_few_nodes():
    """Its stock offers thousands of ways to make each move, and the bound needs only one."""
    assert kabale.solve(easy_deal(Klondike()), max_nodes=500_000, line="shortest").shortest


def test_bad_requests_name_their_cause():
    with pytest.raises(InputError, match="line must be"):
        kabale.solve(Klondike().deal(1), line="best")
    with pytest.raises(InputError, match="most_cards takes a position"):
        kabale.most_cards(Klondike())
    with pytest.raises(InputError, match="most_cards needs every card"):
        kabale.most_cards(Klondike().deal(1).view())


def test_at_the_limit_it_gives_both_bounds_and_never_says_shortest(run):
    limited = run("solve klondike 42 --shortest --max-nodes 20000 --json")
    keys = json.loads(limited.stdout)
    assert keys["lower_bound"] < 111 <= keys["length"]
    assert not keys["shortest"]
    assert limited.stderr.startswith("Won.")
    assert "--max-nodes 200000" in limited.stderr
    assert "shortest" not in run("solve klondike 42 --shortest --max-nodes 20000").output
    assert "That is the shortest win." in run("solve klondike 1 --shortest").stdout


def test_a_win_with_one_redeal_can_be_pasted(run):
    printed = run("solve klondike 1").stdout
    assert "and 1 redeal," in printed
    assert run("check klondike 1 -", input=printed).exit_code == 0


def test_the_quick_line_stands_if_no_node_is_left():
    position = Klondike().deal(42)
    quick = kabale.solve(position)
    assert kabale.solve(position, max_nodes=quick.nodes, line="short").moves == quick.moves


def test_ctrl_c_gives_the_best_line_so_far(run, monkeypatch):
    def interrupted_after_one_sweep(search, to_the_end):
        yield 100
        _thread.interrupt_main()
        while not search.stop.is_set():
            time.sleep(0.01)
        yield 10**6

    monkeypatch.setattr(KlondikeShortener, "_efforts", interrupted_after_one_sweep)
    result = run("solve klondike 42 --draw 1 --shortest --json")
    keys = json.loads(result.stdout)
    assert result.exit_code == 130
    assert 0 < keys["lower_bound"] < keys["length"]
    assert kabale.check(Klondike(draw=1).deal(42), keys["moves"]).won


@pytest.mark.parametrize("game", [Klondike(), Scorpion(), Scorpion(keep_suits=True)], ids=str)
def test_most_cards_from_the_command_line(game, run, tmp_path):
    found = map(kabale.most_cards, map(game.deal, range(100)))
    number, best = next((n, each) for n, each in enumerate(found) if 0 < each.cards < 52)
    command = f"solve {game.name} {number} {' '.join(game._flags())} --most-cards"
    keys = json.loads(run(f"{command} --json --html", tmp_path / "page.html").stdout)
    assert (keys["verdict"], keys["moves"], keys["best_line"]) == ("lost", [], best.moves)
    assert keys["cards"] == keys["upper_bound"] == best.cards
    assert f"brings {best.cards} card" in (tmp_path / "page.html").read_text("utf-8")
    assert kabale.read_moves(run(command).stdout) == best.moves


def test_a_won_deal_brings_every_card_home(run):
    keys = json.loads(run("solve klondike 1 --most-cards --json").stdout)
    assert (keys["cards"], keys["upper_bound"], keys["best_line"]) == (52, 52, keys["moves"])


def test_most_cards_at_the_limit():
    position = Klondike().deal(144)
    found = kabale.most_cards(position, max_nodes=2000)
    assert found.cards <= 15 <= found.upper_bound
    assert found.cards < found.upper_bound
    assert sum(kabale.check(position, found.moves).position.foundations) == found.cards
    assert "may bring as many as" in str(found)
