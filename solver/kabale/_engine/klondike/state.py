"""Everything that a Klondike search keeps, and the switches of its pruning rules."""

from enum import IntEnum
from typing import Annotated

from kabale._engine.budget import Budget
from kabale._engine.hash_table import HashTable
from kabale._engine.klondike.board import Deal
from kabale._engine.klondike.memo import Memo
from kabale._engine.memory import Buffer, Bytes, Ints, Struct
from kabale._engine.packed import Rules
from kabale._engine.random import Random

_MAX_CHOICES = 31  # seven heads and a whole stock
NEVER_LOOSE = 52  # in `loosened_at`, a card that stays where it was dealt
_MAX_TRIALS = 52 * 52  # every move makes a card loose, and each of its trials adds one


class Rule(IntEnum):
    """The bits of `pruning`, each with the file that argues its rule."""

    SAFE_MOVES = 1 << 0  # cards.py
    REFUTED_STOCK = 1 << 1  # refuted.py
    RESTARTS = 1 << 2  # search.py
    EASIER_GAME = 1 << 3  # relaxation.py
    FRONT_PILE = 1 << 4  # stock.py
    REASONS = 1 << 5  # relaxation.py
    STRICTER_GAME = 1 << 6  # relaxation.py
    HARMLESS_MOVES = 1 << 7  # refuted.py
    HARMLESS_STOCK = 1 << 8  # stock.py
    SHORT_STOCK = 1 << 9  # stock.py
    LIKELY_WINS = 1 << 10  # relaxation.py
    WORRYING_FIRST = 1 << 11  # search.py
    LAST_PASS = 1 << 12  # last_pass.py
    FULLER_STOCK = 1 << 13  # fuller_stock.py
    SKETCH = 1 << 14  # house.py


class Trial(Struct):
    cards_down: int  # which is short of a parent
    added: int  # the candidate being tried, and what came down with it
    untried: int  # the other candidates
    reason: int  # of the failures so far
    blamed: int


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
    goal: int  # WIN, or one of ../goals.py
    recalls_wins: bool  # each position follows the last win
    budget: Budget

    deal: Deal
    refuted: HashTable  # positions that have been searched to the end: see refuted.py
    arrangements: Arrangements
    choices: Annotated[Ints, 52, _MAX_CHOICES]  # at each depth, the cards to try
    loosened_at: Annotated[Ints, 64]  # for each card, its depth in the line being tried

    run: int  # how many restarts there have been
    run_left: int  # positions to expand before the next
    random: Random
    follows_a_win: bool  # the first runs take the cards in the order of `last_win`
    last_win: Annotated[Bytes, 64]  # 1 + `loosened_at`, in a game much like this; all 0 for none

    memo: Memo  # for the tighter relaxation too, under other keys
    minds_pins: bool  # it is the tighter relaxation that is being played
    priorities: Annotated[Ints, 64]  # a `choice_of` each card: how early the relaxations try it
    trials: Annotated[list[Trial], _MAX_TRIALS]  # a stack: see relaxation.py
    open_trials: int
