"""One deck of the numbers 0 to 51 or 1 to 52. test_deal_files.py has files of them."""

import json

import pytest

import kabale
from kabale import InputError, Klondike, Scorpion, read_position, write_position

FORMULAS = {
    "suits:CDHS": lambda rank, suit: 13 * "CDHS".index(suit) + rank,
    "Suits: shdc": lambda rank, suit: 13 * "SHDC".index(suit) + rank,
    "ranks:CDHS": lambda rank, suit: 4 * rank + "CDHS".index(suit),
    "ranks:HSCD": lambda rank, suit: 4 * rank + "HSCD".index(suit),
}


def numbers(position, scheme, first=0, format="dealt"):
    cards = write_position(position, format).split()
    return [first + FORMULAS[scheme]("A23456789TJQK".index(rank), suit) for rank, suit in cards]


@pytest.mark.parametrize("scheme", FORMULAS)
@pytest.mark.parametrize("first", [0, 1])
def test_each_scheme_reads_from_0_or_from_1(scheme, first):
    for game, order in (Klondike(), "dealt"), (Klondike(), "minimal"), (Scorpion(), "dealt"):
        deck = numbers(game.deal(5), scheme, first, order)
        padded = " ".join(f"{number:03}" for number in deck)
        for text in str(deck), f"Deal of the day\nDeck: {deck}", "\n".join(map(str, deck)), padded:
            assert read_position(game, text, order=order, numbered_cards=scheme) == game.deal(5)


def test_the_commands_and_runs_take_a_scheme(run):
    deck = numbers(Klondike().deal(5), "ranks:HSCD")
    flags = "--order dealt --numbered-cards ranks:HSCD --json"
    assert run(f"deal klondike {flags}", deck).stdout == run("deal klondike 5 --json").stdout
    given = run(f"estimate klondike --deals 9 {flags} --given", deck)
    expected = kabale.estimate(Klondike(), 9, given=Klondike().deal(5))
    assert json.loads(given.stdout)["nodes"] == expected.nodes
    own = kabale.estimate(Klondike(), deals_from=[deck], order="dealt", numbered_cards="ranks:HSCD")
    assert own.nodes == kabale.solve(Klondike().deal(5)).nodes
    for words, cause in (
        ("--order dealt", "use --numbered-cards"),
        ("--numbered-cards ranks:HSCD", "use --order dealt"),
    ):
        output = run(f"solve klondike {words}", deck)
        assert (output.exit_code, cause in output.stderr) == (2, True)
    assert "--deals-from: give that too" in run("estimate klondike --numbered-cards x").stderr


def test_a_deck_string_with_spaces_is_no_numbered_deck():
    digits = write_position(Klondike().deal(5), "deck")
    text = " ".join(digits[at : at + 3] for at in range(0, len(digits), 3))
    assert read_position(Klondike(), text, numbered_cards="suits:CDHS") == Klondike().deal(5)


@pytest.mark.parametrize(
    "scheme", ["", "CDHS", "suits", "suits:CDH", "suits:CDHH", "rows:CDHS", 13]
)
def test_a_bad_scheme_is_refused_whatever_the_deal(scheme):
    with pytest.raises(InputError, match="is no scheme of numbered cards: write suits:CDHS"):
        read_position(Klondike(), "1", numbered_cards=scheme)


@pytest.mark.parametrize(
    ("deck", "cause"),
    [
        (range(51), "there are 51 numbers"),
        (range(53), "there are 53 numbers"),
        ([*range(51), 7], "the number 7 is repeated"),
        ([*range(51), 60], "the number 60 is too high"),
        ([*range(51), 52], "both a 0 and a 52"),
    ],
)
def test_a_faulty_deck_is_refused_with_its_fault(deck, cause):
    with pytest.raises(InputError, match=cause):
        read_position(Klondike(), str(list(deck)), order="dealt", numbered_cards="suits:CDHS")
