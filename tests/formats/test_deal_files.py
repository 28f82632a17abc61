"""Files of many deals, as people, spreadsheets and pandas save them."""

import hashlib
import io
import string
import sys
import textwrap
from types import SimpleNamespace

import pandas as pd
import pytest

import kabale
import styles
from kabale import InputError, Klondike, write_position
from kabale._formats.deal_files import DealFile
from kabale._formats.notation import Notation
from kabale._rules.cards import DECK
from kabale._rules.deals.numberings import NUMBERINGS

GAME = Klondike()
NUMBERS = [100, 101, 7]
DEALS = list(map(GAME.deal, NUMBERS))
FRAME = pd.DataFrame({"name": ["a", "b, c", "d"], "deal": NUMBERS, "nodes": [5, 6, 7]})
UNNAMED = FRAME.rename(columns={"deal": "shuffle"}).assign(nodes=[0.5, 1.0, 0.25])


def deals_in(tmp_path, data, numbering="kabale", numbered_cards=None):
    (tmp_path / "deals").write_bytes(data if isinstance(data, bytes) else data.encode())
    notation = Notation.of("dealt", numbering, numbered_cards)
    entries = DealFile(tmp_path / "deals").entries(GAME, notation)
    return [notation.read(GAME, each.deal, each.line) for each in entries]


def written(format):
    return [write_position(deal, format) for deal in DEALS]


