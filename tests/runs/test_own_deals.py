"""`--deals-from` and `solve_many`."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import kabale
from kabale import InputError, KabaleError, Klondike, Scorpion
from kabale._rules.game import replay
from kabale._rules.openings import deck_of
from playing import random_game

NUMBERS = [9, 3, 2**64 - 1, 3, 70]
both_games = pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)


def written(tmp_path, text, encoding="utf-8"):
    (tmp_path / "deals.txt").write_bytes(text.encode(encoding))
    return tmp_path / "deals.txt"


def outcomes(table):
    return list(zip(table.verdict, table.nodes, strict=True))


def one_by_one(positions):
    return [(each.verdict, each.nodes) for each in map(kabale.solve, positions)]


SPELLINGS = {
    "numbers": lambda game, n: f"{n}\n",
    "quoted": lambda game, n: f' "{n}",\r\n',
    "cards": lambda game, n: " ".join(deck_of(game.deal(n))) + "\n",
    "small letters": lambda game, n: ", ".join(deck_of(game.deal(n))).lower() + "\n\n",
    "boards": lambda game, n: f"{game.deal(n)}\n\n",
}


@both_games
@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_spelling_gives_the_same_deals_in_the_file_s_order(game, spell, encoding, tmp_path):
    path = written(tmp_path, "".join(spell(game, number) for number in NUMBERS), encoding)
    rows = kabale.estimate(game, deals_from=path, order="dealt").to_pandas()
    assert outcomes(rows) == one_by_one(map(game.deal, NUMBERS))


def test_rows_say_where_each_deal_came_from(run, tmp_path):
    cards = kabale.write_position(Klondike().deal(5), "deck")
    text = f"deal\n# mine\n7\npysol:24\n\n{cards}\n"
    rows = kabale.estimate(Klondike(), deals_from=written(tmp_path, text)).to_pandas()
    assert rows[["deal", "numbering", "line"]].values.tolist() == [
        [7, "kabale", 3],
        [24, "pysol", 4],
        [6, "line", 6],
    ]
    piped = json.loads(run("estimate klondike --json --deals-from -", input=text).stdout)
    assert (piped["deals"], piped["nodes"]) == (3, rows.nodes.sum())


@both_games
def test_own_deals_are_compared_as_numbered_ones_are(game):
    numbered = kabale.compare(game, ["tips", "greedy"], 3000, score=False)
    own = kabale.compare(game, ["tips", "greedy"], deals_from=range(3000), workers=2)
    assert own.pairs == numbered.pairs
    assert own["tips"].interval == numbered["tips"].interval


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1\n2\nthree\n", "line 3"),
        ("1\n" * 9000 + "AS AS " * 26, "line 9001"),
        (f"1\n{2**64}\n", "line 2"),
        ("1\n#REF!\n", "line 2: #REF! is a spreadsheet's error"),
        ("seed,verdict,nodes\n1,won,5\n", "put the header 'deal' above one"),
        ("", "no deals"),
        ("PK\x03\x04\0\0", "not text"),
    ],
    ids=["word", "late", "too high", "failed cell", "table", "empty", "binary"],
)
def test_a_bad_deal_is_refused_before_any_work(text, cause, run, tmp_path):
    path = written(tmp_path, text)
    out = tmp_path / "run"
    result = run("estimate klondike --deals-from", path, "--out", out)
    assert (result.exit_code, out.exists()) == (2, False)
    assert cause in result.stderr


@pytest.mark.usefixtures("small_parts")
def test_a_run_resumes_and_opens_without_its_file_but_a_changed_file_does_not_resume(tmp_path):
    lines = [f"{3 * n}\n" for n in range(2500)]
    out = tmp_path / "run"
    path = written(tmp_path, "".join(lines))
    kabale.estimate(Scorpion(), 1200, deals_from=path, out=out)
    whole = kabale.estimate(Scorpion(), 2500, deals_from=path, out=out)
    assert whole.to_pandas().equals(kabale.estimate(Scorpion(), deals_from=path).to_pandas())
    written(tmp_path, "".join([*lines[:-1], "1\n"]))
    with pytest.raises(KabaleError, match="deals"):
        kabale.estimate(Scorpion(), deals_from=path, out=out)
    path.unlink()
    assert kabale.load(out).to_pandas().equals(whole.to_pandas())


def test_the_csv_file_may_not_be_the_file_of_deals(run, tmp_path):
    path = written(tmp_path, "1\n")
    assert run("estimate klondike --deals-from", path, "--csv", path).exit_code == 2
    assert path.read_text() == "1\n"


@pytest.mark.parametrize("game", [Klondike(), Klondike(passes=2), Scorpion()], ids=str)
def test_solve_many_takes_games_under_way(game):
    openings = [game.deal(number) for number in range(60)]
    positions = [replay(each, random_game(each, 1, n)) for n, each in enumerate(openings)]
    table = kabale.solve_many(iter(positions), verify=True)
    assert list(table.verdict) == [verdict for verdict, _ in one_by_one(positions)]
    assert {"won", "lost"} == set(table.verdict)


def test_solve_many_names_the_item_that_it_cannot_take():
    assert kabale.solve_many([]).empty
    for second in (Scorpion().deal(1), "7", Klondike().deal(2).view()):
        with pytest.raises(InputError, match="item 2"):
            kabale.solve_many([Klondike().deal(1), second])


@pytest.mark.parametrize("command", ["estimate", "compare", "sweep"])
def test_order_says_how_a_list_of_cards_is_arranged(command, run, tmp_path):
    cards = " ".join(deck_of(Klondike().deal(5)))
    words = f"{command} klondike --json --order minimal"
    path = written(tmp_path, cards)
    data = json.loads(run(words, "--deals-from", path).stdout)
    solver = data.get("runs", data.get("strategies", [data]))[-1]
    deals = [kabale.read_position(Klondike(), cards, order=o) for o in ("minimal", "dealt")]
    assert solver["nodes"] == kabale.solve(deals[0]).nodes != kabale.solve(deals[1]).nodes
    refusal = run(words)
    assert refusal.exit_code == 2 and "--deals-from" in refusal.stderr


@both_games
def test_a_list_of_cards_is_refused_without_its_order(game, tmp_path):
    path = written(tmp_path, "".join(" ".join(game.deal(n)._cards) + "\n" for n in NUMBERS))
    with pytest.raises(InputError, match=r"line 1: .* --order columns"):
        kabale.estimate(game, deals_from=path)
    rows = kabale.estimate(game, deals_from=path, order="columns").to_pandas()
    assert outcomes(rows) == one_by_one(map(game.deal, NUMBERS))


def test_the_rows_of_a_run_read_back(run, tmp_path):
    path = written(tmp_path, "7\npysol:ms24\n7\n7\nsolvitaire:3\n")
    rows = tmp_path / "rows.csv"
    first = kabale.estimate(Klondike(), deals_from=path).to_pandas().drop(columns="line")
    for command in "estimate klondike", "compare klondike greedy tips":
        assert run(command, "--deals-from", path, "--csv", rows).exit_code == 0
        again = kabale.estimate(Klondike(), deals_from=rows).to_pandas()
        assert again[list(first)].equals(first)


@pytest.mark.parametrize("as_json", ["", "--json"])
def test_what_generate_prints_reads_back_with_its_rules(run, tmp_path, as_json):
    text = run(f"generate scorpion --hidden 3x3 --count 2 {as_json}").stdout
    game = Scorpion(hidden=(3, 3))
    rows = tmp_path / "rows.csv"
    result = json.loads(
        run("estimate scorpion --json --deals-from - --csv", rows, input=text).stdout
    )
    assert (result["rules"]["hidden"], result["deals"], result["won"]) == ([3, 3], 2, 2)
    numbers = [int(line.split(",")[0]) for line in rows.read_text().split()[1:]]
    assert numbers == [each.deal for each in kabale.generate(game, count=2)]
    refusal = run("estimate scorpion --hidden 4x3 --deals-from -", input=text)
    assert (refusal.exit_code, "use --hidden 3x3" in refusal.stderr) == (2, True)
    with pytest.raises(InputError, match=r"hidden=\(3, 3\)"):
        kabale.estimate(Scorpion(), deals_from=written(tmp_path, text))


def test_games_under_way_resume_however_numpy_prints(tmp_path):
    positions = [Klondike().deal(number).play("draw") for number in range(3)]
    first = kabale.solve_many(positions, out=tmp_path / "new")
    old = shutil.copytree(Path(__file__).parent / "format2/under_way", tmp_path / "old")
    manifest = json.loads((old / "_manifest.json").read_text())
    assert manifest["own_deals"]["digest"].startswith("6d9f154315a4746a")  # as in release 0.1.0
    odd = {"linewidth": 200, "threshold": 5, "formatter": {"int": hex}, "legacy": "1.13"}
    for out in tmp_path / "new", old:
        with np.printoptions(**odd):
            assert kabale.solve_many(positions, out=out).equals(first)
        with pytest.raises(InputError, match="list has changed"):
            kabale.solve_many([*positions[:2], positions[2].play("draw")], out=out)
