"""Rule `deadlock`: a position is lost if some card could not move even in a daydream.

In the daydream a card that moves covers nothing, so whatever has been exposed stays exposed,
and the reserve cards are always at hand. No move can hurt there, so it simply plays all that it
can. By induction along any real line, each card that really moves also moves in the daydream.
This holds under every variant.

Four more rules keep the daydream closer to the real game: `scarce-spaces`, `earlier-moves`,
`lasting-sleep` and `never-stuck`. Each is argued at the function that applies it.
"""

from typing import NamedTuple

from kabale._engine.bits import count, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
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
from kabale._engine.scorpion.state import (
    DEADLOCK,
    EARLIER_MOVES,
    LASTING_SLEEP,
    NEVER_STUCK,
    SCARCE_SPACES,
    Search,
    cards_of_goal,
    reserve_can_interrupt,
    uses,
)

_ALL_KINGS = 4


class ScorpionDream(NamedTuple):
    """How far the daydream has come."""

    unplaced: int
    exposed: int
    face_down: int
    spaces: int


class Task(NamedTuple):
    """What a daydream has to do."""

    cards: int  # move all of these
    most_kings: int  # and no more kings than this
    spaces_are_scarce: bool


@inlined
def is_deadlocked(search: Search, position: Position, cards: int) -> bool:
    """Whether one of these cards is needed for the goal and cannot move."""
    return _fails(search, position, Task(cards, _ALL_KINGS, uses(search, SCARCE_SPACES)))


@inlined
def is_plainly_deadlocked(search: Search, position: Position) -> bool:
    """Even if one space does for all kings. That settles most openings with no order of kings."""
    return _fails(search, position, Task(DECK, _ALL_KINGS, False))


@inlined
def needs_more_kings(search: Search, position: Position, most_kings: int) -> bool:
    return _fails(search, position, Task(DECK, most_kings, uses(search, SCARCE_SPACES)))


@kernel
def _fails(search: Search, position: Position, task: Task) -> bool:
    if not uses(search, DEADLOCK):
        return False
    goal = cards_of_goal(search)
    if position.face_down & (goal & NON_KINGS & ~position.unplaced) << 1:
        return True  # a placed card never moves, so the card under it never turns up
    if uses(search, NEVER_STUCK) and not search.goal and _is_never_stuck(search, position):
        return True
    dream = ScorpionDream(position.unplaced, position.exposed, position.face_down, position.spaces)
    task = Task(task.cards & goal, task.most_kings, task.spaces_are_scarce)
    return not _can_place(search, position, dream, task)


@inlined
def _is_never_stuck(search: Search, position: Position) -> bool:
    """Rule `never-stuck`, under `stuck`: the sleepers must wake without the reserve's help.

    A sleeper is a legal move that no win plays, so it holds back the reserve for as long as it
    sleeps. A card that wakes on the way also moves in a daydream that has no reserve cards.
    This is for wins alone, since a single suit may be finished without the reserve.
    """
    sleepers = _sleepers(search, position) & NON_KINGS
    if not (position.reserve and sleepers):
        return False
    exposed, face_down = position.exposed & ~position.reserve, position.face_down | position.reserve
    dream = ScorpionDream(position.unplaced, exposed, face_down, position.spaces)
    return not _can_place(
        search, position, dream, Task(sleepers, _ALL_KINGS, uses(search, SCARCE_SPACES))
    )


@kernel
def _can_place(search: Search, position: Position, dream: ScorpionDream, task: Task) -> bool:
    """Whether the task's cards all move: play what costs nothing, then try each king in a space.

    Rule `scarce-spaces`, for every variant: a king uses up its space, as it really does. The
    branch that takes the kings in the order of a real win has all that the win has at each step.
    """
    goal, most_kings, is_scarce = task
    dream = play_all_but_kings(search, position, dream, goal)
    if dream.unplaced & goal == 0:
        return True
    if dream.spaces == 0 or most_kings == 0:
        return False
    cost = int(is_scarce)
    waiting = count(dream.unplaced & KINGS)
    is_room_for_all = dream.spaces >= cost * waiting and most_kings >= waiting
    kings = dream.unplaced & KINGS & ~dream.face_down
    if count(position.unplaced & ~dream.unplaced & KINGS) < position.spaces:
        kings &= ~_sleepers(search, position)
    while kings:
        king, kings = lowest_index(kings), without_lowest(kings)
        after = _move(search, position, dream, king, _earlier_moves(search, position, king))
        after = ScorpionDream(after.unplaced, after.exposed, after.face_down, after.spaces - cost)
        if _can_place(search, position, after, Task(goal, most_kings - 1, is_scarce)):
            return True
        if is_room_for_all:  # so the order of the kings does not matter
            break
    return False


