"""Find the features of a move. They come from the table alone, which has no unseen card."""

from kabale._engine.bits import count, lowest_index
from kabale._engine.compiler import inlined
from kabale._engine.klondike.cards import KINGS, lowest_ranked, next_up, safe_up
from kabale._engine.klondike.view import taken
from kabale._engine.packed import Rules
from kabale._engine.table.features import FEATURES, Features
from kabale._engine.table.moves import Masks, Move, as_host, in_reach, movable
from kabale._engine.table.table import (
    NOWHERE,
    Table,
    card_in,
    children,
    end_of,
    ends_in_suit,
    locate,
    talon_of,
)

_ONTO_KING_RUN = 1 << FEATURES.index("onto_king_run")
_AHEAD = "allows_reveal", "prepares_reveal", "allows_moves", "blocks_moves"
_LOOKING_AHEAD = sum(1 << FEATURES.index(name) for name in _AHEAD)


@inlined
def describe(rules: Rules, table: Table, now: Masks, move: Move, wanted: int) -> Features:
    """`wanted` has a bit for each feature. A costly one that is not among them is left at 0."""
    card = move.card
    goes_up = move.goes_up
    source, row = locate(table, move.card)
    reveals = card & now.covering != 0
    empties = card & now.bottoms != 0
    from_stock = card & now.in_reach != 0
    to_column = card != 0 and not goes_up
    king_waits = KINGS & (now.unbuilt | now.in_reach) & ~now.bottoms != 0
    comes_home = goes_up if rules.has_foundations else to_column and _finishes_suit(table, move)
    is_safe = rules.by_suit or card & safe_up(now.home) != 0
    wants_king_run = to_column and wanted & _ONTO_KING_RUN != 0
    onto_king_run = wants_king_run and _ends_in_king_run(table, move.target)
    cards_moved = table.heights[source] - row if source != NOWHERE else int(from_stock)
    allowed = blocked = 0
    if wanted & _LOOKING_AHEAD and card:
        before = movable(rules, now)
        after = movable(rules, _after(rules, table, now, move))
        allowed = after & ~before & ~card
        blocked = before & ~after & ~card
    return Features(  # numba takes no `and`, `or` or `if` in so long a call
        reveals=int(reveals),
        reveal_depth=reveals * table.face_down[source],
        face_down_below=table.face_down[source],
        empties_column=int(empties),
        space_for_king=int(empties & king_waits & (now.spaces == 0)),
        from_king_column=int(table.shown[source] & now.bottoms & KINGS != 0),
        from_stock=int(from_stock),
        stock_place=from_stock * count(table.left & ((1 << row) - 1)),
        to_foundation=int(comes_home),
        safe_to_foundation=int(goes_up & is_safe),
        foundation_lead=goes_up * (_rank(card) - _rank(lowest_ranked(next_up(now.home)))),
        to_column=int(to_column),
        to_space=int((move.target != NOWHERE) & (table.heights[move.target] == 0)),
        onto_king_run=int(onto_king_run),
        rank=_rank(card) * (card != 0),
        cards_moved=cards_moved,
        splits_run=int(goes_up & (move.target != NOWHERE)),
        worries_back=int(move.worried != 0),
        turns_stock=(card == 0) * int(rules.has_stock),
        deals_reserve=(card == 0) * int(not rules.has_stock),
        allows_reveal=int(allowed & now.covering != 0),
        prepares_reveal=int(children(rules, allowed & ~now.shown) & now.covering & ~card != 0),
        allows_moves=count(allowed),
        blocks_moves=count(blocked),
        face_down=now.face_down,
        spaces=now.spaces,
        undealt=count(table.left),
        cards_home=count(now.home),
    )


@inlined
def _rank(card: int) -> int:
    return (lowest_index(card) & 15) + 1


@inlined
def _pile(table: Table, source: int, start: int) -> int:
    """The cards of a column from a row on."""
    pile = 0
    for row in range(start, table.heights[source]):
        pile |= card_in(table, source, row)
    return pile


@inlined
def _finishes_suit(table: Table, move: Move) -> bool:
    source, row = locate(table, move.card)
    shown = table.shown[move.target] | _pile(table, source, row)
    unbuilt = table.unbuilt & ~move.card if table.heights[move.target] else -1
    return ends_in_suit(end_of(table, source), shown, unbuilt)


@inlined
def _ends_in_king_run(table: Table, column: int) -> bool:
    if not table.shown[column] & KINGS:
        return False
    row = table.heights[column] - 1
    while not card_in(table, column, row) & table.unbuilt:
        row -= 1
    return card_in(table, column, row) & KINGS != 0


@inlined
def _after(rules: Rules, table: Table, now: Masks, move: Move) -> Masks:
    """How things will stand for the other cards, apart from any that turns up."""
    card = move.card
    target = move.target
    source, row = locate(table, move.card)
    pile = end = card
    ends = now.ends
    hosts = now.hosts
    reach = now.in_reach
    spaces = now.spaces
    if card & now.in_reach:
        reach = in_reach(rules, table, taken(rules.draws, talon_of(table), 1 << row))
    elif source != NOWHERE:
        pile = _pile(table, source, row)
        end = end_of(table, source)
        bared = card_in(table, source, row - 1)
        ends = ends & ~end | bared
        hosts = hosts & ~end | as_host(rules, bared, table.shown[source] & ~pile)
        spaces += card & now.bottoms != 0
    if target != NOWHERE:
        covered = end_of(table, target)
        ends = ends & ~covered | end
        hosts = hosts & ~covered | as_host(rules, end, table.shown[target] | pile)
        spaces -= covered == 0
    home = (now.home | card * move.goes_up) & ~move.worried
    return Masks(
        now.shown, ends, hosts, now.unbuilt, now.covering, now.bottoms, reach, home, spaces, 0
    )
