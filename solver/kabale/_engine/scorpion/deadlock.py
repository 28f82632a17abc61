"""Rule `deadlock`: a position is lost if some card could not move even in a relaxation.

In the relaxation a card that moves covers nothing, so whatever has been exposed stays exposed,
and the reserve cards are always at hand. No move can hurt there, so it simply plays all that it
can. By induction along any real line, each card that really moves also moves in the relaxation.
This holds under every variant.

Four more rules keep the relaxation closer to the real game: `scarce-spaces`, `earlier-moves`,
`lasting-sleep` and `never-stuck`. Each is argued at the function that applies it.
"""

from typing import NamedTuple

from kabale._engine.bits import count, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.packed import WIN
from kabale._engine.scorpion.position import (
    ACE_TO_KING,
    DECK,
    GROUND,
    KINGS,
    NON_KINGS,
    Position,
    finished_kings,
)
from kabale._engine.scorpion.sleep import can_be_spoilt
from kabale._engine.scorpion.state import Rule, Search, cards_of_goal, reserve_can_interrupt, uses

_ALL_KINGS = 4


class Relaxed(NamedTuple):
    """How far the relaxation has come."""

    unplaced: int
    exposed: int
    face_down: int
    spaces: int


class Task(NamedTuple):
    """What a relaxation has to do."""

    cards: int  # move all of these
    max_kings: int  # and no more kings than this
    spaces_are_scarce: bool


@inlined
def is_plainly_deadlocked(search: Search, position: Position) -> bool:
    """Even if one space does for all kings. That settles most openings with no order of kings."""
    return _fails(search, position, Task(DECK, _ALL_KINGS, False))


@inlined
def needs_more_kings(search: Search, position: Position, max_kings: int) -> bool:
    return _fails(search, position, Task(DECK, max_kings, uses(search, Rule.SCARCE_SPACES)))


@kernel
def _fails(search: Search, position: Position, task: Task) -> bool:
    if not uses(search, Rule.DEADLOCK):
        return False
    goal = cards_of_goal(search)
    if position.face_down & (goal & NON_KINGS & ~position.unplaced) << 1:
        return True  # a placed card never moves, so the card under it never turns up
    if uses(search, Rule.NEVER_STUCK) and search.goal == WIN and _is_never_stuck(search, position):
        return True
    relaxed = Relaxed(position.unplaced, position.exposed, position.face_down, position.spaces)
    task = Task(task.cards & goal, task.max_kings, task.spaces_are_scarce)
    return not _can_place(search, position, relaxed, task)


@inlined
def _is_never_stuck(search: Search, position: Position) -> bool:
    """Rule `never-stuck`, under `stuck`: the sleepers must wake without the reserve's help.

    A sleeper is a legal move that no win plays, so it holds back the reserve for as long as it
    sleeps. A card that wakes on the way also moves in a relaxation that has no reserve cards.
    This is for wins alone, since a single suit may be finished without the reserve.
    """
    sleepers = _sleepers(search, position) & NON_KINGS
    if not (position.reserve and sleepers):
        return False
    exposed = position.exposed & ~position.reserve
    face_down = position.face_down | position.reserve
    relaxed = Relaxed(position.unplaced, exposed, face_down, position.spaces)
    task = Task(sleepers, _ALL_KINGS, uses(search, Rule.SCARCE_SPACES))
    return not _can_place(search, position, relaxed, task)


@kernel
def _can_place(search: Search, position: Position, relaxed: Relaxed, task: Task) -> bool:
    """Whether the task's cards all move: play what costs nothing, then try each king in a space.

    Rule `scarce-spaces`, for every variant: a king uses up its space, as it really does. The
    branch that takes the kings in the order of a real win has all that the win has at each step.
    """
    goal, max_kings, is_scarce = task
    relaxed = play_all_but_kings(search, position, relaxed, goal)
    if relaxed.unplaced & goal == 0:
        return True
    if relaxed.spaces == 0 or max_kings == 0:
        return False
    cost = int(is_scarce)
    waiting = count(relaxed.unplaced & KINGS)
    is_room_for_all = relaxed.spaces >= cost * waiting and max_kings >= waiting
    kings = relaxed.unplaced & KINGS & ~relaxed.face_down
    if count(position.unplaced & ~relaxed.unplaced & KINGS) < position.spaces:
        kings &= ~_sleepers(search, position)
    while kings:
        king, kings = lowest_index(kings), without_lowest(kings)
        after = _move(search, position, relaxed, king, _earlier_moves(search, position, king))
        after = Relaxed(after.unplaced, after.exposed, after.face_down, after.spaces - cost)
        if _can_place(search, position, after, Task(goal, max_kings - 1, is_scarce)):
            return True
        if is_room_for_all:  # so the order of the kings does not matter
            break
    return False


