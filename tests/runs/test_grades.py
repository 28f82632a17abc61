"""`grade` and `generate`."""

import json
from itertools import permutations

import numpy as np
import pandas as pd
import pytest

import kabale
from kabale import InputError, KabaleError, Klondike, Scorpion
from kabale._advice.equal_games import standardised
from kabale._advice.grading import _GradingPlayer
from kabale._rules.cards import SUITS, card_of
from kabale._rules.game import played_out
from kabale._rules.transfers import transfers
from kabale._runs import grades
from kabale._solving.packing import pack
from playing import GAMES, HOUSE_GAMES, easy_deal, random_game

both_games = pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)


@pytest.fixture
def small_scale(monkeypatch, tmp_path):
    """For rules whose whole scale would take too long. It is not kept with the real ones."""
    monkeypatch.setattr(grades, "_REFERENCE_DEALS", 20)
    monkeypatch.setattr(grades, "_PATIENCE", 2000)
    monkeypatch.setattr(grades, "_scales_folder", lambda: tmp_path)


def by_the_hints(position):
    moves = []
    while not position.is_won and (best := kabale.hint(position).best):
        position = position.play(best)
        moves.append(best)
    return moves if position.is_won else None


@both_games
def test_generate_is_grade_on_the_winnable_deals_in_order(game):
    found = kabale.generate(game, 8, first=100, levels=7)
    numbers = range(100, found[-1].deal + 1)
    rows = kabale.grade(map(game.deal, numbers), levels=7).set_axis(numbers)
    assert list(rows.verdict) == [kabale.solve(game.deal(n)).verdict for n in numbers]
    assert [each.deal for each in found] == list(rows.index[rows.verdict == "won"])
    assert rows[rows.verdict == "lost"].iloc[:, 2:].isna().all(axis=None)
    for each in found:
        assert kabale.check(game.deal(each.deal), each.moves).won
        assert all(rows.loc[each.deal, name] == getattr(each, name) for name in rows.columns[2:])
    each = found[3]
    assert kabale.generate(game, 1, first=each.deal, levels=7, level=each.level) == [each]