@inlined
def play_all_but_kings(
    search: Search, position: Position, dream: ScorpionDream, goal: int
) -> ScorpionDream:
    """Move cards and lift suits until nothing more happens, or the `goal` cards have moved."""
    sleepers = _sleepers(search, position)
    while True:
        before, tried = dream.unplaced, 0
        while _ready(dream) & ~tried:
            if not dream.unplaced & goal:
                return dream
            ready = _ready(dream) & ~tried
            tried |= ready
            while ready:
                card, ready = lowest_index(ready), without_lowest(ready)
                moved = position.unplaced & ~dream.unplaced
                if sleepers >> card & 1 and not can_be_spoilt(position, card, moved):
                    continue
                earlier = _earlier_moves(search, position, card)
                if _can_land(position, card, earlier, moved):
                    dream = _move(search, position, dream, card, earlier)
        kings = finished_kings(dream.unplaced, dream.exposed, dream.face_down)
        if kings and not search.rules.keep_suits:
            dream = _lift_suit(search, position, dream, lowest_index(kings))
        elif dream.unplaced == before or tried & dream.unplaced == 0:
            return dream


@inlined
def _ready(dream: ScorpionDream) -> int:
    """The face-up cards that have yet to move, and whose successors have been exposed."""
    return dream.unplaced & NON_KINGS & ~dream.face_down & dream.exposed >> 1


@inlined
def _move(
    search: Search, position: Position, dream: ScorpionDream, card: int, earlier: int
) -> ScorpionDream:
    """Take a card off its support, which the `earlier` moves have made possible."""
    support = position.support[card]
    search.uncovered_by[support] = earlier | 1 << card
    return ScorpionDream(
        dream.unplaced & ~(1 << card),
        dream.exposed | 1 << support & DECK,
        dream.face_down & ~(1 << support),
        dream.spaces + (support == GROUND),
    )


@inlined
def _lift_suit(
    search: Search, position: Position, dream: ScorpionDream, king: int
) -> ScorpionDream:
    """A finished suit gives back its king's column or, if it has none, leaves without one."""
    spaces = dream.spaces + 1
    if dream.unplaced >> king & 1:
        dream = _move(search, position, dream, king, _earlier_moves(search, position, king))
        spaces = dream.spaces
    ace = 1 << king - ACE_TO_KING
    return ScorpionDream(dream.unplaced, dream.exposed & ~ace, dream.face_down, spaces)


@inlined
def _earlier_moves(search: Search, position: Position, card: int) -> int:
    """Cards that must move before this one: to turn it up, and to expose its successor."""
    is_hidden = position.face_down >> card & 1
    must_wait = (NON_KINGS & ~(position.exposed >> 1)) >> card & 1
    earlier = search.uncovered_by[card] & -is_hidden | search.uncovered_by[card + 1] & -must_wait
    return earlier if uses(search, EARLIER_MOVES) else 0


@inlined
def _can_land(position: Position, card: int, earlier: int, moved: int) -> bool:
    """Whether the successor might be in another column than the card when its turn comes.

    If so, some chain of supports leads from the successor to the ground and avoids the card.
    A card that has `moved` in the daydream may by then lie where it does now, or be placed.
    Rule `earlier-moves`, for every variant: the `earlier` cards are placed for certain.
    """
    obstacles = earlier | 1 << card
    if position.beneath[card + 1] & obstacles == 0:
        return True
    heads = position.unplaced | KINGS  # a run of placed cards lies on one of these
    seen, ways = 1 << card, 1 << card + 1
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
    """Rule `lasting-sleep`, after the reserve or under `stuck`: sleepers sleep in the daydream.

    No win plays a sleeper until it has been illegal (see sleep.py). So a king waits until other
    kings may have taken all the present spaces, and any other card until the cards that have
    moved may have brought its successor on top of it.
    """
    applies = uses(search, LASTING_SLEEP) and not reserve_can_interrupt(search, position)
    return position.asleep if applies else 0
