"""Positions from seeded games, for tests of the rules and the formats."""

import random
from dataclasses import replace

from hypothesis import strategies as st

from kabale import Klondike, Scorpion
from kabale._rules.cards import DECK, Card
from kabale._rules.games.scorpion import ScorpionPosition

GAMES = [
    Klondike(),
    Klondike(draw=1, passes=1),
    Klondike(draw=2, worry_back=False),
    Klondike(draw=3, passes=3),
    Klondike(draw=13, passes=2, worry_back=False),
    Scorpion(),
    Scorpion(hidden=(3, 4), reserve="stuck"),
    Scorpion(hidden=(0, 0), keep_suits=True),
    Scorpion(hidden=(1, 1), keep_suits=True, reserve="stuck"),
    Scorpion(hidden=(7, 6)),
]
HOUSE_GAMES = [
    Klondike(spaces="any"),
    Klondike(build="suit", passes=3),
    Klondike(draw=1, spaces="any", build="suit", worry_back=False),
    Scorpion(spaces="any"),
    Scorpion(spaces="any", keep_suits=True, reserve="stuck"),
]


SCORPION_WIN = "6C-1 6D-2 6H-3 6S-4 5S-4 4S-4 reserve 3S-4 2S-4 AS-4"
"""Wins the easy deal of Scorpion with no card face down."""


def cards(text):
    return tuple(map(Card, text.split()))


def wasp_loss_in_doubt():
    """The spades leave before the reserve, and the open-reserve game is won."""
    columns = "6C QC 3C 2C|8D QD 5C 9C|6D JC AD 4S 3S 2S AS|5D 7C 9D AC|3D 4D KD|4C 8C"
    tableau = (*map(cards, columns.split("|")), cards("2D TD 7D KS QS JS TS 9S 8S 7S 6S 5S"))
    face_down = 3, 3, 2, 3, 0, 1, 2
    return ScorpionPosition(Scorpion(spaces="any"), tableau, face_down, cards("JD TC KC"))


def easy_deal(game):
    """A deal that plays itself out, so that tests reach foundations, finished suits and wins."""
    if isinstance(game, Scorpion):
        runs = [f"{rank}{suit}" for suit in "CDHS" for rank in "KQJT98765432A"]
        columns = [runs[start : start + 7] for start in (0, 13, 26, 39)]
        tails = [runs[start : start + 6] for start in (7, 20, 33, 46)]
        columns += [[tails[3][n], *tails[n]] for n in range(3)]
        return game.deal_cards(
            [c for row in zip(*columns, strict=True) for c in row] + tails[3][3:]
        )
    rising = sorted(DECK, key=lambda card: card.rank)
    return game.deal_cards(rising[:28][::-1] + rising[28:])


def with_cards_exchanged(opening, exchange):
    def swapped(pile):
        return tuple(exchange.get(card, card) for card in pile)

    talon = "stock" if isinstance(opening.game, Klondike) else "reserve"
    tableau = tuple(map(swapped, opening.tableau))
    return replace(opening, tableau=tableau, **{talon: swapped(opening._talon)})


def knowing_some(position, seed, share=0.5):
    """The view of a player who has also learned some of the other cards."""
    rng, seen = random.Random(seed), set(position.view()._cards)
    return position._with_cards(lambda c: c if c in seen or rng.random() < share else Card("??"))


def random_game(position, seed, length):
    """The moves of a game in which cards go up or onto other cards when they can."""
    rng, moves = random.Random(seed), []
    while len(moves) < length and (legal := position.legal_moves()) and not position.is_won:
        weights = [20 if move.to_foundation else 1 for move in legal]
        moves += rng.choices(legal, weights)
        position = position.play(moves[-1])
    return moves


@st.composite
def positions(draw, games=GAMES):
    game, seed = draw(st.sampled_from(games)), draw(st.integers(0, 2**64 - 1))
    position = easy_deal(game) if draw(st.booleans()) else game.deal(seed)
    for move in random_game(position, seed, draw(st.sampled_from([0, 1, 5, 12, 40, 120]))):
        position = position.play(move)
    return position
