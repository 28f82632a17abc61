"""However a game is typed, the result is that game or a refusal."""

import json
import random
from collections import Counter
from dataclasses import replace
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import kabale
from kabale import InputError, Klondike, Scorpion, read_position
from kabale._rules.game import replay
from kabale._rules.openings import deck_of, has_opening_shape
from playing import easy_deal, positions, random_game
from styles import SPELLINGS, as_rows, boxed, foundation, halves

TITLES = ["", "", "Dec 25\n", "Day 1\nGame 3\n", "Sunday's game\n\n"]
COLUMNS = {
    "plain": lambda columns: [" ".join(column) or "-" for column in columns],
    "numbered": lambda columns: [f"{n}: {' '.join(c)}" for n, c in enumerate(columns, 1)],
    "sheet": lambda columns: ["\t".join([str(n), *c]) for n, c in enumerate(columns, 1)],
}
ROWS = {
    "dots": lambda columns: as_rows(columns, "."),
    "aligned": lambda columns: as_rows(columns, "", 20),
    "tabs": lambda columns: as_rows(columns, "", between="\t"),
    "commas": lambda columns: as_rows(columns, "", between=","),
    "packed": lambda columns: [" ".join(row.split()) for row in as_rows(columns, "")],
}
HEADINGS = {"dots": " ", "aligned": " " * 20, "tabs": "\t", "commas": ",", "packed": " "}
MARKS = {"brackets": "<{}>".format, "lower case": str.lower, "none": str}


def typed(position, layout, marks="brackets", spell=str, heading=False, unlabelled=()):
    """The lines of the other piles, and those of the tableau."""
    undealt, waste, _, redeals = position._others
    piles = {"Stock": undealt}
    if position.game.name == "klondike" and not has_opening_shape(position):
        tops = [card for suit in "CDHS" for card in foundation(position, suit)[-1:]]
        piles |= {"Waste": waste, "Foundations": tops}
    others = [
        ("" if label in unlabelled else f"{label}: ") + " ".join(map(spell, cards))
        for label, cards in piles.items()
    ]
    if len(piles) > 1:
        others.append(f"Passes used: {redeals}")
    columns = [
        [*(MARKS[marks](spell(card)) for card in down), *map(spell, up)]
        for down, up in halves(position)
    ]
    indent = " " * 18 if layout == "aligned" else ""
    numbers = [indent + HEADINGS[layout].join("1234567")] if heading else []
    return others, numbers + (COLUMNS | ROWS)[layout](columns)


def outcome(read, wanted):
    try:
        return "same" if read() == wanted else "another"
    except InputError:
        return "refused"


def reading(position, text, order=None):
    return outcome(lambda: read_position(position.game, text, order=order), position)


def typed_at_random(position, rng):
    layout = rng.choice([*COLUMNS, *ROWS])
    others, tableau = typed(
        position,
        layout,
        rng.choice(list(MARKS)),
        rng.choice(SPELLINGS),
        heading=layout in ROWS and rng.random() < 0.3,
        unlabelled=[label for label in ("Stock", "Waste", "Foundations") if rng.random() < 0.25],
    )
    if rng.random() < 0.2:
        tableau.insert(0, "Tableau:")
    return rng.choice(TITLES) + "\n".join(rng.choice([others + tableau, tableau + others]))


@settings(max_examples=100)
@given(positions(), st.integers(0, 2**32))
def test_a_board_is_never_another(position, seed):
    rng = random.Random(seed)
    if has_opening_shape(position) and position.face_down != position.game._traits.face_down:
        return  # only a line 'Face down:' tells such a table from a fresh deal
    for _ in range(8):
        text = typed_at_random(position, rng)
        assert reading(position, text) != "another", text


def test_a_long_first_column_under_an_empty_reserve_is_not_taken_for_it():
    position = easy_deal(Scorpion(hidden=(7, 6))).play("reserve").play("2S-1").play("AS-1")
    others, tableau = typed(position, "plain")
    assert reading(position, "\n".join(others + tableau), None) == "same"


@given(positions(), st.sampled_from([*COLUMNS, *ROWS][:-1]), st.sampled_from(SPELLINGS))
def test_a_board_with_its_labels_and_marks_is_read(position, layout, spell):
    others, tableau = typed(position, layout, spell=spell, heading=layout in ROWS)
    if not any(position.face_down):
        others.append("Face down: none")
    is_square = layout == "plain" and max(map(len, position.tableau)) == 7
    text = "\n".join(others + tableau)
    assert reading(position, text, "columns" if is_square else None) == "same", text


@pytest.mark.parametrize("layout", [*ROWS, "plain", "sheet"])
@pytest.mark.parametrize("game", [Klondike(), Scorpion(), Scorpion(hidden=(3, 4))], ids=str)
def test_the_marks_tell_rows_from_columns(game, layout):
    others, tableau = typed(game.deal(7), layout)
    assert reading(game.deal(7), "\n".join(others + tableau)) == "same"


