"""The players' table, against the plain rules."""

import random
from collections import Counter

import pytest
from scipy.stats import chisquare

from kabale import Card, Klondike
from kabale._engine.compiler import entry
from kabale._engine.memory import Struct
from kabale._engine.packed import Rules
from kabale._engine.table.dealer import Game, lay_out, pack_into, play
from kabale._engine.table.moves import Moves, list_legal_moves, make
from kabale._engine.table.samples import Sampler, deal_sample, start_sampling
from kabale._engine.table.table import NO_BLANK, blank_to_show, show
from kabale._players.bot import _moves_of
from kabale._rules.cards import CARD_NUMBERS, DECK
from kabale._rules.unseen import unseen_cards
from kabale._solving.kernel import Kernel
from kabale._solving.packing import pack, pack_view, unpack
from kabale._stopping import StopFlag
from playing import GAMES, HOUSE_GAMES, easy_deal

LAY_OUT, PLAY, MAKE, SHOW, SAMPLE = range(5)


class Bench(Struct):
    rules: Rules
    game: Game
    moves: Moves
    sampler: Sampler


@entry
def work(bench, task, number, packed):
    """Do one task, list the legal moves, pack the table, and return the blank that is to show."""
    rules, game, table = bench.rules, bench.game, bench.game.table
    if task == LAY_OUT:
        lay_out(rules, game, packed[0])
    elif task == PLAY:
        play(rules, game, number)
    elif task == MAKE:
        make(rules, table, number)
    elif task == SHOW:
        show(rules, table, blank_to_show(table), number)
    else:
        start_sampling(bench.sampler, table, game.known, 0)
        deal_sample(rules, bench.sampler, table, number, packed[0])
        return NO_BLANK
    list_legal_moves(rules, table, bench.moves)
    pack_into(packed[0], table, game.dealer)
    return blank_to_show(table)


class Table(Kernel):
    title, struct = "the table's tests", Bench

    def __init__(self, game, packed):
        super().__init__(game, StopFlag())
        self.packed = packed
        self.do(LAY_OUT)

    def do(self, task, number=0):
        return self.call(work, task, number, self.packed)

    def words(self, position):
        """The word of each legal move."""
        words = self.state.moves.words[: self.state.moves.length].tolist()
        return {next(_moves_of(position, word)): word for word in words}


def fields(packed):
    """Without the unused end of `cards`."""
    cards, heights, face_down, *talon = packed.tolist()[0]
    return cards[: heights.sum() + talon[0]].tolist(), heights.tolist(), face_down.tolist(), talon


@pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
def test_it_has_the_moves_of_the_rules_and_they_lead_to_the_same_positions(game):
    rng = random.Random(str(game))
    for position in easy_deal(game), *map(game.deal, range(3)):
        table = Table(game, pack([position]))
        for _ in range(120):
            words = table.words(position)
            assert sorted(words) == sorted(position.legal_moves())
            assert table.state.moves.length == len(words)
            if not words:
                break
            (move,) = rng.choices(list(words), [1 + 9 * each.to_foundation for each in words])
            position = position.play(move)
            table.do(PLAY, words[move])
            assert fields(table.packed) == fields(pack([position]))


def test_a_move_stops_until_the_caller_says_which_card_shows():
    view = Klondike().deal(42).view()
    for card in unseen_cards(view)[:5]:
        table = Table(view.game, pack_view(view))
        assert table.do(MAKE, table.words(view)["5S-7"]) != NO_BLANK
        assert table.do(SHOW, CARD_NUMBERS[card]) == NO_BLANK
        (after,) = unpack(view.game, table.packed)
        (column,) = (n for n, pile in enumerate(view.tableau) if "5S" in pile)
        assert after.tableau[column][-1] == card


def test_samples_fit_the_view_and_put_a_card_in_every_place_alike():
    view = Klondike().deal(42).play("draw").view()
    table, places = Table(view.game, pack_view(view)), Counter()
    for number in range(1500):
        table.do(SAMPLE, number)
        (deal,) = unpack(view.game, table.packed)
        assert (deal.view(), set(deal._cards)) == (view, set(DECK))
        places[deal._cards.index(unseen_cards(view)[0])] += 1
    assert len(places) == view._cards.count(Card("??"))
    assert chisquare(list(places.values())).pvalue > 0.001