def table(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


CELLS = pd.DataFrame([cards.split() for cards in written("dealt")])
NUMBERED = CELLS.map(DECK.index)
CHECKSUM = hashlib.sha256().hexdigest()
IDS = [4, 5, 6]
UNREADABLE = {
    "numbers": [" ".join(map(str, row)) for row in NUMBERED.to_numpy()],
    "a list of numbers": [str(row) for row in NUMBERED.to_numpy().tolist()],
    "letters": ["".join(string.ascii_letters[n] for n in row) for row in NUMBERED.to_numpy()],
    "German": ["/".join(f"{card[1]}x{card[0]}" for card in row) for row in CELLS.to_numpy()],
    "columns": [each.partition("\n")[2] for each in written("board")],
    "stocks": [" ".join(deal.stock) for deal in DEALS],
}


FILES = {
    "a series": pd.Series(NUMBERS).to_csv(),
    "a named series": pd.Series(NUMBERS, name="seed").to_csv(),
    "an index of names": pd.Series(NUMBERS, index=list("abc")).to_csv(),
    "floats": pd.Series(NUMBERS, dtype=float).to_csv(),
    "a column of floats": pd.Series(NUMBERS, dtype=float, name="seed").to_csv(index=False),
    "numpy": "".join(f"{number:.18e}\n" for number in NUMBERS),
    "a frame": FRAME.to_csv(),
    "tabs": FRAME.to_csv(sep="\t", index=False),
    "semicolons": FRAME.astype({"deal": float}).to_csv(sep=";", decimal=",", index=False),
    "fenced": f"```\n{FRAME.to_csv()}```",
    "quotes": FRAME.to_csv(quoting=1),
    "spaces": "Name, Deal number\n" + "".join(f"x, {number}\n" for number in NUMBERS),
    "titles": "My deals,,\nCount,3,\n,,\n" + FRAME.to_csv(index=False) + ",,\n# the end\n",
    "the only column": "Sunday\n" + UNNAMED.to_csv(),
    "no header": UNNAMED.to_csv(index=False, header=False),
    "columns without names": pd.DataFrame(zip("abc", NUMBERS, strict=True)).to_csv(index=False),
    "cards": pd.DataFrame({"id": [4, 5, 6], "cards": written("dealt")}).to_csv(),
    "deck strings": pd.DataFrame({"deck": written("deck"), "won": [1, 0, 1]}).to_csv(),
    "names": pd.DataFrame({"id": [4, 5, 6], "name": written("exact")}).to_csv(),
    "a card a cell": CELLS.to_csv(),
    "a card a cell, no index": CELLS.to_csv(index=False),
    "a card a cell under 1 to 52": CELLS.rename(columns=lambda n: n + 1).assign(id=IDS).to_csv(),
    "a card a cell beside an id": CELLS.add_prefix("c").set_axis(IDS).to_csv(index_label="deal"),
    "a card a cell, no header": CELLS.set_axis(IDS).to_csv(header=False),
    "a card a cell, sorted by header": CELLS.add_prefix("card").sort_index(axis=1).to_csv(),
    "a card a cell, and a broken line": CELLS.assign(id=IDS, note="two\nlines").to_csv(),
    "boards beside ids": table(id=IDS, board=written("board")),
    "cards run together": table(id=IDS, cards=[each.replace(" ", "") for each in written("dealt")]),
    "numbers and their cards": table(
        deal=NUMBERS, cards=written("minimal"), board=written("board")
    ),
    "boards in a column": table(id=IDS, deal=written("board")),
    "the run's rules": table(seed=NUMBERS, draw=3, passes=None, worry_back=True, mode="Draw 3"),
    "notes": table(deal=NUMBERS, note="as hard as it gets", sha=CHECKSUM, line="AS-F 5S-7 " * 9),
    "a semicolon in a note": table(deal=NUMBERS, note=["", "tries; 3", ""]),
    "a list under titles": "Hard deals\nDate: 2024\n\nseed\n100\n101 # easy, at last\n7,,\n",
    "cards with commas": "\n".join(written("dealt")).replace(" ", ","),
    "boards": "".join(f"Game {n}\n{board}\n\n" for n, board in enumerate(written("board"))),
    "boards in cells": "\n,,\n".join(written("board")).replace(" ", ","),
    "JSON": "\n\n".join(written("solvitaire")),
    "JSON lines": "\n".join(each.replace("\n", "") for each in written("lonelybot")),
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_gives_its_deals(tmp_path, name):
    for way in "as it is", "crlf", "cr", "bom", "utf-16", "windows title":
        assert deals_in(tmp_path, styles.SAVED[way](FILES[name])) == DEALS, way


def test_a_long_table_keeps_its_lines(tmp_path):
    pd.DataFrame({"deal": range(20_000), "note": "x" * 9}).to_csv(tmp_path / "deals")
    entries = DealFile(tmp_path / "deals").entries(GAME, Notation())
    assert [each[:2] for each in entries] == [(number + 2, str(number)) for number in range(20_000)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pd.Series(NUMBERS).to_csv(header=False), "2 columns may hold deals"),
        (pd.Series([5, 6, 7], index=NUMBERS).to_csv(), "2 columns may hold deals"),
        (pd.Series(list("abc")).to_csv(), "0 columns may hold deals"),
        ("1,100\n2,101\n", "2 columns may hold deals"),
        ("deal,deal\n1,100\n", "2 columns may hold deals"),
        ("deal,won\n1,000,yes\n", "line 2: .* longer than the header"),
        ("name,deal\na,1\nb,2\nTotal,3\n", "line 4: this row is a total"),
        ("deal,won\n1,yes\n,no\n", "empty"),
        ("deal,won\n1,yes\n1.23457E+11,no\n", "with all its digits"),
        ("1\n9007199254740994.0\n", "with all its digits"),
        ("deal,won\n1,yes\nlast,1\n", "line 3: 'last' is not a deal"),
        ('deal,won\n1,yes\n2,"no\n', "this table is damaged"),
        (
            table(deal=IDS, cards=written("dealt")),
            "line 2, column 'cards': this seems to be a deal",
        ),
        (table(deal=IDS, name=written("exact")), "column 'name': this seems to be a deal"),
        (table(id=IDS, seed=[str(10**60)] * 3), "put microsoft: before"),
        (table(id=IDS, cards="", name="a"), "0 columns may hold deals"),
        (NUMBERED.to_csv(index_label="deal"), "use --numbered-cards"),
        ((NUMBERED + 100).to_csv(index_label="deal"), "a card in each cell"),
        (table(id=list("abc"), pysol_seed=NUMBERS), "use --numbering pysol"),
        ("id,seed,draw\n-,(number),(cards)\na,7,1\n", "line 2"),
        ("deal,numbering\n1,given\n", "line 2: .* no column 'given'"),
        (table(deal=NUMBERS, draw=[3, 1, 3]), "line 3, column 'draw': .* use --draw 1"),
        (table(deal=NUMBERS, draw="hard"), "'hard' is no rule"),
        (table(deal=NUMBERS, passes=[None, 2, None]), "line 3, .* use --passes 2"),
        (table(deal=NUMBERS, Redeals=0), "use --passes 1"),
        (table(deal=NUMBERS, worry_back=False), "use --no-worry-back"),
        (table(deal=NUMBERS, hidden="3x3"), "no rule of Klondike"),
        (table(deal=NUMBERS, mode=["easy", "Draw 1", "easy"]), "line 3, .* use --draw 1"),
        (table(deal=NUMBERS, mode="Vegas"), "'vegas' seems to speak of a rule"),
        (table(deal=NUMBERS, game="Scorpion"), "a game of scorpion"),
        ("Daily deals, draw 1\n" + table(deal=NUMBERS, won=1), "use --draw 1"),
        ("Daily deals, one pass\n1\n2\n", "use --passes 1"),
        ("deal,numbering\n1,line\n", "line 2: this deal was given by its cards"),
        (f"1\n# {Klondike(draw=1)}\n2\n", "use --draw 1"),
        ("1\n" * 40_000 + f"# {Klondike(draw=1)}\n2\n", "use --draw 1"),
    ],
    ids=lambda text: text[:30],
)
def test_a_doubtful_file_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        deals_in(tmp_path, text)


