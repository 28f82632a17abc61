"""`--features`."""

import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._rules.game import replay
from kabale._runs.deal_features import FEATURES, features_of
from kabale._solving.packing import deal, numbered_decks
from kabale._statistics import wilson
from playing import GAMES, HOUSE_GAMES


def movers(position):
    return {move.card for move in position.legal_moves() if move.card}


def counted_by_hand(opening):
    """Each feature, from the plain rules."""
    columns = opening.tableau
    face_down = [c for pile, n in zip(columns, opening.face_down, strict=True) for c in pile[:n]]
    above = [(card, pile[:row]) for pile in columns for row, card in enumerate(pile)]
    if isinstance(opening.game, Klondike):
        draws = range(-(-len(opening.stock) // opening.game.draw) + 1)
        now = ever = set().union(*(movers(replay(opening, ["draw"] * n)) for n in draws))
        needs = range(-12, 0)
    else:
        now, needs = movers(opening), [1]
        ever = now or movers(opening.play("reserve"))
    return {
        "ace_depth": sum(card.rank == 1 for _, under in above for card in under),
        "undealt_aces": sum(card.rank == 1 for card in opening._talon),
        "face_down_aces": sum(card.rank == 1 for card in face_down),
        "face_down_kings": sum(card.rank == 13 for card in face_down),
        "blockers": sum(
            any(other.suit == card.suit and other.rank - card.rank in needs for other in under)
            for card, under in above
        ),
        "opening_moves": len(now),
        "can_move": bool(ever),
    }


@pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
def test_the_columns_agree_with_the_plain_rules(game):
    rows = kabale.estimate(game, 200, strategy="greedy", features=True).to_pandas()
    for number, found in enumerate(rows[list(FEATURES)].to_dict("records")):
        assert found == counted_by_hand(game.deal(number))


def test_the_share_of_deals_with_no_move_agrees_with_the_exact_figure():
    """At draw 3 it is 0.2500186% (de Ruiter, Counting Classes of Klondike Solitaire, 2012)."""
    game, deals, block = Klondike(), 2_000_000, 100_000
    can_move = sum(
        int(features_of(game, deal(game, numbered_decks(first, block))["cards"])["can_move"].sum())
        for first in range(0, deals, block)
    )
    low, high = wilson(deals - can_move, deals)
    assert low < 0.002500186 < high


def test_features_are_stored_and_charted(run, tmp_path):
    result = kabale.compare(Scorpion(), ["tips", "greedy"], 2000, features=True, out=tmp_path / "a")
    assert kabale.load(tmp_path / "a").to_pandas().equals(result.to_pandas())
    run("report", tmp_path / "a", "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8").lower()
    assert all(words in page for words in FEATURES.values())
