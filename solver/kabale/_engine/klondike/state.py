"""Everything that a Klondike search keeps, and the switches of its pruning rules."""

from typing import Annotated

from kabale._engine.budget import Budget
from kabale._engine.hash_table import HashTable
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.memo import Memo
from kabale._engine.memory import Buffer, Ints, Struct
from kabale._engine.packed import Rules
from kabale._engine.random import Random

SAFE_MOVES = 1
REFUTED_STOCK = 2
RESTARTS = 4
EASIER_GAME = 8
FRONT_PILE = 16
REASONS = 32
STRICTER_GAME = 64
HARMLESS_MOVES = 128
HARMLESS_STOCK = 256
SHORT_STOCK = 512

PRUNING_RULES = {
    "safe-moves": SAFE_MOVES,  # argued in cards.py
    "refuted-stock": REFUTED_STOCK,  # refuted.py
    "restarts": RESTARTS,  # search.py
    "easier-game": EASIER_GAME,  # relaxation.py
    "front-pile": FRONT_PILE,  # stock.py
    "reasons": REASONS,  # relaxation.py
    "stricter-game": STRICTER_GAME,  # relaxation.py
    "harmless-moves": HARMLESS_MOVES,  # refuted.py
    "harmless-stock": HARMLESS_STOCK,  # stock.py
    "short-stock": SHORT_STOCK,  # stock.py
}

MAX_CHOICES = 31  # seven heads and a whole stock
NEVER_LOOSE = 52  # in `loosened_at`, a card that stays where it was dealt
_MAX_TRIALS = 52 * 52  # every move makes a card loose, and each of its trials adds one


class Trial(Struct):
    cards_down: int  # which is short of a parent
    added: int  # the candidate being tried, and what came down with it
    untried: int  # the other candidates
    reason: int  # of the failures so far
    blamed: int


class Trials(Struct):
    stack: Annotated[list[Trial], _MAX_TRIALS]
    size: int


class Arrangements(Struct):
    """A stack of the ways to make the moves under study: see `moves.Arrangement`."""

    buffer: Buffer
    size: int


class KlondikeSearch(Struct):
    # Set by Python.
    rules: Rules
    pruning: int  # the rules that are switched on
    first_run_length: int  # positions expanded before the first restart
    tighter_after: int  # nodes spent on a deal before the tighter relaxation joins in
    short_after: int  # and before the relaxation is also played with a short stock
    short_length: int  # of that stock, or 0 for none
    bonus: int  # what a promising card gains in priority: see moves.py
    goal: int  # 0 for a win; goal.py has the others
    budget: Budget

    deal: Deal
    refuted: HashTable  # positions that have been searched to the end: see refuted.py
    arrangements: Arrangements
    choices: Annotated[Ints, 52, MAX_CHOICES]  # at each depth, the cards to try
    loosened_at: Annotated[Ints, 64]  # for each card, its depth in the line being tried

    run: int  # how many restarts there have been
    run_left: int  # positions to expand before the next
    random: Random

    memo: Memo  # for the tighter relaxation too, under other keys
    minds_pins: bool  # it is the tighter relaxation that is being played
    priorities: Annotated[Ints, 64]  # a `choice_of` each card: how early the relaxations try it
    trials: Trials