@pytest.mark.parametrize(
    ("flag", "headers"),
    [
        ("--draw 1", ["draws", "Draw Type", "num_draw", "cards_drawn", "cardsToDraw", "draw_n"]),
        ("--passes 1", ["num_passes", "Number of passes", "maxPasses", "stock pass limit"]),
        ("--passes 2", ["n_redeals", "maxRedeals", "redeal_limit"]),
    ],
)
def test_a_rule_is_not_passed_over_for_the_words_around_its_name(tmp_path, flag, headers):
    for header in headers:
        with pytest.raises(InputError, match=f"use {flag}"):
            deals_in(tmp_path, table(deal=NUMBERS, **{header: 1}))


@pytest.mark.parametrize("header", ["passes_used", "drawn_by", "withdrawn", "turns"])
def test_other_headers_with_such_a_name_hold_no_rule(tmp_path, header):
    assert deals_in(tmp_path, table(deal=NUMBERS, **{header: 1})) == DEALS


@pytest.mark.parametrize("header", ["cards", "x"])
@pytest.mark.parametrize("name", UNREADABLE)
def test_ids_are_never_taken_for_the_deals_beside_them(tmp_path, name, header):
    for ids in "id", "deal":
        with pytest.raises(InputError):
            deals_in(tmp_path, table(**{ids: IDS, header: UNREADABLE[name]}))


@pytest.mark.parametrize(
    ("text", "draw"),
    [
        ("Daily deals, draw 1\n\n1\n2\n", 1),
        ("Daily deals, draw 1\n" + table(deal=NUMBERS, won=1), 1),
        (f"{DEALS[0]}\nDraw: 1\n\n{DEALS[1]}", 1),
        (f"{DEALS[0]}\n\nDraw: 1\n{DEALS[1]}", 3),
        ("1\n2 # draw 1\n", 3),
        (table(deal=NUMBERS, mode=["easy", "Draw 1", "easy"]), 3),
    ],
    ids=range(6),
)
def test_only_the_top_of_a_file_sets_the_rules_of_all_its_deals(tmp_path, text, draw):
    (tmp_path / "deals").write_text(text)
    assert DealFile(tmp_path / "deals").game(GAME, given=()).draw == draw


def test_an_empty_cell_among_rules_is_the_usual_rule(tmp_path):
    (tmp_path / "deals").write_text(table(deal=NUMBERS, passes=[2, 2, None]))
    with pytest.raises(InputError, match="line 4, column 'passes': this is empty"):
        list(DealFile(tmp_path / "deals").entries(Klondike(passes=2), Notation()))


