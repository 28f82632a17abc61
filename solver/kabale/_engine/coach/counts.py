"""What the coach counts of a way. This loads no numba.

_players/coach_rules.py puts each count in words. One that a game does not have stays 0.
"""

from enum import IntEnum


class Count(IntEnum):
    MOVES = 0
    DEPTH = 1  # the face-down cards of the column that it turns one up in
    KINGS = 2  # that it moves into a space
    # Klondike.
    TWINS = 3  # that it leaves without a place
    BEHIND = 4  # the stock cards from the first that can then be played to the last
    EARLY = 5  # the stock cards that can then be played, among the first nine
    STOCK_CARDS = 6  # that it plays
    STOCK_LEFT = 7  # the cards that are then left to draw, less PASS_WORTH for each redeal used
    # Scorpion.
    UPSIDE_DOWN = 8  # the cards that then lie under the next higher of their suit
    RESERVE = 9  # 1 if it deals the reserve


PASS_WORTH = 20
