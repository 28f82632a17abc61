"""A beam search, layer by layer, which is exact when it leaves nothing out.

A *sweep* opens only so many nodes in each layer, the most promising first, and drops every node
whose bound reaches the best length so far. A shorter win would have to pass through a node that
was left out for lack of width. So the least bound among those is a proven limit.

    link:  [ 1 + the place in the trail of the node before | step: 7 bits ]      0 at the start
"""

from enum import IntEnum
from typing import Annotated, NamedTuple

from kabale._engine.bits import count, lowest, without_lowest
from kabale._engine.budget import FULL, give_up, spend
from kabale._engine.compiler import entry, inlined, kernel, replaceable, words
from kabale._engine.klondike import relaxation
from kabale._engine.klondike.board import load
from kabale._engine.klondike.cards import ALL_CARDS, next_up
from kabale._engine.klondike.line import step_of
from kabale._engine.klondike.shortest import bounds, layers, nodes
from kabale._engine.klondike.shortest.bounds import NO_WIN, Bounds
from kabale._engine.klondike.shortest.layers import Layer
from kabale._engine.klondike.shortest.nodes import BeamNode, Pairing
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.stock import front_pile, pile_of
from kabale._engine.klondike.tableau import room_in
from kabale._engine.klondike.view import View, as_stock, in_this_pass, talon_of
from kabale._engine.memory import Buffer, Ints, Struct
from kabale._engine.packed import PackedPosition
from kabale._stopping import LOST

_STEP_BITS = 7
_NO_LINK = -1


class Rule(IntEnum):
    """The bits of `pruning`, each with the file that argues its rule."""

    SAFE_MOVES = 1 << 0  # nodes.py
    LAZY_PAIRING = 1 << 1  # nodes.py
    PAIRING_DOMINANCE = 1 << 2  # nodes.py
    PARKS = 1 << 3  # bounds.py
    TALON_MOVES = 1 << 4  # bounds.py
    EASIER_GAME = 1 << 5  # beam.py


class Beam(Struct):
    # Set by Python.
    search: KlondikeSearch  # for its deal, its budget and its relaxation
    pruning: int
    is_under_way: bool  # an earlier sweep was of the same position
    best: int  # the length to beat. A sweep lowers it

    lower_bound: int  # the sweep has proved that no win is shorter
    steps: Annotated[Ints, NO_WIN]  # of the best line, as in line.py
    line_length: int

    bounds: Bounds
    even: Layer
    odd: Layer
    trail: Buffer  # the link of each node that was opened
    opened: int
    winning_link: int


class Bound(NamedTuple):
    length: int  # no line through the node is shorter
    parks: int
    talon_moves: int


@entry
def sweep(beam: Beam, packed: PackedPosition, width: int) -> None:
    look_for_shorter(beam, packed, width)


@inlined
def look_for_shorter(beam: Beam, packed: PackedPosition, width: int) -> None:
    """Sweep for a line that is shorter than `beam.best`."""
    start = _begin(beam, packed)
    now = beam.even
    following = beam.odd
    layers.clear(now)
    _offer(beam, now, start, 0)
    while now.size and not beam.search.budget.halt:
        layers.clear(following)
        _open_layer(beam, now, following, width)
        now, following = following, now
    if beam.search.budget.halt:
        beam.lower_bound = bound_of(beam, start).length
    beam.lower_bound = min(beam.lower_bound, beam.best)
    if beam.winning_link != _NO_LINK:
        _write_line(beam, start)


@inlined
def _begin(beam: Beam, packed: PackedPosition) -> BeamNode:
    search = beam.search
    board, cards_down = load(search.deal, packed)
    talon = talon_of(packed)
    if not beam.is_under_way:
        bounds.begin(beam.bounds, search.deal, board.column_code, talon)
        relaxation.begin(search)
    beam.lower_bound = beam.best
    beam.opened = 0
    beam.winning_link = _NO_LINK
    beam.is_under_way = True
    length = 52 - count(board.loose & ~cards_down)
    return BeamNode(View(board, cards_down, talon), nodes.pairing_of(packed), length)


@inlined
def _open_layer(beam: Beam, now: Layer, following: Layer, width: int) -> None:
    last = beam.opened + width
    while not beam.search.budget.halt:
        number = layers.take_best(now)
        if not number:
            return
        stored = layers.stored_at(now, number)
        if stored.bound >= min(beam.best, NO_WIN) or beam.opened == last:
            beam.lower_bound = min(beam.lower_bound, stored.bound)
            continue
        node = layers.node_of(stored, beam.bounds, beam.search.deal)
        if spend(beam.search.budget) and _may_be_won(beam, node.position):
            _add_to_trail(beam, stored.link)
            _open(beam, now, following, node)


@inlined
def _may_be_won(beam: Beam, view: View) -> bool:
    """Rule *easier-game*, as in relaxation.py. A node that it loses takes none of the width."""
    if not beam.pruning & Rule.EASIER_GAME:
        return True
    search = beam.search
    draws = beam.search.rules.draws
    pile = pile_of(search.deal, front_pile(draws, as_stock(draws, view.talon)))
    return relaxation.solve(search, view.board, pile).verdict != LOST