@pytest.mark.parametrize("layout", ["aligned", "tabs", "commas", "dots"])
def test_the_shape_tells_the_rows_of_a_game_under_way(layout):
    start = Scorpion().deal(14)
    position = replay(start, random_game(start, 0, 6))
    others, tableau = typed(position, layout)
    assert reading(position, "\n".join(others + tableau)) == "same"


@pytest.mark.parametrize("unlabelled", [(), ("Stock",)])
@pytest.mark.parametrize(("layout", "order"), [("plain", "columns"), ("packed", "rows")])
def test_an_unmarked_square_is_read_as_it_is_asked_for(layout, order, unlabelled):
    position = Scorpion().deal(14)
    others, tableau = typed(position, layout, "none", unlabelled=unlabelled)
    for lines in others + tableau, tableau + others:
        with pytest.raises(InputError, match="use --order columns or --order rows"):
            read_position(position.game, "\n".join(lines))
        assert reading(position, "\n".join(lines), order) == "same"


@pytest.mark.parametrize("hidden", [(3, 3), (1, 1), (0, 0)])
def test_marks_that_fit_both_ways_do_not_tell_rows_from_columns(hidden):
    position = Scorpion(hidden=hidden).deal(14)
    for layout in "plain", "dots":
        others, tableau = typed(position, layout)
        assert reading(position, "\n".join(others + tableau)) == "refused"


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
@pytest.mark.parametrize("between", [" ", ", ", "\n"])
def test_a_bare_list_needs_its_order(game, between):
    deal = game.deal(14)
    lists = {"dealt": deck_of(deal), "columns": deal._cards}
    if game == Klondike():
        lists["minimal"] = kabale.write_position(deal, "minimal").split()
    for (order, cards), spell in product(lists.items(), [*SPELLINGS, boxed]):
        text = between.join(map(spell, cards))
        with pytest.raises(InputError, match=f"--order {order} "):
            read_position(game, text)
        assert read_position(game, text, order=order) == deal


def test_scorpion_under_way_needs_its_marks():
    position = Scorpion().deal(14).play("reserve")
    face_up = replace(position, face_down=(0,) * 7)
    board = str(position).replace("<", "").replace(">", "")
    keys = {"tableau": [[card.lower() for card in column] for column in position.tableau]}
    ours = keys | {"game": "scorpion", "rules": Scorpion().rules}
    for text in (
        board,
        board.lower(),
        *map(json.dumps, (keys, ours, {"tableau piles": keys["tableau"]})),
    ):
        with pytest.raises(InputError, match="Face down: none"):
            read_position(Scorpion(), text)
    for text in f"{board}\nFace down: none", json.dumps(keys | {"face_down": "none"}):
        assert read_position(Scorpion(), text) == face_up


def test_the_remedies_for_a_stock_without_its_label_give_the_deal():
    position = Klondike().deal(42)
    (stock,), columns = typed(position, "plain", "none", unlabelled=["Stock"])
    for order in None, "dealt", "minimal", "columns":
        with pytest.raises(
            InputError, match=r"^(?!.*--order).*'Talon:', which lists the next card"
        ):
            read_position(Klondike(), "\n".join([stock, *columns]), order=order)
    assert reading(position, "\n".join([f"Talon: {stock}", *columns])) == "same"


def in_words(move, rng):
    """One line for the move: mostly in a form that is read, and sometimes in other words."""
    if move.card is None:
        return rng.choice([move] * 9 + [move.title(), "flip", "stock", "deal", "turn", "snu"])
    card = rng.choice(SPELLINGS)(move.card)
    target = move.column or "foundation"
    forms = [f"{card}-{str(target)[0]}", f"{card} to {target}"] * 9
    return rng.choice(
        [*forms, f"{card} onto {target}", f"{card} home", f"put {card} there", "five onto six"]
    )


def test_a_list_of_moves_is_never_another():
    rng = random.Random(0)
    outcomes = Counter()
    for number in range(400):
        start = rng.choice([Klondike(), Scorpion()]).deal(number)
        moves = random_game(start, number, rng.randint(1, 6))
        lines = [in_words(move, rng) for move in moves]
        if rng.random() < 0.3:
            lines = [f"{n}{'. ' if number % 2 else ' '}{line}" for n, line in enumerate(lines, 1)]
        text = rng.choice(TITLES) + "\n".join(lines)
        text = text.replace("draw\ndraw", rng.choice(["2 draw", "draw (x2)", "draw (2)"]), 1)
        result = outcome(lambda text=text: kabale.read_moves(text), moves)
        assert result != "another", text
        outcomes[result] += 1
    assert min(outcomes["same"], outcomes["refused"]) > 100
