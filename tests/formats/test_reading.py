import json
import re
import textwrap
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import styles
from kabale import InputError, Klondike, Scorpion, read_position, write_position
from kabale._formats.writing import FORMATS, json_keys
from kabale._render.terminal import Style, picture
from kabale._rules.game import replay
from kabale._rules.openings import is_opening
from kabale._rules.reachable import check_reachable
from playing import GAMES, HOUSE_GAMES, cards, positions

KLONDIKE = Klondike().deal("pysol:1")
SCORPION = Scorpion().deal("pysol:1")
UNDER_WAY = replay(KLONDIKE, ["AH-F", "AS-F", "JS-1", "draw", "draw"])
BOARD = """\
Talon: 4H AC 4D 7S 3S TD 4S TH 8H 2C JH 7D 6D 8S 8D QS 6C 3D 8C TC 6S 9C 2H 6H
QH
<7H> TS
<5D> <9S> 5C
<JC> <KC> <KH> 4C
<9H> <KD> <QC> <KS> 3C
<2D> <5H> <AD> <2S> <QD> AH
<JD> <7C> <5S> <3H> <9D> <JS> AS"""


def order_of(format):
    return format if format in ("dealt", "minimal") else None


def with_symbols(text):
    for card in sorted(KLONDIKE.stock + sum(KLONDIKE.tableau, ())):
        text = text.replace(card, card[0] + "♣♦♥♠"["CDHS".index(card.suit)])
    return text


def without_brackets(text):
    return text.replace("<", "").replace(">", "")


def written_forms(position):
    """The text and the order of every format that can hold the position."""
    for format in FORMATS:
        with suppress(InputError):
            yield write_position(position, format), order_of(format)
    ours = {"game": position.game.name, "rules": position.game.rules, **json_keys(position)}
    yield json.dumps(ours), None
    yield picture(position, Style()), None
    yield picture(position, Style(symbols=True, colour=True)), None


def test_what_each_format_looks_like():
    assert str(KLONDIKE) == BOARD
    assert write_position(KLONDIKE, "deck").startswith("123073052111093022112104094131")
    assert write_position(KLONDIKE, "exact").startswith("exact:20384244046082333575831423383")
    assert write_position(KLONDIKE, "dealt").startswith("QH 7H 5D JC 9H 2D JD TS 9S")
    minimal = write_position(KLONDIKE, "minimal")
    assert minimal.startswith("QH 7H TS 5D 9S 5C") and minimal.endswith("4D AC 4H")
    solvitaire = json.loads(write_position(KLONDIKE, "solvitaire"))
    assert list(solvitaire) == ["tableau piles", "stock"]
    assert (solvitaire["tableau piles"][1], solvitaire["stock"][-1]) == (["7h", "10S"], "4H")
    assert json.loads(write_position(SCORPION, "solvitaire"))["stock"] == ["6H", "2H", "9C"]
    lonelybot = json.loads(write_position(UNDER_WAY, "lonelybot"))
    assert lonelybot["tableau piles"][3] == ["Jc", "Kc", "Kh", "4C"]
    assert lonelybot["foundation"] == [["AH"], [], [], ["AS"]]


@settings(max_examples=150)
@given(positions(GAMES + HOUSE_GAMES), st.booleans())
def test_a_position_survives_every_format_that_can_hold_it(position, as_seen):
    position = position.view() if as_seen else position
    forms = list(written_forms(position))
    if is_opening(position) and not as_seen:
        assert len(forms) == (10 if isinstance(position.game, Klondike) else 7)
    assert forms[0][0] == str(position)
    for text, order in forms:
        assert read_position(position.game, text, order=order) == position, text


@pytest.mark.parametrize("hidden", [(columns, rows) for columns in range(8) for rows in range(7)])
def test_a_board_reads_back_under_every_layout_with_no_rule_given(hidden):
    deal = Scorpion(hidden=hidden).deal(3)
    for position in deal, deal.view(), deal.play("reserve"):
        for text in str(position), picture(position, Style()):
            assert read_position(Scorpion, text) == position, text