@inlined
def _add_to_trail(beam: Beam, link: int) -> None:
    words(beam.trail)[beam.opened] = link
    beam.opened += 1
    if beam.opened == beam.trail.length:
        give_up(beam.search.budget, FULL)


@inlined
def _open(beam: Beam, now: Layer, following: Layer, node: BeamNode) -> None:
    plays_safe = beam.pruning & Rule.SAFE_MOVES != 0
    rising, landing = nodes.moves_of(beam.search, node.position, plays_safe)
    for cards, goes_up in ((rising, True), (landing, False)):
        while cards:
            card, cards = lowest(cards), without_lowest(cards)
            layer = now if card & node.position.board.loose else following
            link = beam.opened << _STEP_BITS | step_of(card, goes_up)
            view, pairing, length = nodes.after_move(beam.search, node, card, goes_up)
            if pairing.undecided and not beam.pruning & Rule.LAZY_PAIRING:
                crossed = Pairing(pairing.crossed | pairing.undecided, 0)
                _offer(beam, layer, BeamNode(view, crossed, length), link)
                pairing = Pairing(pairing.crossed, 0)
            _offer(beam, layer, BeamNode(view, pairing, length), link)


@kernel
def _offer(beam: Beam, layer: Layer, node: BeamNode, link: int) -> None:
    """Queue a node, unless its bound or a rival rules it out."""
    search = beam.search
    bound = bound_of(beam, node)
    if bound.length >= min(beam.best, NO_WIN):
        return
    if is_settled(beam, node.position):
        beam.best = bound.length
        beam.winning_link = link
        return
    while beam.pruning & Rule.SAFE_MOVES and nodes.next_safe_card(node.position):
        node = nodes.after_move(search, node, nodes.next_safe_card(node.position), True)
    number = layers.add(layer, node, beam.pruning & Rule.PAIRING_DOMINANCE != 0, search.budget)
    if number:
        stored = layers.stored_at(layer, number)
        stored.link = link
        stored.bound = bound.length
        layers.queue(layer, number, score_of(beam, node, bound))


@replaceable(by="to_goal")
def bound_of(beam: Beam, node: BeamNode) -> Bound:
    board, _, talon = node.position
    parks = bounds.parks(beam.bounds, beam.search, board, 0, ALL_CARDS)
    talon_moves = bounds.talon_moves(beam.bounds, beam.search.rules.draws, talon)
    return added_up(beam, node.length, parks, talon_moves)


@inlined
def added_up(beam: Beam, length: int, parks: int, talon_moves: int) -> Bound:
    length += parks if beam.pruning & Rule.PARKS else 0
    length += talon_moves if beam.pruning & Rule.TALON_MOVES else 0
    return Bound(length, parks, talon_moves)


@replaceable(by="to_goal")
def is_settled(beam: Beam, view: View) -> bool:
    """Whether a line ends at just its bound. With every card loose, the lowest can always go up."""
    return view.board.loose == ALL_CARDS


@replaceable(by="to_goal")
def is_over(beam: Beam, view: View) -> bool:
    """Whether a line that is settled has made its last move."""
    return not view.cards_down


@replaceable(by="to_goal")
def score_of(beam: Beam, node: BeamNode, bound: Bound) -> int:
    """Lower is more promising. It is the bound, tilted by a fit to the lines of won deals."""
    board, cards_down, talon = node.position
    foundations = board.loose & ~cards_down
    passed_over = talon.left & ~in_this_pass(beam.search.rules.draws, talon)
    coming = ALL_CARDS & ~board.loose & ~bounds.stock_cards(beam.bounds, passed_over)
    fitting = coming & (next_up(foundations) | room_in(cards_down, board.heads, board.spaces).place)
    costs = 4 * node.length + 5 * bound.parks + 3 * bound.talon_moves + 2 * count(talon.left)
    return costs - count(foundations) - 2 * count(fitting)


@kernel
def _write_line(beam: Beam, node: BeamNode) -> None:
    """Follow the links back from the win, and then forward again to put in the safe cards."""
    link = beam.winning_link
    first = NO_WIN
    while link:
        first -= 1
        beam.steps[first] = link & ((1 << _STEP_BITS) - 1)
        link = words(beam.trail)[(link >> _STEP_BITS) - 1]
    beam.line_length = 0
    while first < NO_WIN or not is_over(beam, node.position):
        safe = nodes.next_safe_card(node.position)
        step = step_of(safe, True)
        if first < NO_WIN and not (beam.pruning & Rule.SAFE_MOVES and safe):
            step = beam.steps[first]
            first += 1
        beam.steps[beam.line_length] = step
        beam.line_length += 1
        node = nodes.after_move(beam.search, node, 1 << (step >> 1), step & 1 != 0)
