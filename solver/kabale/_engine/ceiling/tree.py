"""All that the toll and the exact search keep.

The unseen cards lie in numbered *slots*, and an *order* says which card is in each. An order is
*alive* in a position if the solver wins it from there. A *decision* is a position in which a card
has just shown. A *step* is a position that quiet moves reach from a decision, and a *plan* is a
step whose last move is about to show a slot's card. Everything is known by its number in a buffer.
"""

from enum import IntEnum
from typing import Annotated

from kabale._engine.budget import FULL, Budget, give_up
from kabale._engine.compiler import inlined, items
from kabale._engine.hash_table import HashTable
from kabale._engine.memory import Bytes, Int32, Ints, Store, Struct
from kabale._engine.packed import Rules
from kabale._engine.random import Random

NONE = -1
FIRST = 0
"""The number of the first decision, of its step, and of the order in which the cards really lie."""
IDENTITY_WORDS = 17
_ROOM = 2048  # for the sequels of a step, and those of one of them
MAX_PLAN_LENGTH = 1024


class Rule(IntEnum):
    """The bits of `pruning`, each with the file that argues its rule."""

    COVERED_STEPS = 1 << 0  # plans.py
    LATER_MOVES = 1 << 1  # plans.py
    SAFE_PLANS = 1 << 2  # steps.py and klondike.py


class Order(Struct):
    cards: Annotated[Bytes, 56]  # by slot
    last_win: Annotated[Bytes, 64]  # for the game to find the next one by; all 0 at first
    next: int  # for the toll: the order to try as a guide if this one is lost; or NONE


class Step(Struct):
    # Set by the game, which adds its position.
    identity: Annotated[Ints, IDENTITY_WORDS]  # the same only in positions with the same future
    reach: int  # a set, which the identity leaves out, and of which more never hurts
    unseen: int  # a bit for each slot
    slot: int  # that is about to show, or NONE
    move: int  # that led here
    is_safe: bool  # no move since the decision can lose an order

    decision: int
    parent: int
    next: int  # of the same decision
    sets: int  # where its two sets of trials start in `words`: those made, and those lost
    lost: int  # how many are in the second
    most: int  # for the exact search: no more orders can be won by way of it
    outcomes: int  # and where the decisions that follow it are listed in `words`


class Trial(Struct):
    """One of the orders that a decision's plans are tried on. Those of a decision lie in a row."""

    order: Int32  # NONE until it is first needed
    turn: Int32  # the trial to make at this point in the row: those lost lately come first
    verdict: int  # in the decision itself; NONE until it is asked for


class Decision(Struct):
    root: int  # its first step
    last: int
    trials: int  # the first
    size: int  # how many
    used: int  # the first so many
    alive: int  # those of them that are not proved dead here
    lender: int  # whose orders it uses, with the next three fields: mostly itself
    turns: int  # the most trials that a borrower has used
    fragile: int  # how many trials some step has lost
    spare_guide: int  # for the toll: the first order to try if the guide is lost; or NONE
    guide: int  # an order that is alive here, and has the cards that showed on the way
    worth: int  # for the toll
    low: int  # for the exact search: so many orders can be won
    high: int  # and no more
    best: int  # the plan that wins `low`


class Mark(Struct):
    """A position that has been met."""

    identity: Annotated[Ints, IDENTITY_WORDS]
    reach: int
    owner: int  # marks with different owners never match
    decision: int


class Tree(Struct):
    # Set by Python.
    rules: Rules
    budget: Budget  # the solver's nodes count too
    samples: int  # the most trials of a decision
    enough: int  # if not 0: it stops drawing them once so many are alive
    sample_nodes: int  # the solver's limit for a trial; 0 for none
    work: int  # the nodes that the toll may spend, until it has something to show for them
    seed: int
    probes: int  # the trials that a quiet step gets
    pruning: int

    slots: int  # how many
    steps: Annotated[Store, Step]
    decisions: Annotated[Store, Decision]
    orders: Annotated[Store, Order]
    trials: Annotated[Store, Trial]
    marks: Annotated[Store, Mark]
    words: Annotated[Store, int]
    queue: Annotated[Store, int]
    marked: HashTable  # a hash of a mark -> its number + 1; if that key is taken, the next key
    random: Random
    salt: int  # of the toll's samples
    played: Annotated[Ints, MAX_PLAN_LENGTH]  # the moves of the exact search's best plan
    length: int


@inlined
def claim(tree: Tree, store: Store, wanted: int, spare: int) -> int:
    """The first of so many new items. The search halts while there is still room to finish in."""
    store.used += wanted
    if store.used + spare + _ROOM > len(items(store)):
        give_up(tree.budget, FULL)
    return store.used - wanted
