import json

import pytest

from kabale import InputError, Klondike, Scorpion
from kabale._rules.deals.numberings import NUMBERINGS
from kabale._rules.games import GAMES


def test_every_reference_vector(shared):
    vectors = json.loads((shared / "reference" / "numberings.json").read_text())
    assert len(vectors) > 40
    for vector in vectors:
        position = GAMES[vector["game"]]().deal(vector["deal"])
        tableau = [[card.upper() for card in column] for column in vector["tableau"]]
        assert list(map(list, position.tableau)) == tableau, vector["deal"]
        assert list(position._talon) == vector.get("stock", vector.get("reserve")), vector["deal"]


@pytest.mark.parametrize(
    ("name", "exposed", "stock"),
    [
        ("solvitaire:1", "9D AS JC 6D JH AH JD", "TS 6C 3H"),
        ("shootme:1", "4D 4C 6H JD AS 5C KD", "9D TC 2S"),
        ("greenfelt:815", "JD 8D 3H 8H 6S KD 9H", "7H 4D AD"),
        ("microsoft:1", "2S 7D AD 9C 5C 2C KH", "QH JH TH"),
        ("kpat:88783540", "7H 4C 4D 3S KS KH 3C", "QH 7D AS"),
        ("exact:0", "KS AD 2H 3H 4D 5S 7C", "7S 8H 8D"),
        ("pysol:1", "QH TS 5C 4C 3C AH AS", "4H AC 4D"),
        ("pysol:32000", "QS 5H 7D 6H QD KD 9H", "AD QH TC"),
        ("pysol:ms32000", "9C 6S 7D JH 7H KS AC", "3C 9S TD"),
    ],
)
def test_other_programs_deals(name, exposed, stock):
    position = Klondike().deal(name)
    assert [column[-1] for column in position.tableau] == exposed.split()
    assert list(position.stock[:3]) == stock.split()


@pytest.mark.parametrize("numbering", NUMBERINGS.values(), ids=NUMBERINGS)
def test_a_range_has_its_ends_and_no_more(numbering):
    game = Klondike()
    for number in numbering.first, numbering.last:
        dealt = game.deal_cards(numbering.deck(game.name, number))
        assert game.deal(numbering.deal_name(number)) == dealt
    for number in numbering.first - 1, numbering.last + 1:
        with pytest.raises(InputError, match="whole number from"):
            game.deal(numbering.deal_name(number))


def test_a_program_without_the_game():
    with pytest.raises(InputError, match="greenfelt numbering has no Scorpion"):
        Scorpion().deal("greenfelt:815")
