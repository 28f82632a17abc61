"""The coach of Scorpion and of the house rules, which plays on the table of `_engine/table/`."""

from kabale._engine.bits import count, lowest, without_lowest
from kabale._engine.budget import stop_requested
from kabale._engine.coach.counts import Count
from kabale._engine.coach.points import MAX_WAYS, NO_WAY, Way, Ways, best_way, count_stock
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.expert.game import follow, send_up_the_rest
from kabale._engine.expert.plans import ROOT, Planner, list_plans
from kabale._engine.klondike.cards import KINGS
from kabale._engine.klondike.view import playable
from kabale._engine.memory import Array, Struct
from kabale._engine.oracle import Oracle, ask
from kabale._engine.packed import COLUMNS, PackedPosition, Rules
from kabale._engine.table.dealer import Game, lay_out, look_through_stock, pack_into
from kabale._engine.table.moves import cards_at, masks_of, movable, move_of, with_reach
from kabale._engine.table.table import CARDS, Table, card_in, cards_home, children, talon_of
from kabale._stopping import WON

_NEVER = -1


class TableCoach(Struct):
    solver: Oracle  # set by Python, for when every card has shown

    ways: Ways
    game: Game
    planner: Planner
    barren_with: int  # the talon with which a whole search found no way, or _NEVER


@entry
def play_all(coach: TableCoach, positions: Array, cards: Array, decisions: Array) -> None:
    for index in range(len(positions)):
        if stop_requested(coach.planner.budget):
            return
        cards[index], decisions[index] = _play(coach, positions[index])


@entry
def advise(coach: TableCoach, view: PackedPosition) -> None:
    """Play one way, and leave those that it was chosen from in `coach.ways`."""
    lay_out(coach.planner.rules, coach.game, view)
    coach.barren_with = _NEVER
    _play_a_way(coach, _has_unseen(coach.game.table))


@inlined
def _play(coach: TableCoach, start: PackedPosition) -> tuple[int, int]:
    """The cards that come home, and its decisions. It leaves a known win for the solver to play."""
    rules = coach.planner.rules
    game = coach.game
    lay_out(rules, game, start)
    look_through_stock(rules, game)
    coach.barren_with = _NEVER
    decisions = 0
    while _has_unseen(game.table) and _play_a_way(coach, True):
        decisions += 1
    if not _has_unseen(game.table) and not coach.ways.sight:
        pack_into(coach.solver.positions[0], game.table, game.dealer)
        if ask(coach.solver) == WON:
            return CARDS, decisions
    while _play_a_way(coach, False):
        decisions += 1
    send_up_the_rest(rules, game, coach.planner.options)
    return cards_home(rules, game.table), decisions


@inlined
def _has_unseen(table: Table) -> bool:
    face_down = 0
    for column in range(COLUMNS):
        face_down += table.face_down[column]
    return face_down > 0 or table.unseen != 0


@kernel
def _play_a_way(coach: TableCoach, looks_for_ways: bool) -> bool:
    """Or else the best of the quickest moves that last. Says whether there was either."""
    coach.ways.size = 0
    if looks_for_ways and coach.barren_with != coach.game.table.left:
        _list_ways(coach)
    if not coach.ways.size:
        _list_quickest_moves(coach)
    best = best_way(coach.ways)
    return best != NO_WAY and follow(coach.planner, coach.game, best)


@inlined
def _list_ways(coach: TableCoach) -> None:
    """No way deals Scorpion's reserve, so that is put aside meanwhile.

    If every line ends without showing a card, it need not look again until the talon changes.
    """
    planner = coach.planner
    table = coach.game.table
    sight = coach.ways.sight
    talon = table.left
    if not planner.rules.has_stock:
        table.left = 0
    list_plans(planner, table, False)
    table.left = talon
    if not planner.count:
        coach.barren_with = talon
    for end in planner.plans[: min(planner.count, MAX_WAYS)]:
        step = planner.steps[end]
        if step.shows and (not sight or step.depth <= sight):
            _add_way(coach, end)


@inlined
def _list_quickest_moves(coach: TableCoach) -> None:
    planner = coach.planner
    list_plans(planner, coach.game.table, True)
    for end in planner.plans[: min(planner.count, MAX_WAYS)]:
        if planner.steps[end].depth == planner.steps[planner.plans[0]].depth:
            _add_way(coach, end)


@kernel
def _add_way(coach: TableCoach, end: int) -> None:
    rules = coach.planner.rules
    steps = coach.planner.steps
    before = steps[ROOT].table
    after = steps[end].table
    way = coach.ways.listed[coach.ways.size]
    coach.ways.size += 1
    way.end = end
    way.cards = 0
    while end != ROOT:
        way.cards |= move_of(steps[end].word).card
        end = steps[end].parent
    way.counts[Count.MOVES] = count(way.cards)
    way.counts[Count.DEPTH] = 0
    for column in range(COLUMNS):
        if after.face_down[column] < before.face_down[column]:
            way.counts[Count.DEPTH] += before.face_down[column]
    way.counts[Count.KINGS] = count(way.cards & KINGS & after.bottoms)
    if rules.has_stock:
        count_stock(way, talon_of(before), talon_of(after), _ready(rules, after))
    else:
        _count_scorpion(way, rules, before, after)


@inlined
def _ready(rules: Rules, table: Table) -> int:
    """The places of the stock cards that can be played."""
    places = playable(rules.draws, talon_of(table), True)
    cards = movable(rules, with_reach(masks_of(rules, table), cards_at(table, places)))
    ready = 0
    while places:
        if cards_at(table, lowest(places)) & cards:
            ready |= lowest(places)
        places = without_lowest(places)
    return ready


@inlined
def _count_scorpion(way: Way, rules: Rules, before: Table, after: Table) -> None:
    upside_down = 0
    for column in range(COLUMNS):
        under = 0
        for row in range(after.face_down[column], after.heights[column]):
            card = card_in(after, column, row)
            upside_down += count(children(rules, card) & under)
            under |= card
    way.counts[Count.UPSIDE_DOWN] = upside_down
    way.counts[Count.RESERVE] = before.left != after.left
