"""The rules that an input states apply, unless the user has asked for others."""

import json

import pytest

import kabale
import styles
from kabale import InputError, Klondike, Scorpion, read_position
from playing import GAMES, HOUSE_GAMES

DRAW_ONE = Klondike(draw=1).deal(55)


def statements(run, game):
    own_json = run("deal --json", game.name, 55, *game._flags()).stdout
    return own_json, f"{game}\n{game.deal(55)}", f"55  # {game}"


@pytest.mark.parametrize("game", GAMES + HOUSE_GAMES, ids=str)
def test_what_kabale_wrote_sets_the_rules(run, game):
    texts = statements(run, game)
    for text in texts:
        assert read_position(type(game), text) == read_position(game, text) == game.deal(55)
        for flags in [], game._flags():
            result = run(f"deal {game.name} - --json", *flags, input=text)
            assert (result.stdout, result.stderr) == (texts[0], "")
        if game != type(game)():
            with pytest.raises(InputError, match="the input states the rules"):
                read_position(type(game)(), text)


@pytest.mark.parametrize(
    ("game", "words", "message"),
    [
        (Klondike(draw=1), "klondike --draw 3", "use --draw 1"),
        (Klondike(), "klondike --passes 3", "leave out --passes"),
        (Klondike(), "klondike --no-worry-back", "leave out --no-worry-back"),
        (Scorpion(), "wasp", "leave out --spaces"),
        (Scorpion(), "klondike", "not of klondike|no rule of Klondike"),
    ],
)
def test_a_flag_that_contradicts_them_is_refused(run, game, words, message):
    for text in statements(run, game):
        result = run(f"deal {words} -", input=text)
        assert result.exit_code == 2
        assert any(each in result.stderr for each in message.split("|"))


def test_a_verdict_is_for_the_stated_rules(run):
    solved = run("solve klondike - --json", input=statements(run, DRAW_ONE.game)[0]).stdout
    assert (json.loads(solved)["verdict"], json.loads(solved)["rules"]["draw"]) == ("won", 1)
    for moves in solved, run("solve klondike 55 --draw 1").stdout:
        assert run("check klondike 55 -", input=moves).exit_code == 0
        assert run("check klondike 55 - --draw 3", input=moves).exit_code == 2
        with pytest.raises(InputError, match="draw=1"):
            kabale.check(Klondike().deal(55), moves)


@pytest.mark.parametrize("line", ["Draw: 1", "draw 1", "Klondike, draw one", "DRAW;1"])
def test_a_line_of_the_board_states_one_rule_and_flags_give_the_others(run, line):
    keys = json.loads(run("deal klondike --passes 2 --json", f"{line}\n{DRAW_ONE}").stdout)
    assert keys["rules"] == Klondike(draw=1, passes=2).rules


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("Passes: 2", "may mean --passes 2 or 'Passes used: 2'"),
        (f"Draw: 1\n# {Klondike()}", "two different rules for draw"),
        ("Hidden: 3x3", "no rule of Klondike"),
        ("Draw: 14", "from 1 to 13"),
    ],
)
def test_rules_that_cannot_apply(lines, message):
    with pytest.raises(InputError, match=message):
        read_position(Klondike, f"{lines}\n{DRAW_ONE}")


@pytest.mark.parametrize("game", [Klondike(draw=1), Klondike(worry_back=False)], ids=str)
def test_kpatience_lets_cards_come_back_only_at_draw_1(run, game):
    keys = json.loads(run("deal klondike --json", styles.kpatience([game.deal(1)])).stdout)
    assert keys["rules"] == game.rules


TITLES = {
    "Daily challenge, draw 1": Klondike(draw=1),
    "Klondike, draw 1, one pass": Klondike(draw=1, passes=1),
    "Sunday (Draw-One, 3 passes)": Klondike(draw=1, passes=3),
    "Klondike Turn 1": Klondike(draw=1),
    "1-card draw, two redeals": Klondike(draw=1, passes=3),
    "Vegas, one card at a time, no redeals": Klondike(draw=1, passes=1),
    "Score: 5, Draw mode: 2, unlimited redeals": Klondike(draw=2),
    "settings draw_count=1 max_passes=2": Klondike(draw=1, passes=2),
    "# played without worrying back": Klondike(worry_back=False),
    "House game: any card in a space, build by suit": Klondike(spaces="any", build="suit"),
    "Lucky draw, 2 passes, unlimited undo": Klondike(passes=2),
    "Wasp": Scorpion(spaces="any"),
    "Scorpion II, reserve when stuck": Scorpion(hidden=(3, 3), reserve="stuck"),
    "My game, 3x4 hidden, keep suits": Scorpion(hidden=(3, 4), keep_suits=True),
}


@pytest.mark.parametrize(("title", "game"), TITLES.items())
def test_a_title_that_states_rules_is_obeyed(title, game):
    deal = game.deal(55)
    for position in deal, deal.view(), deal.play(deal.legal_moves()[0]):
        for text in f"{title}\n{position}", f"{position}\n{title}":
            assert read_position(type(game), text) == position
            with pytest.raises(InputError, match="the input states the rules"):
                read_position(type(game)(), text)
    assert read_position(type(game), f"{title}\n55") == deal


@pytest.mark.parametrize(
    ("title", "game"),
    [
        ("Vegas scoring", Klondike(passes=3)),
        ("Won in 2 passes", Klondike(passes=3)),
        ("Score 0 Redeals 2", Klondike(passes=3)),
        ("Good for draw 1 or 3", Klondike(draw=1)),
        ("Easy, but not at draw 3", Klondike(draw=1)),
        ("Turn 1", Klondike(draw=1)),
        ("Easy (1 card)", Klondike(draw=1)),
        ("Single card", Klondike(draw=1)),
        ("Once through", Klondike(passes=1)),
        ("No recycling", Klondike(passes=1)),
        ("Nothing comes back from the foundations", Klondike(worry_back=False)),
    ],
)
def test_words_that_leave_a_rule_open_need_its_flag(title, game):
    with pytest.raises(InputError, match=f"seems to speak of a rule.* use {game._flags()[0]}"):
        read_position(Klondike, f"{title}\n{game.deal(55)}")
    assert read_position(game, f"{title}\n{game.deal(55)}") == game.deal(55)
    assert read_position(Klondike, f"# {title}\n55") == Klondike().deal(55)


@pytest.mark.parametrize(
    "title", ["Luck of the draw", "Deal 1 of May", "Turn: 1/200", "Keys: draw, move", "Passed on"]
)
def test_other_titles_state_no_rule(title):
    assert read_position(Klondike, f"{title}\n{DRAW_ONE}") == Klondike().deal(55)


def test_a_title_of_moves_states_rules_and_their_notes_do_not():
    with pytest.raises(InputError, match="use --passes 1"):
        kabale.check(Klondike().deal(55), "Klondike, one pass\ndraw")
    assert kabale.check(Klondike().deal(55), "draw x2 # draw 2 more").legal
    with pytest.raises(InputError, match="a game of wasp, not of klondike"):
        read_position(Klondike, "Wasp\n55")