@pytest.mark.parametrize("start", [b"", b"deal,won\n1,yes\n", b"{"])
def test_an_endless_line_is_refused(monkeypatch, start):
    class Endless(io.RawIOBase):
        parts = iter([start + b"1111"])

        def readable(self):
            return True

        def readinto(self, buffer):
            data = next(self.parts, b"1" * len(buffer))
            buffer[: len(data)] = data
            return len(data)

    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=Endless()))
    with pytest.raises(InputError, match=r"a line is over \d+ MB"):
        list(DealFile("-").entries(GAME, Notation()))


@pytest.mark.parametrize("numbering", [name for name in NUMBERINGS if name != "kabale"])
def test_the_csv_of_a_run_on_another_program_s_numbers_reads_back_as_those_deals(
    tmp_path, numbering
):
    options = {"strategies": ["greedy", "tips"], "solver": False}
    run = kabale.compare(Klondike(), deals=9, numbering=numbering, csv=tmp_path / "a", **options)
    again = kabale.compare(Klondike(), deals_from=tmp_path / "a", **options)
    assert again.to_pandas().nodes.equals(run.to_pandas().nodes)


SEPARATED = {
    between: [between.join(map(str, row)) for row in NUMBERED.to_numpy()] for between in " ,;\t|"
}
NUMBERED_FILES = {
    **{f"a list with {between!r}": "\n".join(rows) for between, rows in SEPARATED.items()},
    **{f"a cell with {between!r}": table(id=IDS, deck=rows) for between, rows in SEPARATED.items()},
    "lists of Python": "Monday's decks\n" + "\n".join(UNREADABLE["a list of numbers"]),
    "lists in cells": table(id=IDS, cards=UNREADABLE["a list of numbers"]),
    "wrapped": "\n\n".join(textwrap.fill(row, 40) for row in SEPARATED[" "]),
    "beside their numbers": table(deal=NUMBERS, cards=SEPARATED[" "]),
    "a number a cell": NUMBERED.to_csv(),
    "a number a cell, no index": NUMBERED.to_csv(index=False),
    "from 1, as floats": (NUMBERED + 1.0).add_prefix("c").assign(id=IDS).to_csv(index=False),
    "no header": NUMBERED.set_axis(IDS).to_csv(header=False),
    "sorted by header": NUMBERED.add_prefix("card").sort_index(axis=1).to_csv(),
    "ids that equal the last card": NUMBERED.set_axis(NUMBERED[51])
    .add_prefix("c")
    .to_csv(index_label="id"),
}


@pytest.mark.parametrize("name", NUMBERED_FILES)
def test_decks_of_numbers_need_their_scheme(tmp_path, name):
    assert deals_in(tmp_path, NUMBERED_FILES[name], numbered_cards="suits:CDHS") == DEALS
    with pytest.raises(InputError, match="use --numbered-cards"):
        deals_in(tmp_path, NUMBERED_FILES[name])


def test_an_id_is_never_taken_for_a_numbered_card(tmp_path):
    text = NUMBERED.set_axis(NUMBERED[51]).to_csv(header=False)
    with pytest.raises(InputError, match="unclear which 52 columns"):
        deals_in(tmp_path, text, numbered_cards="suits:CDHS")


@pytest.mark.parametrize(
    "name", ["a frame", "floats", "quotes", "a list under titles", "the only column"]
)
@pytest.mark.parametrize("numbering", ["greenfelt", "pysol:ms"])
def test_plain_numbers_take_the_numbering(tmp_path, name, numbering):
    expected = [GAME.deal(NUMBERINGS[numbering].deal_name(number)) for number in NUMBERS]
    assert deals_in(tmp_path, FILES[name], numbering) == expected


def test_a_deal_that_says_what_it_is_does_not_take_the_numbering(tmp_path):
    for name in "deck strings", "names", "boards", "a card a cell beside an id":
        assert deals_in(tmp_path, FILES[name], "pysol") == DEALS
    assert deals_in(tmp_path, table(deal=NUMBERS, numbering="kabale"), "pysol") == DEALS
