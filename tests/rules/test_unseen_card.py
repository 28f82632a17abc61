"""`??` has no rank, suit or colour."""

import pickle
from contextlib import suppress

import pytest

import kabale
from kabale._formats.writing import FORMATS
from playing import GAMES, random_game


@pytest.mark.parametrize("name", ["rank", "suit", "is_red"])
def test_asking_is_an_error(name):
    card = pickle.loads(pickle.dumps(kabale.Card("??")))
    with pytest.raises(kabale.InputError, match="is an unseen card"):
        getattr(card, name)


def test_a_strategy_that_asks_gets_no_rate():
    def lowest_first(view, rng):
        return min(view.legal_moves(), key=lambda move: view.tableau[1][0].rank)

    with pytest.raises(kabale.KabaleError, match=r"its rank is not known.*test_unseen_card\.py"):
        kabale.estimate(kabale.Klondike(), 3, strategy=lowest_first, workers=1)


@pytest.mark.parametrize("game", GAMES, ids=str)
def test_a_view_can_be_played_on_drawn_and_written_without_asking(game):
    view = game.deal(3).view()
    moves = random_game(view, 0, 40)
    assert kabale.check(view, moves).legal
    for position in view, kabale.check(view, moves).position:
        assert "<svg" in position._repr_svg_()
        for format in FORMATS:
            with suppress(kabale.InputError):
                kabale.read_position(game, kabale.write_position(position, format))
    with suppress(kabale.InputError):
        kabale.replay_page(view, moves)
