"""What is carried back to an earlier board of a game is true, and all that a later one settles."""

import random

import pytest

from kabale import Klondike, Scorpion
from kabale._rules.cards import UNSEEN
from kabale._rules.game import played_out, replay
from kabale._web.earlier_boards import with_all_known
from playing import GAMES, HOUSE_GAMES, easy_deal, knowing_some, random_game


@pytest.mark.parametrize("game", GAMES + HOUSE_GAMES, ids=str)
def test_no_card_gets_a_wrong_name_and_no_face_down_card_loses_its_own(game):
    for seed in range(30):
        deal = easy_deal(game) if seed < 5 else game.deal(seed)
        tables = played_out(deal, random_game(deal, seed, 80))
        first, last = sorted(random.Random(seed).choices(range(len(tables)), k=2))
        real = tables[first if seed % 3 else 0]
        later = knowing_some(tables[last], seed, share=0.8)
        known = with_all_known(knowing_some(real, seed + 1, share=0.2), later)
        assert all(card in (UNSEEN, it) for card, it in zip(known._cards, real._cards, strict=True))
        for column, hidden in zip(later.tableau, later.face_down, strict=True):
            assert set(column[:hidden]) - {UNSEEN} <= set(known._cards)
        if len(later._talon) == len(real._talon):
            assert set(later._talon) - {UNSEEN} <= set(known._talon)


def test_a_card_that_has_turned_up_and_stayed_is_known_where_it_lies_face_down():
    deal = Klondike().deal(42)
    later = deal.play("5S-7").view()
    assert with_all_known(deal.view(), later).tableau[3] == ("??", "??", "8H", "5S")


def test_a_reserve_that_is_still_to_be_dealt_keeps_its_names():
    deal = Scorpion().deal(1)
    assert with_all_known(deal.view(), deal.play("9H-5")).reserve == deal.reserve


@pytest.mark.parametrize("passes", [3, None])
def test_the_undrawn_stock_is_known_only_if_the_passes_are_counted(passes):
    deal = Klondike(passes=passes).deal(42)
    later = replay(deal, ["draw", "draw", "TH-1"])
    expected = deal.stock[6:] if passes else (UNSEEN,) * 18
    assert with_all_known(deal.view(), later).stock[6:] == expected