@both_games
def test_there_is_one_scale_and_its_levels_are_equal(game):
    found = kabale.generate(game, 600, first=10**6, levels=5, solutions=False)
    rows = pd.DataFrame(map(vars, found)).sort_values("rating")
    assert (rows.level == rows.rating // 20 + 1).all()
    assert (
        rows.difficulty == np.array(["easy", "medium", "hard"])[np.int8(rows.rating * 0.03)]
    ).all()
    assert rows.groupby("rating").player_rate.max().is_monotonic_decreasing
    assert rows.level.value_counts().between(90, 150).all()
    assert (found[0].moves, found[0].par) == ([], None)
    advice = kabale.Heuristic({"reveal_depth": 100, "allows_reveal": 10, "blocks_moves": -1})
    games = kabale.estimate(game, deals_from=list(rows.deal), strategy=advice).to_pandas()
    rates = (games.verdict == "won").groupby(rows.difficulty.to_numpy()).mean()
    assert rates["easy"] > rates["medium"] + 0.1 > rates["hard"] + 0.2


def test_a_rating_depends_on_the_deal_alone(small_scale, tmp_path, monkeypatch):
    deals = [each.position for each in kabale.generate(Scorpion(), 40, solutions=False)]
    whole, (kept,) = kabale.grade(deals, solutions=False, workers=2), tmp_path.iterdir()
    for damage in (b"damage", b""):
        kept.write_bytes(kept.read_bytes()[:200] + damage + kept.read_bytes()[206:])
        some = kabale.grade(deals[::-7], solutions=False, workers=1)
        assert some.equals(whole[::-7].reset_index(drop=True))
    monkeypatch.setattr(grades, "_scales_folder", lambda: None)
    assert kabale.grade(deals[:1], solutions=False).equals(whole[:1])


@pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
def test_every_rule_and_games_under_way(game, small_scale):
    opening = easy_deal(game)
    starts = [kabale.check(opening, random_game(opening, 0, n)).position for n in (0, 10, 60)]
    rows = kabale.grade(starts, fair=True)
    for start, row in zip(starts, rows.itertuples(), strict=True):
        assert row.verdict == kabale.solve(start).verdict
        if row.verdict == "won":
            assert 0 <= row.rating < 100
            assert kabale.check(start, row.moves or []).won
            assert not row.fair or kabale.check(start, row.fair_moves or []).won


@both_games
def test_fair_is_what_the_hints_do(game):
    rows = kabale.compare(game, ["master"], 40 if game == Klondike() else 150).to_pandas()
    numbers = list(rows[rows.solver_verdict == "won"].groupby("verdict").head(2).deal)
    deals = list(map(game.deal, numbers))
    if game == Klondike():
        deals += [kabale.check(each, ["draw"] * 8 + ["redeal"]).position for each in deals[:2]]
    rows, games = kabale.grade(deals, fair=True, solutions=False), list(map(by_the_hints, deals))
    assert list(rows.fair_moves) == games
    assert list(rows.fair) == list(map(bool, games))
    assert set(rows.fair) == {True, False}
    for number, line in zip(numbers, games, strict=False):
        (kept,) = kabale.generate(game, 1, first=number, fair=True, solutions=False)
        assert (kept.deal == number) == (kept.fair_moves == line) == bool(line)


def exchanged(position, suits):
    """The suits C, D, H and S become these, on the foundations too."""
    new = dict(zip(SUITS, suits, strict=True))
    other = position._with_cards(lambda card: card_of(card.rank, new[card.suit]))
    home = dict(zip(suits, position._others.foundations, strict=True))
    return other._with_others(foundations=tuple(map(home.get, SUITS)))


def exchanges(game):
    """Those that leave the rules the same."""
    every = list(permutations(SUITS))
    pairs = {"C", "S"}, {"D", "H"}
    return every if game._traits.by_suit else [each for each in every if set(each[1:3]) in pairs]


@pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
def test_equal_games_and_no_others_have_the_same_standard_game(game):
    opening = easy_deal(game)
    for position in played_out(opening, random_game(opening, 0, 200))[::20]:
        twins = pack([exchanged(position, suits) for suits in exchanges(game)])
        (standard,) = set(map(bytes, standardised(game, twins).cards))
        assert standard in set(map(bytes, twins.cards))


@both_games
def test_equal_games_get_equal_grades(game):
    opening = game.deal(1)
    late = kabale.check(opening, kabale.solve(opening).moves[:-25]).position
    for position in opening, late:
        twins = [exchanged(position, suits) for suits in exchanges(game)[1::3]]
        rows = kabale.grade([position, *twins], workers=1)
        assert len(rows.drop(columns="moves").drop_duplicates()) == 1
        assert all(kabale.check(*pair).won for pair in zip(twins, rows.moves[1:], strict=True))


@both_games
def test_the_least_chance_is_the_lowest_that_a_hint_shows(game):
    (fair,) = kabale.generate(game, 1, first=27, fair=True, solutions=False, workers=1)
    positions = played_out(fair.position, fair.fair_moves)
    chances = [kabale.hint(position).win_chance for position in positions]
    assert fair.least_chance == pytest.approx(min(chances))
    assert 0 < fair.least_chance < 1
    assert fair.fair_steps == transfers(fair.position, fair.fair_moves)


def test_there_is_no_least_chance_where_hints_show_none(small_scale, tmp_path):
    game = Scorpion(hidden=(4, 2))
    (fair,) = kabale.generate(game, 1, fair=True, solutions=False, workers=1)
    assert kabale.hint(fair.position).win_chance is fair.least_chance is None
    files = {"out": tmp_path / "run", "csv": tmp_path / "rows.csv"}
    kabale.grade([fair.position], fair=True, solutions=False, **files)
    assert kabale.load(files["out"]).to_pandas().least_chance.isna().all()
    assert "nan" not in files["csv"].read_text()


def test_a_column_of_rules_applies_to_its_row(run, tmp_path, small_scale):
    games = [Klondike(), Klondike(draw=1), Klondike(passes=3), Klondike(draw=1)]
    file = tmp_path / "pack.csv"
    file.write_text("deal,Draw,passes,level\n1,3,,a\n1,1,,b\n1,3,3,c\n3,1,,d\n")
    starts = [game.deal(number) for game, number in zip(games, [1, 1, 1, 3], strict=True)]
    expected = pd.concat([kabale.grade([each], solutions=False) for each in starts])
    words = "grade klondike --no-solutions --json --workers 1 --deals-from"
    for _ in "anew", "resumed":
        output = run(words, file, "--csv", tmp_path / "rows.csv", "--out", tmp_path / "runs")
        found = json.loads(output.stdout)
        assert found["rules"] is None
        assert [each["rules"] for each in found["deals"]] == [game.rules for game in games]
        again = kabale.grade(Klondike(), deals_from=tmp_path / "rows.csv", solutions=False)
        for rows in pd.DataFrame(found["deals"]), pd.read_csv(tmp_path / "rows.csv"), again:
            assert list(rows.input_level) == list("abcd")
            assert list(rows.nodes) == list(expected.nodes)
            assert list(rows.rating.dropna()) == list(expected.rating.dropna())
    assert output.stderr.count("deals already") == 3
    assert kabale.load(tmp_path / "runs" / "klondike-draw-1").deals == 2
    assert str(games[2]) in run("grade klondike --no-solutions --deals-from", file).stdout
    assert "line 3, column 'draw'" in run(words, file, "--draw", 3).stderr
    file.write_text("deal,mode\n1,Draw 1\n")
    assert json.loads(run(words, file).stdout)["rules"] == games[1].rules
    file.write_text("deal,note\n1,easier at draw 1\n")
    assert run(words, file).exit_code == 2


def test_the_grade_command(run, tmp_path):
    (file := tmp_path / "deals.txt").write_text(f"27\n2\npysol:3\n\n{Scorpion().deal(27)}\n")
    options = "--deals-from", file, "--csv", tmp_path / "rows.csv", "--out", tmp_path / "run"
    first, lost, other, board = json.loads(run("grade scorpion --json --fair", *options).stdout)[
        "deals"
    ]
    assert [each["deal"] for each in (first, lost, other, board)] == ["27", "2", "pysol:3", None]
    assert board == first | {"deal": None, "line": 5}
    assert (lost["verdict"], lost["rating"], lost["fair"]) == ("lost", None, None)
    assert run("check scorpion 27", " ".join(first["fair_moves"])).exit_code == 0
    assert first["steps"] == transfers(Scorpion().deal(27), first["moves"])
    assert first["fair_steps"] == transfers(Scorpion().deal(27), first["fair_moves"])
    assert list(kabale.grade([Scorpion().deal(27)], steps=True).steps) == [first["steps"]]
    assert (lost["steps"], lost["least_chance"]) == (None, None)
    rows = pd.read_csv(tmp_path / "rows.csv")
    assert (rows.rating[0], rows.moves[0].split()) == (first["rating"], first["moves"])
    assert rows.rating.isna()[1]
    again = run("grade scorpion --fair", *options)
    assert "holds 4 deals already" in again.stderr
    assert f"2 {first['difficulty']}" in again.stdout
    assert pd.read_csv(tmp_path / "rows.csv").equals(rows)
    assert kabale.load(tmp_path / "run").won == 2
    assert "other settings" in run("grade scorpion --levels 4 --fair", *options).stderr
    told = f"{first['difficulty']}, rating {first['rating']}"
    assert f"Deal 27: {told}, par {first['par']}" in run("grade scorpion 27").stdout
    assert f"This deal: {told}" in run("grade scorpion -", input=str(Scorpion().deal(27))).stdout
    assert "This deal: " in run("grade scorpion 27 --after", first["moves"][0]).stdout
    assert "Deal 2: lost" in run("grade scorpion 2").stdout


@pytest.mark.parametrize("flags", ["", "--json", "--fair --no-solutions", "--fair --json", "--csv"])
def test_what_generate_writes_can_be_graded(flags, run, tmp_path):
    file = tmp_path / "deals"
    output = run(
        f"generate scorpion --count 2 --levels 5 --level 2 {flags}", *[file] * ("csv" in flags)
    )
    if "csv" not in flags:
        file.write_text(output.stdout)
    found = json.loads(run("grade scorpion --json --levels 5 --deals-from", file).stdout)["deals"]
    expected = kabale.generate(Scorpion(), 2, levels=5, level=2, fair="fair" in flags)
    assert [(each["deal"], each["level"]) for each in found] == [(str(e.deal), 2) for e in expected]


def test_the_json_of_generate_has_the_cards(run):
    first, _ = json.loads(run("generate scorpion --count 2 --difficulty hard --json").stdout)[
        "deals"
    ]
    table = json.loads(run("deal scorpion --json", first["deal"]).stdout)
    assert (first["difficulty"], first["tableau"]) == ("hard", table["tableau"])
    assert first["steps"] == transfers(Scorpion().deal(first["deal"]), first["moves"])
    assert run("check scorpion", first["deal"], " ".join(first["moves"])).exit_code == 0


def test_refusals(run, small_scale):
    with pytest.raises(KabaleError, match="too few"):
        kabale.generate(Scorpion(hidden=(7, 6)), 1, difficulty="easy")
    with pytest.raises(KabaleError, match="deal numbers end"):
        kabale.generate(Klondike(), 5, first=2**64 - 2)
    with pytest.raises(InputError, match="takes no score"):
        kabale.grade([Scorpion().deal(1)], score=True)
    assert list(kabale.grade([], solutions=False)) == list(
        kabale.grade([Scorpion().deal(1)], solutions=False)
    )
    for words, cause in (
        ("grade klondike", "give either DEAL"),
        ("grade klondike 1 --levels 101", "levels must be"),
        ("generate klondike --level 4", "level must be a whole number from 1 to 3"),
        ("generate klondike --level 1 --difficulty easy", "not both"),
    ):
        output = run(words)
        assert (output.exit_code, cause in output.stderr) == (2, True)
    assert (
        "needs every card" in run("grade klondike -", input=str(Klondike().deal(1).view())).stderr
    )


def test_ctrl_c_gives_the_deals_so_far(run, monkeypatch):
    expected, play, blocks = kabale.generate(Scorpion(), 60), _GradingPlayer.play, []

    def play_two_blocks(player, packed):
        blocks.append(packed)
        if len(blocks) > 2:
            blocks.clear()
            raise KeyboardInterrupt
        return play(player, packed)

    monkeypatch.setattr(_GradingPlayer, "play", play_two_blocks)
    with pytest.raises(KeyboardInterrupt) as caught:
        kabale.generate(Scorpion(), 60, workers=1)
    assert 0 < len(found := caught.value.result) < 60
    assert found == expected[: len(found)]
    with pytest.raises(KeyboardInterrupt) as caught:
        kabale.grade([each.position for each in expected], workers=1)
    assert len(caught.value.result) < 60
    output = run("generate scorpion --json --count 60 --workers 1")
    assert (output.exit_code, len(json.loads(output.stdout)["deals"]) < 60) == (130, True)