@inlined
def play_all_but_kings(search: Search, position: Position, relaxed: Relaxed, goal: int) -> Relaxed:
    """Move cards and lift suits until nothing more happens, or the `goal` cards have moved."""
    sleepers = _sleepers(search, position)
    while True:
        before = relaxed.unplaced
        tried = 0
        while _ready(relaxed) & ~tried:
            if not relaxed.unplaced & goal:
                return relaxed
            ready = _ready(relaxed) & ~tried
            tried |= ready
            while ready:
                card, ready = lowest_index(ready), without_lowest(ready)
                moved = position.unplaced & ~relaxed.unplaced
                if sleepers >> card & 1 and not can_be_spoilt(position, card, moved):
                    continue
                earlier = _earlier_moves(search, position, card)
                if _can_land(position, card, earlier, moved):
                    relaxed = _move(search, position, relaxed, card, earlier)
        kings = finished_kings(relaxed.unplaced, relaxed.exposed, relaxed.face_down)
        if kings and not search.rules.keep_suits:
            relaxed = _lift_suit(search, position, relaxed, lowest_index(kings))
        elif relaxed.unplaced == before or tried & relaxed.unplaced == 0:
            return relaxed


@inlined
def _ready(relaxed: Relaxed) -> int:
    """The face-up cards that have yet to move, and whose successors have been exposed."""
    return relaxed.unplaced & NON_KINGS & ~relaxed.face_down & relaxed.exposed >> 1


@inlined
def _move(search: Search, position: Position, relaxed: Relaxed, card: int, earlier: int) -> Relaxed:
    """Take a card off its support, which the `earlier` moves have made possible."""
    support = position.support[card]
    search.uncovered_by[support] = earlier | 1 << card
    return Relaxed(
        relaxed.unplaced & ~(1 << card),
        relaxed.exposed | 1 << support & DECK,
        relaxed.face_down & ~(1 << support),
        relaxed.spaces + (support == GROUND),
    )


@inlined
def _lift_suit(search: Search, position: Position, relaxed: Relaxed, king: int) -> Relaxed:
    """A finished suit gives back its king's column or, if it has none, leaves without one."""
    spaces = relaxed.spaces + 1
    if relaxed.unplaced >> king & 1:
        relaxed = _move(search, position, relaxed, king, _earlier_moves(search, position, king))
        spaces = relaxed.spaces
    ace = 1 << (king - ACE_TO_KING)
    return Relaxed(relaxed.unplaced, relaxed.exposed & ~ace, relaxed.face_down, spaces)


@inlined
def _earlier_moves(search: Search, position: Position, card: int) -> int:
    """Cards that must move before this one: to turn it up, and to expose its successor."""
    is_hidden = position.face_down >> card & 1
    must_wait = (NON_KINGS & ~(position.exposed >> 1)) >> card & 1
    earlier = search.uncovered_by[card] & -is_hidden | search.uncovered_by[card + 1] & -must_wait
    return earlier if uses(search, Rule.EARLIER_MOVES) else 0


@inlined
def _can_land(position: Position, card: int, earlier: int, moved: int) -> bool:
    """Whether the successor might be in another column than the card when its turn comes.

    If so, some chain of supports leads from the successor to the ground and avoids the card.
    A card that has `moved` in the relaxation may by then lie where it does now, or be placed.
    Rule `earlier-moves`, for every variant: the `earlier` cards are placed for certain.
    """
    obstacles = earlier | 1 << card
    if position.beneath[card + 1] & obstacles == 0:
        return True
    heads = position.unplaced | KINGS  # a run of placed cards lies on one of these
    seen = 1 << card
    ways = 1 << (card + 1)
    while ways:
        way, ways = lowest_index(ways), without_lowest(ways)
        head = way + lowest_index(heads >> way)
        if seen >> head & 1:
            continue
        seen |= 1 << head
        if position.beneath[head] & obstacles == 0 or (moved & KINGS) >> head & 1:
            return True
        ways |= (moved & 1 << head) << 1
        if not earlier >> head & 1:
            ways |= 1 << position.support[head]
    return False


@inlined
def _sleepers(search: Search, position: Position) -> int:
    """Rule `lasting-sleep`, after the reserve or under `stuck`: sleepers sleep in the relaxation.

    No win plays a sleeper until it has been illegal (see sleep.py). So a king waits until other
    kings may have taken all the present spaces, and any other card until the cards that have
    moved may have brought its successor on top of it.
    """
    applies = uses(search, Rule.LASTING_SLEEP) and not reserve_can_interrupt(search, position)
    return position.asleep if applies else 0


# Rule `cards-at-risk`: test only what may have gone wrong since the last relaxation.
#
# A card that lands on its successor covers nothing that another card wants. So a relaxation that
# passed will mostly pass again, and only the cards *at risk* have to move in the next. Asking less
# of a relaxation can only delay a loss, so this changes no verdict, under any variant.
# All cards are at risk at the opening, after the reserve, and after a move has lost.


@inlined
def note_risks(search: Search, position: Position, card: int, pile: int) -> None:
    """After a card has moved with this pile.

    A king takes a space, on which any card may depend. Another pile endangers the cards whose
    successors are in it, if it has buried them or they sleep. Before the reserve that is so seldom
    fatal that it does not pay to look.
    """
    if KINGS >> card & 1 or not uses(search, Rule.CARDS_AT_RISK):
        position.at_risk = DECK
    elif not reserve_can_interrupt(search, position):
        position.at_risk |= pile >> 1 & NON_KINGS & (position.beneath[card + 1] | position.asleep)


@inlined
def finds_deadlock(search: Search, position: Position) -> bool:
    """Whether a card at risk is needed for the goal and cannot move."""
    task = Task(position.at_risk, _ALL_KINGS, uses(search, Rule.SCARCE_SPACES))
    position.at_risk = 0
    return task.cards != 0 and _fails(search, position, task)
