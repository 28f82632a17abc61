"""Many games, a move at a time, for a player in Python. `games` has the indexes of some seats.

A heuristic is told the features of each move, and scores them. An agent observes the table, and
names an action. A game is over when no move is on offer.
"""

from typing import Annotated

from kabale._engine.bits import count, lowest_index, without_lowest
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike.cards import ALL_CARDS
from kabale._engine.memory import Array, Bytes, Struct
from kabale._engine.packed import COLUMNS, Rules
from kabale._engine.table.dealer import lay_out, pack_into, play
from kabale._engine.table.describe import describe
from kabale._engine.table.features import (
    FEATURES,
    OBSERVATION,
    ONTO_CARD,
    ONTO_SPACE,
    TURNING,
    UP,
    Field,
)
from kabale._engine.table.moves import TURN, in_reach, masks_of, move_of
from kabale._engine.table.offer import list_offer
from kabale._engine.table.play import NEVER, Scorer, Seat, begin, best_of
from kabale._engine.table.table import (
    CARDS,
    Table,
    cards_home,
    mask_of,
    number_of,
    talon_of,
)

_EVERY_FEATURE = -1
_NONE = -1


class Observation(Struct):
    rows: Annotated[Bytes, *OBSERVATION]


@entry
def begin_all(scorer: Scorer, seats: Array, games: Array, starts: Array, may_look: bool) -> None:
    """`may_look` through the stock first, where that costs nothing."""
    for index in range(len(games)):
        seat = seats[games[index]]
        if may_look:
            begin(scorer, seat, starts[index])
        else:
            lay_out(scorer.rules, seat.game, starts[index])
        _take_stock(scorer.rules, seat)


@entry
def pack_all(scorer: Scorer, seats: Array, positions: Array) -> None:
    for index in range(len(positions)):
        pack_into(positions[index], seats[index].game.table, seats[index].game.dealer)


@kernel
def _take_stock(rules: Rules, seat: Seat) -> None:
    list_offer(rules, seat.game.table, masks_of(rules, seat.game.table), seat.offer)
    seat.cards = cards_home(rules, seat.game.table)


@inlined
def _play(rules: Rules, seat: Seat, word: int) -> None:
    play(rules, seat.game, word)
    seat.decisions += 1
    _take_stock(rules, seat)


@entry
def describe_all(scorer: Scorer, seats: Array, games: Array, features: Array) -> None:
    """A row for each move on offer."""
    row = 0
    for game in games:
        table = seats[game].game.table
        offer = seats[game].offer
        masks = masks_of(scorer.rules, table)
        for word in offer.words[: offer.length]:
            found = describe(scorer.rules, table, masks, move_of(word), _EVERY_FEATURE)
            for feature in range(len(FEATURES)):
                features[row, feature] = found[feature]
            row += 1


@entry
def play_best(scorer: Scorer, seats: Array, games: Array, scores: Array) -> None:
    """A game is given up if every move is ruled out."""
    row = 0
    for game in games:
        seat = seats[game]
        best = NEVER
        for index in range(seat.offer.length):
            scorer.scores[index] = scores[row]
            best = max(best, scores[row])
            row += 1
        if best == NEVER:
            seat.offer.length = 0
        else:
            _play(scorer.rules, seat, seat.offer.words[best_of(scorer, seat)])


@entry
def act(scorer: Scorer, seats: Array, games: Array, actions: Array) -> int:
    """Returns the index of a masked action, and then plays none. Otherwise it returns -1."""
    for index in range(len(games)):
        seat = seats[games[index]]
        seat.chosen = _word_for(seat, actions[index])
        if seat.chosen == _NONE and (seat.offer.length or actions[index] != TURNING):
            return index
    for game in games:
        if seats[game].chosen != _NONE:
            _play(scorer.rules, seats[game], seats[game].chosen)
    return _NONE


@inlined
def _action_of(table: Table, word: int) -> int:
    card, goes_up, target, worried = move_of(word)
    if word == TURN:
        return TURNING
    if goes_up:
        return UP + number_of(card)
    return (ONTO_CARD if worried or table.heights[target] else ONTO_SPACE) + number_of(card)


@inlined
def _word_for(seat: Seat, action: int) -> int:
    """Of the moves that are this action, the first; if possible, one that worries no card back."""
    found = _NONE
    for word in seat.offer.words[: seat.offer.length]:
        is_better = found == _NONE or (move_of(found).worried and not move_of(word).worried)
        if is_better and _action_of(seat.game.table, word) == action:
            found = word
    return found


@entry
def observe(scorer: Scorer, seats: Array, games: Array, observations: Array, masks: Array) -> None:
    """The arrays come all zero. With nothing on offer, the mask has the turn, to give up by."""
    for index in range(len(games)):
        table = seats[games[index]].game.table
        offer = seats[games[index]].offer
        rows = observations[index].rows
        seen = _observe_columns(table, rows) | _observe_talon(scorer.rules, table, rows)
        _mark(rows, table.home, Field.home)
        _mark(rows, ALL_CARDS & ~(seen | table.home), Field.unseen)
        masks[index, TURNING] = offer.length == 0
        for word in offer.words[: offer.length]:
            masks[index, _action_of(table, word)] = True


@inlined
def _tell(rows: Array, card: int, field: Field, value: int) -> None:
    rows[card, field.value] = value  # numba 0.60 takes no member of an enum as an index


@inlined
def _mark(rows: Array, cards: int, field: Field) -> None:
    while cards:
        _tell(rows, number_of(cards) & 63, field, 1)
        cards = without_lowest(cards)


@inlined
def _observe_columns(table: Table, rows: Array) -> int:
    """Returns the cards that it has told of, as does the next."""
    seen = 0
    for column in range(COLUMNS):
        height = table.heights[column]
        face_down = table.face_down[column]
        pile = table.piles[column][face_down:height]
        for row, card in enumerate(pile):
            _tell(rows, card, Field.face_up, 1)
            _tell(rows, card, Field.column, column + 1)
            _tell(rows, card, Field.cards_on_it, len(pile) - 1 - row)
            _tell(rows, card, Field.is_built, mask_of(card) & table.unbuilt == 0)
            _tell(rows, card, Field.face_down_below, face_down)
        if height:
            _tell(rows, pile[0], Field.covers if face_down else Field.is_bottom, 1)
            _tell(rows, pile[-1], Field.is_end, 1)
        rows[CARDS, column] = face_down
        rows[CARDS, COLUMNS] += height == 0
        seen |= table.shown[column]
    return seen


@inlined
def _observe_talon(rules: Rules, table: Table, rows: Array) -> int:
    seen = 0
    places = table.left & ~table.unseen
    size = count(table.left)
    reach = in_reach(rules, table, talon_of(table)) if rules.has_stock else 0
    while places:
        place, places = lowest_index(places), without_lowest(places)
        card = table.talon[place]
        _tell(rows, card, Field.stock_place, 1 + count(table.left & ((1 << place) - 1)))
        _tell(rows, card, Field.in_reach, mask_of(card) & reach != 0)
        seen |= mask_of(card)
    rows[CARDS, COLUMNS + 1] = size - table.waste_size
    rows[CARDS, COLUMNS + 2] = table.waste_size
    rows[CARDS, COLUMNS + 3] = table.redeals
    rows[CARDS, COLUMNS + 4] = rules.draws.cards
    return seen
