"""The rows of a run on a table keep its other columns."""

import csv
import json
from dataclasses import replace

import pandas as pd
import pytest

import kabale
from kabale import InputError, Scorpion, write_position
from kabale._runs import own_deals, runner

GAME = Scorpion()
DECKS = [write_position(GAME.deal(number), "deck") for number in (1, 2, 3)]


def saved(tmp_path, header, rows, encoding="utf-8"):
    with (tmp_path / "table.csv").open("w", newline="", encoding=encoding) as file:
        csv.writer(file).writerows([header, *rows])
    return tmp_path / "table.csv"


def as_text(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_cells_come_back_as_they_were_typed(tmp_path, encoding):
    notes = ['Café, "hard"\n100%s', "", " NA "]
    columns = {"ID": ["007", "-5", "1e5"], "Bemærkning": notes, "cards": DECKS}
    file = saved(tmp_path, columns, zip(*columns.values(), strict=True), encoding)
    files = {"csv": tmp_path / "rows.csv", "out": tmp_path / "run"}
    for _ in "anew", "over the same files":
        result = kabale.compare(GAME, ["tips", "greedy"], deals_from=file, **files)
    tables = result.to_pandas(), kabale.load(files["out"]).to_pandas(), as_text(files["csv"])
    for table in *tables, pd.read_parquet(files["out"]):
        assert table[list(columns)][::2].to_dict("list") == columns
    assert result["greedy"].to_pandas()[list(columns)].to_dict("list") == columns
    assert '"007"' in files["csv"].read_text("utf-8")
    again = kabale.estimate(GAME, deals_from=files["csv"], strategy="tips").to_pandas()
    assert again[["nodes", *columns]].equals(result["tips"].to_pandas()[["nodes", *columns]])


def test_a_users_column_of_strategies_costs_no_row(tmp_path):
    file = saved(tmp_path, ["deal", "strategy"], [(1, "bold"), (1, "careful"), (2, "bold")])
    rows = kabale.estimate(GAME, deals_from=file).to_pandas()
    assert list(rows["input_strategy"]) == ["bold", "careful", "bold"]


def test_the_headers_of_a_data_frame_are_not_taken_for_its_deals():
    frame = pd.DataFrame([5, 6, 7])
    with pytest.raises(InputError, match="give its column of deals"):
        kabale.estimate(GAME, deals_from=frame)
    assert list(kabale.estimate(GAME, deals_from=frame[0]).to_pandas()["deal"]) == [5, 6, 7]


def test_a_spreadsheet_runs_no_cell_and_no_header(tmp_path):
    notes = ["=1+1", "+cmd|x", "-2+3", "@SUM(A1)", "\t=1"]
    file = saved(tmp_path, ["deal", "=A1"], enumerate(notes))
    result = kabale.estimate(GAME, deals_from=file, csv=tmp_path / "rows.csv")
    assert list(as_text(tmp_path / "rows.csv")["'=A1"]) == [f"'{note}" for note in notes]
    assert list(result.to_pandas()["=A1"]) == notes


def test_a_column_with_a_name_of_ours_is_neither_lost_nor_taken_for_ours(tmp_path, run):
    names = {
        "Verdict": "input_Verdict",
        "nodes": "input_input_nodes",
        "input_nodes": "input_nodes",
        "line": "input_line",
        "circled": "circled",
        "solver_nodes": "input_solver_nodes",
        "made_by": "input_made_by",
        "ace_depth": "ace_depth",
        "upper_bound": "upper_bound",
        "x": "x",
        "X": "input_X",
        "": "column_13",
    }
    file = saved(tmp_path, ["deal", *names], [[deck, *names.values()] for deck in DECKS])
    plain = kabale.estimate(GAME, deals_from=DECKS).to_pandas()
    kabale.estimate(GAME, deals_from=file, out=tmp_path / "run", csv=tmp_path / "rows.csv")
    rows = kabale.load(tmp_path / "run").to_pandas()
    assert list(rows) == [*plain, "input_deal", *names.values()]
    assert list(as_text(tmp_path / "rows.csv")) == [*rows, "made_by"]
    assert all(list(rows[name]) == [name] * 3 for name in names.values())
    assert (list(rows.input_deal), list(rows.nodes)) == (DECKS, list(plain.nodes))

    header = ["deal", "level", "par", "steps", "board"]
    file = saved(tmp_path, header, [[1, "one", "two", "three", "four"]])
    words = "grade scorpion --no-solutions --deals-from"
    (found,) = json.loads(run(words, file, "--json").stdout)["deals"]
    kept = [found[name] for name in ("input_level", "input_par", "input_steps", "board")]
    assert (kept, found["level"] in (1, 2, 3)) == (["one", "two", "three", "four"], True)
    assert "four" not in run(words, file).stdout


def test_columns_that_say_nothing_new_are_left_out(tmp_path):
    file = saved(tmp_path, ["Deal", "numbering", ""], [[1, "kabale", ""], [2, "pysol", ""]])
    rows = kabale.estimate(GAME, deals_from=file).to_pandas()
    assert list(rows) == list(kabale.estimate(GAME, deals_from=[1]).to_pandas())
    assert list(rows.numbering) == ["kabale", "pysol"]


def test_another_program_s_numbers_keep_their_numbering(tmp_path, run):
    file = saved(tmp_path, ["name", "pysol"], [["a", 24], ["b", 25]])
    rows = kabale.estimate(GAME, deals_from=file, numbering="pysol").to_pandas()
    expected = kabale.estimate(GAME, 2, first=24, numbering="pysol").to_pandas()
    assert rows[list(expected)].equals(expected)
    output = run("grade scorpion --json --no-solutions --numbering pysol --deals-from", file)
    assert [each["deal"] for each in json.loads(output.stdout)["deals"]] == ["pysol:24", "pysol:25"]
    assert "Deal pysol:24" in run("grade scorpion 24 --no-solutions --numbering pysol").stdout


@pytest.mark.usefixtures("small_parts")
def test_cells_stay_with_their_deals_in_a_long_run_that_is_resumed(tmp_path, monkeypatch):
    monkeypatch.setattr(own_deals, "AT_ONCE", 700)
    monkeypatch.setattr(runner, "MAX_DEALS_KEPT", 100)
    rows = [[number, f"no. {number}"] for number in range(2500)]
    options = {"deals_from": saved(tmp_path, ["deal", "name"], rows), "out": tmp_path / "run"}
    assert kabale.estimate(GAME, 1200, max_nodes=20, **options).unknown
    stored = kabale.estimate(GAME, retry_unknown=True, **options)
    for result in stored, kabale.estimate(GAME, deals_from=options["deals_from"]):
        assert result.to_pandas()[["deal", "name"]].to_numpy().tolist() == rows
    saved(tmp_path, ["deal", "name"], [*rows[:-1], [2499, "changed"]])
    with pytest.raises(InputError, match="other cells beside its deals"):
        kabale.estimate(GAME, **options)


def test_a_run_that_was_begun_without_the_columns_resumes_without(tmp_path, monkeypatch, capsys):
    file = saved(tmp_path, ["deal", "name"], [[1, "a"], [2, "b"]])
    for_a_run = own_deals.CheckedDeals.for_a_run
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(
            own_deals.CheckedDeals, "for_a_run", lambda *args: replace(for_a_run(*args), kept=())
        )
        kabale.estimate(GAME, 1, deals_from=file, out=tmp_path / "run")
    rows = kabale.estimate(GAME, deals_from=file, out=tmp_path / "run").to_pandas()
    assert "begun without the table's other columns" in capsys.readouterr().err
    assert list(rows.deal) == [1, 2]
    assert kabale.load(tmp_path / "run").to_pandas().equals(rows)
