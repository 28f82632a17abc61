"""The coach does what its sentences say."""

from itertools import chain, pairwise
from pathlib import Path

import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._advice.coaching import coachs_advice, rule_broken
from kabale._engine.coach.counts import PASS_WORTH, Count
from kabale._players.built_in import bot_for
from kabale._players.coach_rules import card_for, points_for
from kabale._players.options import PlayerOptions
from kabale._rules.cards import DECK, KING, PARENTS, SUITS, UNSEEN
from kabale._rules.game import played_out, replay
from kabale._rules.moves import RESERVE
from kabale._rules.unseen import is_certain, unseen_cards
from kabale._solving.packing import deal, numbered_decks
from kabale._stopping import StopFlag
from playing import GAMES, HOUSE_GAMES

CARDS = [Klondike(), Klondike(1), Klondike(passes=3), Scorpion()]


def views_of(game, deals):
    """Those of the coach's own games in which a card has just shown."""
    for number in range(deals):
        moves = kabale.playout(game.deal(number), "coach").moves
        views = [table.view() for table in played_out(game.deal(number), moves)]
        for before, view in pairwise(views):
            if before._cards.count(UNSEEN) > view._cards.count(UNSEEN) and not is_certain(view):
                yield view


def points(game, way):
    return points_for(way.counts, card_for(game).rules)


def plain_counts(view, line):
    """From the referee's tables, as a person would count."""
    tables = played_out(view, line)
    end = tables[-1]
    pairs = zip(view.face_down, end.face_down, strict=True)
    counts = {Count.DEPTH: sum(was for was, now in pairs if now < was)}
    moved = {move.card for move in line if move.card}
    if isinstance(view.game, Scorpion):
        counts[Count.MOVES] = len(moved)
        counts[Count.RESERVE] = RESERVE in line
        counts[Count.UPSIDE_DOWN] = sum(
            (low.suit, low.rank + 1) == (high.suit, high.rank)
            for pile in end._face_up
            for row, low in enumerate(pile)
            for high in pile[row:]
            if UNSEEN not in (low, high)
        )
        return counts
    heads = {pile[0] for pile in view._face_up if pile}
    kings_in_spaces = {pile[0] for pile in view.tableau if pile and pile[0] is not UNSEEN}
    heads -= {card for card in kings_in_spaces if card.rank == KING}
    counts[Count.STOCK_CARDS] = len(moved & set(view._talon))
    counts[Count.MOVES] = counts[Count.STOCK_CARDS] + len(moved & heads)
    if view.game.passes:
        redeals = end._others.redeals - view._others.redeals
        counts[Count.STOCK_LEFT] = len(end._others.undealt) - PASS_WORTH * redeals
    return counts


@pytest.mark.parametrize("game", CARDS, ids=str)
def test_it_plays_the_way_with_most_points_and_counts_it_as_a_person_would(game):
    choices = 0
    for view in views_of(game, 12):
        line, ways = coachs_advice(view)
        if len(ways) > 1:
            best = max(ways, key=lambda way: points(game, way))
            counts = plain_counts(view, line)
            assert counts == {each: best.counts[each] for each in counts}, (str(view), line)
            choices += 1
    assert choices > 20


def is_playable(table, card):
    home = table._home[SUITS.index(card.suit)]
    ends = [pile[-1] for pile in table.tableau if pile]
    has_place = (
        () in table.tableau if card.rank == KING else {*ends} & {*PARENTS["alternate"][card]}
    )
    return card.rank == home + 1 or bool(has_place)


@pytest.mark.parametrize("game", [Klondike(), Klondike(passes=3)], ids=str)
def test_it_counts_twins_and_playable_stock_cards_as_a_person_would(game):
    """On the tables in which no card could go up, so that none has to be pictured there."""
    seen = set()
    for view in views_of(game, 25):
        line, ways = coachs_advice(view)
        end = replay(view, line)
        ends = {pile[-1] for pile in end.tableau if pile}
        rising = {card for card in DECK if card.rank == end._home[SUITS.index(card.suit)] + 1}
        if len(ways) < 2 or UNSEEN in view._talon or rising & {*chain(*end.tableau)}:
            continue
        best = max(ways, key=lambda way: points(game, way))
        row = end._others.waste + end._others.undealt
        drawn = len(end._others.waste)
        stops = {*range(drawn, len(row), 3), len(row)}
        stops |= set() if end._redeals_left == 0 else {*range(3, len(row), 3)}
        ready = [stop for stop in stops if stop and is_playable(end, row[stop - 1])]
        assert best.counts[Count.BEHIND] == (len(row) + 1 - min(ready) if ready else 0)
        assert best.counts[Count.EARLY] == sum(stop <= 9 for stop in ready)

        unmoved = {*unseen_cards(end), *row, *(pile[0] for pile in end._face_up if pile)}
        unmoved -= {
            pile[0] for pile in end.tableau if pile and pile[0] in DECK and pile[0].rank == KING
        }
        laid = [card for card in chain(*end.tableau) if card in best.cards]
        twins = [twin for card in laid for twin in unmoved if twin in twins_of(card)]
        stuck = [
            twin
            for twin in twins
            if not (
                () in end.tableau if twin.rank == KING else ends & {*PARENTS["alternate"][twin]}
            )
        ]
        assert best.counts[Count.TWINS] == len(stuck)
        seen |= {each for each in (Count.BEHIND, Count.EARLY, Count.TWINS) if best.counts[each]}
    assert len(seen) == 3


