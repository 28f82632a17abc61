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
    for text in (texts := statements(run, game)):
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
