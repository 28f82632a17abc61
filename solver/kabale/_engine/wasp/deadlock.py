"""Positions that are lost even in a relaxation, in which a card that moves covers nothing.

Rule `deadlock`, for every variant: every win has a space at some time. Until then the moves are
Scorpion's, so its relaxation must make one, or else reach a lesser goal.

Rule `scarce-spaces`, for every variant, goes on from there. A card is *home* once it has joined,
and a card that is cut *holds* a space until then. Joins can never hurt here, since the only rings
are those that the present columns make certain. Nor can a cut whose card gets home. So the
relaxation makes all of those, and tries the other cuts in turn. The branch that takes them in the
order of a real win has at each step all that the win has, and holds no more spaces.
"""

from typing import NamedTuple

from kabale._engine.bits import count, lowest_index, without_lowest
from kabale._engine.compiler import inlined, kernel
from kabale._engine.packed import COLUMNS
from kabale._engine.scorpion.deadlock import Relaxed, play_all_but_kings
from kabale._engine.scorpion.position import DECK, NON_KINGS, finished_kings
from kabale._engine.scorpion.sleep import can_be_spoilt
from kabale._engine.scorpion.state import Rule, cards_of_goal, uses
from kabale._engine.wasp.position import WaspPosition, WaspSearch, dealt

_PLENTY = 3  # spaces, with which there is nearly always a way; a win ends with three or more


class Branch(NamedTuple):
    """How far the second relaxation has come."""

    waiting: int  # the dealt and bottom cards that are not yet home
    holders: int  # the cards that hold a space, or did until they got home
    exposed: int
    face_down: int


@kernel
def is_deadlocked(search: WaspSearch, position: WaspPosition) -> bool:
    """The second relaxation costs far more, so it waits for a restart and for few spaces."""
    if not position.spaces and uses(search, Rule.DEADLOCK):
        relaxed = Relaxed(position.unplaced, position.exposed, position.face_down, 0)
        relaxed = play_all_but_kings(search, position, relaxed, cards_of_goal(search))
        return not relaxed.spaces and relaxed.unplaced & cards_of_goal(search) != 0
    if not (0 < position.spaces < _PLENTY and search.run and uses(search, Rule.SCARCE_SPACES)):
        return False
    search.branches_tried = 0
    waiting = dealt(position) | position.bottoms
    start = Branch(waiting, position.bottoms, position.exposed, position.face_down)
    return not _has_way_out(search, position, _join_all(search, position, start))


@kernel
def _has_way_out(search: WaspSearch, position: WaspPosition, branch: Branch) -> bool:
    """Whether it gets to the goal or to plenty of spaces, or has too many branches to tell."""
    costly = 0
    cards, followers = _cuts_in(search, position, branch)
    while cards and not _is_out(search, branch):
        card = lowest_index(cards & ~followers or cards)
        after = _cut(search, position, branch, card)
        cards &= ~(1 << card | followers & ~after.waiting)
        if not after.waiting >> card & 1:
            branch = after
            costly = 0
            cards, followers = _cuts_in(search, position, after)
        elif _spaces(after) or _is_out(search, after):
            costly |= 1 << card
    if _is_out(search, branch):
        return True
    while costly:
        card, costly = lowest_index(costly), without_lowest(costly)
        after = _cut(search, position, branch, card)
        if _is_new(search, after) and (
            search.branches_tried == len(search.branches) or _has_way_out(search, position, after)
        ):
            return True
    return False


@inlined
def _cuts_in(search: WaspSearch, position: WaspPosition, branch: Branch) -> tuple[int, int]:
    """The cards that can be cut, and the *followers*: those that can join once another, their
    *leader*, is cut.

    Rule `followers`, for every variant: a follower's cut is not tried. It gets home only when its
    leader moves, and until then the leader's cut holds just one space too, and has done more.
    Where followers go round in a circle, the cut of any one gets them all home.
    """
    cards = branch.waiting & ~(branch.holders | branch.face_down) if _spaces(branch) else 0
    untried = cards
    uncovered = 0
    while untried:
        card, untried = lowest_index(untried), without_lowest(untried)
        if _sleeps(search, position, branch, card):
            cards ^= 1 << card
        else:
            uncovered |= 1 << position.support[card]
    followers = cards & uncovered >> 1 & NON_KINGS & ~position.buried
    return cards, followers if uses(search, Rule.FOLLOWERS) else 0


@inlined
def _spaces(branch: Branch) -> int:
    return COLUMNS - count(branch.holders & branch.waiting)


@inlined
def _is_out(search: WaspSearch, branch: Branch) -> bool:
    return _spaces(branch) >= _PLENTY or not branch.waiting & cards_of_goal(search)


@inlined
def _is_new(search: WaspSearch, branch: Branch) -> bool:
    """Note a branch by its cards that have not moved, unless it has been noted before."""
    unmoved = branch.waiting & ~branch.holders
    for index in range(search.branches_tried):
        if search.branches[index] == unmoved:
            return False
    search.branches[search.branches_tried] = unmoved
    search.branches_tried += 1
    return True


@inlined
def _cut(search: WaspSearch, position: WaspPosition, branch: Branch, card: int) -> Branch:
    waiting, holders, exposed, face_down = _lift(position, branch, card)
    return _join_all(search, position, Branch(waiting, holders | 1 << card, exposed, face_down))


@kernel
def _join_all(search: WaspSearch, position: WaspPosition, branch: Branch) -> Branch:
    """Make joins and lift suits until nothing more happens."""
    while True:
        before, _, exposed, face_down = branch
        ready = before & NON_KINGS & ~face_down & exposed >> 1
        if not search.rules.keep_suits:
            ready |= before & finished_kings(before, exposed, face_down)
        while ready:
            card, ready = lowest_index(ready), without_lowest(ready)
            if not (_is_in_ring(position, branch, card) or _sleeps(search, position, branch, card)):
                waiting, holders, exposed, face_down = _lift(position, branch, card)
                branch = Branch(waiting ^ 1 << card, holders, exposed, face_down)
        if branch.waiting == before:
            return branch


@inlined
def _lift(position: WaspPosition, branch: Branch, card: int) -> Branch:
    waiting, holders, exposed, face_down = branch
    support = 1 << position.support[card] & DECK
    return Branch(waiting, holders, exposed | support, face_down & ~support)


@inlined
def _moved(position: WaspPosition, branch: Branch) -> int:
    home = (dealt(position) | position.bottoms) & ~branch.waiting
    return home | branch.holders & ~position.bottoms


@inlined
def _is_in_ring(position: WaspPosition, branch: Branch, card: int) -> bool:
    """Whether a card's successor lies on top of it, and no card between them has come loose."""
    under_successor: int = position.beneath[card + 1]
    between: int = under_successor & ~position.beneath[card]
    return (under_successor & NON_KINGS) >> card & 1 != 0 and not between & _moved(position, branch)


@inlined
def _sleeps(search: WaspSearch, position: WaspPosition, branch: Branch, card: int) -> bool:
    """Rule `lasting-sleep`: no win plays a sleeper until its successor has lain on top of it."""
    if not (position.asleep >> card & 1 and uses(search, Rule.LASTING_SLEEP)):
        return False
    return not can_be_spoilt(position, card, _moved(position, branch))