def test_a_game_under_way_never_passes_for_a_fresh_deal():
    position = replace(SCORPION, face_down=(0,) * 7)
    assert all(
        read_position(Scorpion(), text, order=order) == position
        for text, order in written_forms(position)
    )


@settings(max_examples=300)
@given(positions(), st.randoms(use_true_random=True))
def test_damaged_text_gives_a_valid_position_or_our_own_error(position, rng):
    text, order = rng.choice(list(written_forms(position)))
    scraps = [*'\n \t,:<>()[]{}"#-.0179AKTCHx?♥\0', "??", "Waste:", "Face down: 9", "null", "1:"]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(["", rng.choice(scraps)]) + text[at + rng.randint(0, 4) :]
    try:
        damaged = read_position(position.game, text, order=order)
    except InputError:
        return
    check_reachable(damaged)
    assert read_position(position.game, str(damaged)) == damaged


SAVED = styles.SAVED | {
    "wrapped": lambda text: "\n".join(textwrap.fill(s, 60) for s in text.split("\n")).encode(),
}


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("position", [KLONDIKE, SCORPION, UNDER_WAY], ids=["K", "S", "under way"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, way, position):
    for text, order in list(written_forms(position))[:-1]:
        if not (way == "wrapped" and text.startswith("exact")):
            (tmp_path / "deal").write_bytes(SAVED[way](text))
            assert read_position(position.game, tmp_path / "deal", order=order) == position, text


TYPED = {
    "tens": BOARD.replace("TS", "10S").replace("TD", "10d"),
    "lower case": BOARD.lower(),
    "titles": f"Source: 2024\n24.12.2024\n=====\nDraw 3 Klondike\n{BOARD}",
    "no brackets": without_brackets(BOARD),
    "no brackets, any case": without_brackets(BOARD)
    .title()
    .replace("4C", "4c")
    .replace("Qh", "QH"),
    "one pair of brackets": BOARD.replace("> <", " "),
    "commas": BOARD.replace(" ", ", "),
    "short titles": f"Dec 25\nDay 1\nGame 3\nDeck 2\n1. May\n12:30\nNo. 5\nWinnable ?\n{BOARD}",
    "an address above": f"https://greenfelt.net/klondike?game=5\n{BOARD}",
    "headings": BOARD.replace("Talon:", "Deck:\n").replace("\nQH", "\nTableau:\nQH"),
    "deck": without_brackets(BOARD).replace("Talon", "Deck"),
    "deck above": without_brackets(BOARD).replace("Talon:", "Deck:\n"),
    "deck as a title": f"Deck:\n{BOARD}",
    "deck before a deck string": f"Deck: {write_position(KLONDIKE, 'deck')}",
    "draw pile": BOARD.replace("Talon", "Draw pile"),
    "suit first": re.sub(r"\b(\w)([CDHS])\b", r"\2\1", BOARD).lower(),
    "symbol first": re.sub(r"(\w)([♣♦♥♠])", r"\2 \1", with_symbols(BOARD)),
    "emoji": with_symbols(BOARD).replace("♥", "\u2764\ufe0f"),
    "run together": without_brackets(BOARD).replace(" ", "").replace("TS", "10s"),
    "symbols run together": with_symbols(BOARD).replace(" ", ""),
    "tabs": BOARD.replace(" ", "\t"),
    "symbols": with_symbols(BOARD).replace("♥", "♥\ufe0f").replace("Q♠", "♠Q").replace("4♣", "4 ♣"),
    "nordic": with_symbols(BOARD).translate({65: "E", 81: "D", 74: "Kn"}).replace("Kn♥", "B♥"),
    "stock last": "\n".join([*BOARD.split("\n")[1:], BOARD.split("\n")[0]]).replace(
        "Talon", "Stock"
    ),
    "narrow": "\n".join(textwrap.fill(line, 18) for line in BOARD.split("\n")),
    "Klondike-Solver": "Foundations: H-0 C-0 D-0 S-0\n"
    + BOARD.replace("Talon:", "Talon: ==>").replace("6H\n", "6H <==\n").replace("\n", "\n: "),
    "a card in a title": f"Stuck behind the 7H for an hour\nQueen of Hearts club\n{BOARD}",
    "a score below": f"{BOARD}\nScore: 0  Time: 12:30",
    "boxes": re.sub(r"<?\b(\w[CDHS])\b>?", r"[ \1]", BOARD),
    "drawn boxes": "┌──┐\n" + re.sub(r"<?\b(\w[CDHS])\b>?", r"│\1│", BOARD) + "\n└──┘",
    "a count and the cards": BOARD.replace("Talon:", "Stock (24):"),
    "its game number": "Game: 37547",
}


@pytest.mark.parametrize("way", TYPED)
def test_a_board_as_people_type_it(way):
    wanted = Klondike().deal("shootme:37547") if way == "its game number" else KLONDIKE
    assert read_position(Klondike(), TYPED[way]) == wanted


def test_a_game_under_way_typed_by_hand():
    position = read_position(
        Klondike(passes=3),
        """Sunday's game
        foundations: H-1, AS
        stock: ??x18
        waste: ?? ?? ?? 7s 3s 10d
        pass: 2
        qh js
        ?? 10s
        ?? ?? 5c
        3x?? 4c
        ??x4 3c
        ??x4 qd
        ??x4 9d""",
    )
    assert position.tableau == UNDER_WAY.view().tableau
    assert (position.face_down, position.foundations) == (UNDER_WAY.face_down, (0, 0, 1, 1))
    assert (position.waste[-1], len(position.stock), position.redeals) == ("TD", 18, 1)


COLUMNS_SEEN = """
T1: QH JS
T2: XX 10S
T3: XX XX 5C
T4: XX XX XX 4C
T5: XX XX XX XX 3C
T6: XX XX XX XX QD
T7: XX XX XX XX 9D"""
STOCKS = [
    "Stock: 18 cards\nWaste (W): TD",
    "STOCK: 18 cards   WASTE top: TD   recycle stock: no",
    "Stock: 18 | Waste: 10♦",
    "Deck: 18, Discard: ten of diamonds",
    "Cards remaining: 18, Waste: TD, Score: 0, Moves: 5",
    "Score: 0 | Stock: 18 | Waste: TD",
    "Cards left: 24\nStock: 18\nWaste: TD",
    "Stock (18)\nWaste: TD (6 cards)",
    "Draw pile: [18]\nWaste (top): TD",
    "Stock: ??x18\nWaste top card: TD",
    "Stock: 18 cards left Waste: TD",
    "Cards in stock: 18\nTop of waste: TD",
    "Stock size: 18 face-down cards; Top of the waste: TD",
]
FOUNDATIONS = [
    "Foundations: H: AH   D: --   C: --   S: AS",
    "Foundations:\n  F1: A♠\n  F2: --\n  F3: A♥\n  F4: --",
    "Foundations: F1: AS, F2: AH, F3: empty, F4: empty",
    "Hearts: A\nDiamonds: -\nClubs: none\nSpades: ace",
    "Foundations: ♠: A  ♥: A  ♦: 0  ♣: -",
    "Foundations: hearts=1 diamonds=0 clubs=0 spades=1",
    "Foundation: [A♠]  [♦]  [♣]  [A♥]",
    "Foundations: ♠A ♥A ♦- ♣-",
    "Foundation 1: AS\nFoundation 2: AH\nFoundation 3:",
    "Foundations: H:A D:- C:- S:A",
]


@pytest.mark.parametrize(
    "piles",
    [f"{STOCKS[0]}\n{each}" for each in FOUNDATIONS]
    + [f"{each}\n{FOUNDATIONS[0]}" for each in STOCKS],
)
def test_a_screen_counts_the_stock_and_shows_the_top_of_the_waste(piles):
    view = replace(UNDER_WAY.view(), waste=cards("?? ?? ?? ?? ?? TD"))
    assert read_position(Klondike(), f"Turn: 5/200\n{piles}\nTableau:{COLUMNS_SEEN}") == view


def test_a_mark_on_the_waste_is_no_card_if_none_is_left_for_it():
    columns = [f"{n}: {' '.join(column)}" for n, column in enumerate(KLONDIKE.view().tableau, 1)]
    text = "\n".join(["Cards remaining: 24, Waste: XX, Score: 0", *columns])
    assert read_position(Klondike(), text) == KLONDIKE.view()


@pytest.mark.parametrize("unseen", ["?", "xx", "XX", "x", "<?>", "[###]", "[??]", "**", "▒▒"])
def test_other_ways_to_write_an_unseen_card(unseen):
    view = KLONDIKE.view()
    assert read_position(Klondike(), str(view).replace("??", unseen)) == view


def test_what_windows_1252_writes_for_dashes_quotes_and_spaces(tmp_path):
    emptied = replay(KLONDIKE, ["AH-F", "AS-F"]).view()
    emptied = replace(emptied, tableau=((), *emptied.tableau[1:]), stock=cards("?? " * 21))
    emptied = replace(emptied, waste=cards("?? ?? QH"), foundations=(1, 0, 1, 1))
    board = re.sub(r"Talon:.*", "Talon: ??\u00d721", str(emptied)).replace(" ", "\xa0")
    board = re.sub(r"(?m)^[1-7]:.", "", board).replace("-", "\u2013")
    smart = re.sub('"(.*?)"', "\u201c\\1\u201d", write_position(KLONDIKE, "solvitaire"))
    for text, position in (board, emptied), (smart, KLONDIKE):
        (tmp_path / "deal").write_text(text, encoding="cp1252")
        assert read_position(Klondike(), tmp_path / "deal") == position


def test_lower_case_marks_face_down_cards_where_the_layout_cannot():
    text = without_brackets(
        " ".join(
            w.lower() if "<" in w else w for w in str(UNDER_WAY).replace("\n", " \n").split(" ")
        )
    )
    assert read_position(Klondike(), text) == UNDER_WAY


def test_klondike_solvers_waste_has_its_top_card_first():
    text = BOARD.replace("4H AC 4D", "4D AC 4H ==>").replace("6H\n", "6H <==\n")
    assert read_position(Klondike(), text).waste == cards("4H AC 4D")


def test_our_json_after_another_program_has_rewritten_it():
    keys = json_keys(UNDER_WAY) | {"game": " Klondike"}
    for passes in 1.0, "1":
        text = json.dumps(keys | {"passes_used": passes})
        assert read_position(Klondike(), text) == replace(UNDER_WAY, redeals=1)


def test_a_list_from_a_program():
    deck = write_position(SCORPION, "dealt").split()
    for text in str(deck), json.dumps(deck, indent=1), "\n".join(["Deck:", *deck]), f"Deck: {deck}":
        assert read_position(Scorpion(), text, order="dealt") == SCORPION
    for width in range(2, 80):
        text = textwrap.fill(" ".join(SCORPION._cards), width)
        assert read_position(Scorpion(), text, order="columns") == SCORPION


DECK_STRING = write_position(KLONDIKE, "deck")
DEALT = write_position(KLONDIKE, "dealt")
JSON = write_position(KLONDIKE, "solvitaire")
LATER = str(UNDER_WAY)
BAD_KLONDIKE = [
    (" \n# nothing\n", "the input is empty"),
    ("Game 3", "Write 3 for kabale's, or shootme:3"),
    ("1.000", "a whole number with all its digits"),
    (BOARD.replace("Talon:", "Stock (23):"), "has 24 cards, and is said to have 23"),
    (re.sub("<..>", "#", BOARD), "# starts a comment"),
    (LATER.replace("Waste:", ""), "may be more of the pile above it"),
    (LATER.replace("Waste:", "Waste (top first):"), "'top' is not a card"),
    ('{"tableau": {"piles": []}}', "a format that kabale does not read"),
    (f"{STOCKS[0]}\nSuit stacks: AH AS{COLUMNS_SEEN}", "line 2: 'Suit' is not a card"),
    ("Dear diary", "line 1: 'Dear diary' is not a deal"),
    (BOARD.replace("5C", "7H"), r"7H appears 2 times \(column 2, column 3\); 5C is missing"),
    (BOARD.replace("5C", "5X"), "line 4: '5X' is not a card"),
    (BOARD.replace("QH", "DH"), "line 2: 'DH' is not a card: for a queen"),
    (BOARD.replace("<7H>", "<7H"), "line 3: a bracket is never closed"),
    (BOARD.replace("\nQH", ""), "6 tableau piles where 7 are needed"),
    (BOARD.replace("\nQH", "\n-\nQH"), "8 tableau piles where 7 are needed"),
    (BOARD.replace("TS", "<TS>"), "column 2 ends face down"),
    (BOARD.replace("<5D> <9S>", "5D <9S>"), "column 3 has a face-down card .* on a face-up one"),
    (BOARD.replace("<9S>", "9S"), "5C cannot lie on a face-up 9S in column 3"),
    (BOARD.replace("QH\n<7H> TS", "<7H> QH\nTS"), "column 1 has 1 face down"),
    (BOARD.replace("6H\nQH", "6H QH\n-"), "stock and waste hold 25 cards"),
    (BOARD.replace("Talon: 4H", "Waste: 4H\nTalon:"), "draws of 3 cannot leave 23"),
    (without_brackets(BOARD).replace("QH", "??"), r"column 1 has \?\? for a face-up card"),
    (BOARD + "\n" + BOARD, "given twice|belong to no pile"),
    ("Face down: none\n" + BOARD, "disagrees with the brackets"),
    ("??x99 " * 9000, "too long for one deal"),
    (f"{DECK_STRING[:140]}x\n{DECK_STRING[141:]}", "line 1: .* a deck string has 156 digits"),
    ("x" + JSON.replace("\n", "") + "\n42", "line 1: 'x{' is not a card"),
    (BOARD.replace("4D", "4D ==>"), "line 1: '==' is not a card"),
    ("Draw: 1\n" + BOARD, "use --draw 1"),
    (LATER.replace("used: 0", "used: two"), "line 4: expected a whole number"),
    (LATER.replace("3S TD", "3S ??"), r"the waste has \?\? for its top card"),
    (LATER.replace("AH AS", "AH 3H AS"), "its top card, or by every card from the ace"),
    (LATER.replace("3:", "4:"), "line 7: this is column 4, but column 3 is next"),
    (DEALT, "--order dealt .* --order minimal"),
    (DEALT[:-3], "51 cards where 52 are needed; 6H is missing"),
    (DECK_STRING[:93], r"too few cards for a deck string: 31 of 52 \(93 digits of 156"),
    (str(10**60), "put microsoft: before"),
    ("143" + DECK_STRING[3:], "card 1 of the deck string is 143"),
    ("073" + DECK_STRING[3:], r"7H appears 2 times \(card 1, card 2\); QH is missing"),
    (f"{DECK_STRING}\n{DECK_STRING}", "2 deck strings"),
    (f"{DECK_STRING}\n{BOARD}", "line 2: more follows"),
    ("Game: 1\nGame: 2", "line 2: more follows"),
    ("bluefelt:815", "'bluefelt' is not a numbering"),
    (JSON.replace('"stock"', '"stack"'), "key 'stack' is not known"),
    (JSON.replace('"stock"', '"waste": [], "waste"'), "a key is given twice"),
    (JSON.replace('["QH"], ', ""), "6 tableau piles where 7 are needed"),
    (JSON.replace('"7h"', '"##"'), "'##' is not a card: Solvitaire prints"),
    (JSON.replace('["QH"]', "12"), "a pile must be a list"),
    (JSON[:-5], "line 2: this is not valid JSON"),
    ('{"tableau": [], "game": "scorpion"}', "a deal of 'scorpion', not of klondike"),
    ('{"stock":' * 5000, "not valid JSON"),
    ("[" * 5000, "0 cards where 52 are needed"),
    ("AC " * 400_000, "over 1 MB"),
]


@pytest.mark.parametrize(("text", "message"), BAD_KLONDIKE, ids=[m for _, m in BAD_KLONDIKE])
def test_bad_klondike_input_says_what_and_where(text, message):
    with pytest.raises(InputError, match=message):
        read_position(Klondike(), text)


def test_the_passes_must_fit_the_rules():
    with pytest.raises(InputError, match="--passes 2 allows 1"):
        read_position(Klondike(passes=2), LATER.replace("used: 0", "used: 2"))
    unsaid = LATER.replace("Passes used: 0", "")
    assert read_position(Klondike(passes=1), unsaid).redeals == 0
    for text in unsaid, write_position(UNDER_WAY, "solvitaire"):
        with pytest.raises(InputError, match="'Passes used: 0'"):
            read_position(Klondike(passes=2), text)
    second_pass = "Foundations: QC QD QH QS\nTalon: KC KD\nKS\nKH\n-\n-\n-\n-\n-"
    assert read_position(Klondike(), second_pass).stock == cards("KC KD")
    with pytest.raises(InputError, match="in the first pass"):
        read_position(Klondike(passes=2), second_pass)


SPADES = "Reserve: dealt\nKS QS JS TS 9S 8S 7S 6S 5S 4S 3S 2S\nAS\n-\n-\n-\n-\n-"
DEALT_RESERVE = without_brackets(str(SCORPION.play("reserve")))
OUT_OF_LINE = re.sub("[ .]+", " ", picture(SCORPION.play("reserve"), Style()))
BAD_SCORPION = [
    (Scorpion(hidden=(3, 3)), str(SCORPION), "columns, .* 4x3 would fit. If rows, .* 3x4 would"),
    (Scorpion(hidden=(3, 3)), write_position(SCORPION, "solvitaire"), "--hidden 4x3 would fit"),
    (Scorpion(), str(SCORPION).replace(" 6H", "") + " 6H", "the reserve has 3 cards, .* not 2"),
    (Scorpion(), str(SCORPION) + "\nWaste: AC", "Scorpion has no waste"),
    (Scorpion(), SPADES.replace(" 5S", ""), "12 cards where 13 are needed; 5S is missing"),
    (Scorpion(), SPADES.replace("\nAS", " AS\n-"), "finished suit in column 1 would have left"),
    (Scorpion(keep_suits=True), SPADES, "13 cards where 52 are needed"),
    (Scorpion(), "\n".join(s[3:] for s in DEALT_RESERVE.split("\n")[1:]), "nothing marks"),
    (Scorpion(), SPADES + "\nFace down: 0 0 1 0 0 0 0", "column 3 ends face down"),
    (Scorpion(), OUT_OF_LINE, "line 11: a row needs 7 places"),
    (Scorpion(), "solvitaire:1", "no Scorpion deals"),
]


@pytest.mark.parametrize(
    ("game", "text", "message"), BAD_SCORPION, ids=[c[2] for c in BAD_SCORPION]
)
def test_bad_scorpion_input_says_what_and_where(game, text, message):
    with pytest.raises(InputError, match=message):
        read_position(game, text)


def test_columns_without_a_label_are_not_taken_for_dealing_order():
    lines = without_brackets(BOARD).removeprefix("Talon: ")
    with pytest.raises(InputError, match="look like columns"):
        read_position(Klondike(), lines, order="dealt")


@pytest.mark.parametrize(
    ("position", "format", "message"),
    [
        (UNDER_WAY, "deck", "a game under way"),
        (KLONDIKE.view(), "solvitaire", "unseen cards"),
        (replace(KLONDIKE, redeals=1), "solvitaire", "the passes used"),
        (Klondike(passes=2).deal(1).play("draw"), "lonelybot", "the passes used"),
        (SCORPION, "exact", "only Klondike"),
        (SCORPION, "pdf", "not a format"),
    ],
)
def test_a_format_refuses_what_it_cannot_hold(position, format, message):
    with pytest.raises(InputError, match=message):
        write_position(position, format)
