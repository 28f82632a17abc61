"""`explain`: with a reason's cards where they are, the game is lost wherever the others lie."""

import json
import random
from itertools import count, islice

import pytest

import kabale
from endgames import KLONDIKE_VARIANTS, SCORPION_VARIANTS, played_on
from kabale import Klondike, Scorpion
from kabale._solving.packing import pack
from kabale._solving.searches import solver_for
from kabale._stopping import WON

LAYOUTS = [Scorpion(hidden=(0, 0)), Scorpion(hidden=(7, 2), keep_suits=True)]


def shuffled_around(position, kept, rng):
    """Klondike's runs and foundations stay, since no other cards could take their place."""
    free = position._cards
    if position.game.name == "klondike":
        columns = list(zip(position.tableau, position.face_down, strict=True))
        free = [
            card
            for column, hidden in columns
            for card in column[: hidden + (len(column) == hidden + 1)]
        ]
        free += position._talon
    free = [card for card in free if card not in kept]
    exchange = dict(zip(free, rng.sample(free, len(free)), strict=True))
    return position._with_cards(lambda card: exchange.get(card, card))


@pytest.mark.parametrize("game", [*KLONDIKE_VARIANTS, *SCORPION_VARIANTS, *LAYOUTS], ids=str)
def test_shuffling_the_other_cards_never_gives_a_win(game):
    rng, solver = random.Random(str(game)), solver_for(game, 20_000)
    deals = (game.deal(rng.getrandbits(64)) for _ in count())
    positions = (played_on(deal, rng, rng.choice([0, 0, 3, 12, 40])) for deal in deals)
    explained = ((position, kabale.explain(position)) for position in positions)
    wanted = 6 if game.name == "klondike" else 20
    for position, reason in islice((pair for pair in explained if pair[1]), wanted):
        assert str(reason).endswith(".")
        others = [shuffled_around(position, reason.cards, rng) for _ in range(60)]
        assert WON not in solver.solve_packed(pack([position, *others]))[0]


@pytest.mark.parametrize(
    ("game", "deal", "cards", "text"),
    [
        (
            Klondike(),
            44,
            "3C 8C 9D 9H",
            "The 8♣ lies on both red nines and on the 3♣, so it can never move.",
        ),
        (
            Klondike(),
            161,
            "QC 7D JD KD KH QS",
            "The J♦ lies on both red kings and on the 7♦. Both black queens are in the stock, "
            "and need a red king. So the J♦ can never move.",
        ),
        (
            Scorpion(),
            0,
            "QC KC",
            "The Q♣ needs the K♣, which is face down under it, so it can never move.",
        ),
        (
            Scorpion(),
            7,
            "6C 7C QS KS",
            "The 6♣ needs the 7♣, which is under the Q♠. The Q♠ needs the K♠, which is under "
            "the 6♣. So neither of them can move first.",
        ),
    ],
)
def test_small_reasons_are_told(game, deal, cards, text):
    reason = kabale.explain(game.deal(deal))
    assert (reason.cards, reason.text) == (cards.split(), text)


@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_a_game_that_can_be_won_has_no_reason(game):
    won = [deal for deal in map(game.deal, range(60)) if kabale.solve(deal).verdict == "won"]
    assert won
    assert not any(map(kabale.explain, won))
    assert not any(kabale.explain(deal.view()) for deal in won)


def test_solve_gives_the_reason_or_says_what_is_known(run):
    assert json.loads(run("solve klondike 44 --json").stdout)["reason"]["cards"][1] == "8C"
    assert "reason" not in json.loads(run("solve klondike 42 --json").stdout)
    large = run("solve klondike 25").stdout
    assert "cards doom the game" in large
    assert 8 < 52 - large.count("??") == len(kabale.explain(Klondike().deal(25)).cards)
    lost = (n for n in count() if kabale.solve(Klondike().deal(n)).verdict == "lost")
    without = next(n for n in lost if not kabale.explain(Klondike().deal(n)))
    assert json.loads(run(f"solve klondike {without} --json").stdout)["reason"] is None
    assert "the stock's order is to blame" in run(f"solve klondike {without}").stdout


def test_the_losing_move_is_explained(run):
    keys = json.loads(run("solve scorpion 1 --json --after", "9H-5 reserve 3H-3").stdout)
    after = kabale.check(Scorpion().deal(1), "9H-5 reserve").position
    reason = kabale.explain(after)
    assert keys["mistake"]["reason"] == (reason and {"cards": reason.cards, "text": reason.text})
    assert keys["reason"]["cards"]


def test_the_plural_of_six():
    assert "Both black sixes are in the stock" in kabale.explain(Klondike().deal(3126)).text