def twins_of(card):
    colour = "CS" if card.suit in "CS" else "DH"
    return {card[0] + suit for suit in colour} - {card}


@pytest.mark.parametrize("sees", [1, 2, 3])
@pytest.mark.parametrize("game", [Klondike(), Scorpion()], ids=str)
def test_it_finds_no_way_beyond_its_sight(game, sees):
    coach = bot_for(game, PlayerOptions("coach", sees=sees), 0, StopFlag())
    ways = [way for view in views_of(game, 6) for way in coach.advise(view).ways]
    assert max(way.counts[Count.MOVES] for way in ways) == sees


@pytest.mark.parametrize("game", [*CARDS, Klondike(spaces="any")], ids=str)
def test_it_beats_the_tips(game):
    packed = deal(game, numbered_decks(0, 1500 if game in CARDS[2:] else 400))
    coach, tips = (
        (bot_for(game, PlayerOptions(kind), 0, StopFlag()).score(packed).cards == 52).sum()
        for kind in ("coach", "tips")
    )
    assert coach > 1.1 * tips


def test_with_a_short_sight_it_does_not_waste_its_passes():
    """Drawing straight to the card of a way, and so past others, would win under 3%."""
    game = Klondike(passes=3)
    coach = bot_for(game, PlayerOptions("coach", sees=2), 0, StopFlag())
    assert (coach.score(deal(game, numbered_decks(0, 1000))).cards == 52).mean() > 0.06


@pytest.mark.parametrize("game", CARDS, ids=str)
def test_each_rule_can_be_switched_off_or_given_other_points(game):
    def nodes(name):
        return kabale.estimate(game, 100, strategy=name, workers=1).nodes

    with_all = nodes("coach")
    for rule in card_for(game).rules:
        assert nodes(f"coach:{rule.name}={rule.points}") == with_all, rule
        assert nodes(f"coach:no-{rule.name}") != with_all, rule


@pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
def test_its_own_moves_break_no_rule_and_others_break_one_of_its_sentences(game):
    card = card_for(game)
    sentences = {card.first, *(rule.sentence for rule in card.rules), None}
    for view in views_of(game, 2):
        line = coachs_advice(view).line
        replay(view, line)
        assert not line or rule_broken(view, line[0]) is None
        assert {rule_broken(view, move) for move in view.legal_moves()} <= sentences


def test_the_rule_that_a_move_breaks():
    found = {
        rule_broken(view, move) for view in views_of(Klondike(), 12) for move in view.legal_moves()
    }
    card = card_for(Klondike())
    assert found == {card.first, *(rule.sentence for rule in card.rules), None}


@pytest.mark.parametrize("game", CARDS, ids=str)
def test_the_page_has_its_sentences(game):
    page = (Path(__file__).parents[2] / "docs/winning.md").read_text("utf-8")
    card = card_for(game)
    sentences = [card.first, *(rule.sentence for rule in card.rules), card.last]
    assert len(sentences) <= 6
    assert all(sentence in page for sentence in sentences)


@pytest.mark.parametrize("passes", [None, 3])
@pytest.mark.parametrize("spaces", ["kings", "any"])
def test_it_advises_legally_with_unseen_cards_in_the_waste(passes, spaces):
    for number in range(20):
        table = replay(Klondike(passes=passes, spaces=spaces).deal(number), ["draw"] * 4)
        buried = set(table._others.waste[:-1])
        view = table.view()._with_cards(lambda card, gone=buried: UNSEEN if card in gone else card)
        assert replay(view, coachs_advice(view).line)._shows_unseen
