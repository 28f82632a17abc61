"""Samples: guesses at the cards behind the blanks, which turn a table into a whole position."""

from typing import Annotated

from kabale._engine.bits import widened, wrapping_add
from kabale._engine.compiler import inlined, kernel, overwrite
from kabale._engine.memory import Bytes, Ints, Struct
from kabale._engine.packed import COLUMNS, STOCK_SIZE, PackedPosition, Rules
from kabale._engine.random import Random, scramble, shuffle
from kabale._engine.table.dealer import Dealer, pack_into, show_all
from kabale._engine.table.table import CARDS, NO_BLANK, Table, blank_to_show, mask_of, number_in

_FEW_BLANKS = 8
_STRIDE = 1_000_003  # a prime, so its multiples visit every order of a few cards
_COUNTLESS = 1 << 62


class Sampler(Struct):
    """Samples have numbers. With few blanks, the first `total` are each order of the cards once."""

    seed: int
    total: int
    count: int
    blanks: Annotated[Ints, CARDS]
    unseen: Annotated[Bytes, CARDS]

    # The sample in hand.
    random: Random
    order: Annotated[Bytes, CARDS]
    dealer: Dealer
    tables: Annotated[list[Table], 1]  # numba copies a struct only into an array


@kernel
def start_sampling(sampler: Sampler, table: Table, known: Dealer, seed: int) -> None:
    sampler.seed = seed
    sampler.total = 1
    sampler.count = 0
    seen = table.home
    for column in range(COLUMNS):
        for row in range(table.heights[column]):
            seen |= _note(sampler, known, number_in(table, column, row))
    for place in range(STOCK_SIZE):
        if table.left >> place & 1:
            seen |= _note(sampler, known, widened(table.talon[place]))
    index = 0
    for card in range(CARDS):
        sampler.dealer.faces[card] = card
        if not seen & mask_of(card):
            sampler.unseen[index] = card
            index += 1


@inlined
def _note(sampler: Sampler, known: Dealer, number: int) -> int:
    """List an unknown blank, or return a card's mask."""
    if not mask_of(number):
        sampler.dealer.faces[number] = known.faces[number]
        number = widened(known.faces[number])
    if not mask_of(number):
        sampler.blanks[sampler.count] = number
        sampler.count += 1
        if sampler.count <= _FEW_BLANKS:
            sampler.total *= sampler.count
        else:
            sampler.total = _COUNTLESS
    return mask_of(number)


@kernel
def deal_sample(
    rules: Rules, sampler: Sampler, table: Table, sample: int, packed: PackedPosition
) -> None:
    """Pack the position that a table is, if a sample is right. The table may be a few moves on."""
    _arrange(sampler, sample)
    deal_order(rules, sampler, table, sampler.order, packed)


@inlined
def deal_order(
    rules: Rules, sampler: Sampler, table: Table, order: Bytes, packed: PackedPosition
) -> None:
    """The same for a card for each of the sampler's blanks."""
    for index in range(sampler.count):
        sampler.dealer.faces[sampler.blanks[index]] = order[index]
    if blank_to_show(table) != NO_BLANK:
        overwrite(sampler.tables[0], table)
        table = sampler.tables[0]
        show_all(rules, table, sampler.dealer)
    pack_into(packed, table, sampler.dealer)


@inlined
def _arrange(sampler: Sampler, sample: int) -> None:
    order = sampler.order
    for index in range(sampler.count):
        order[index] = sampler.unseen[index]
    if sampler.count > _FEW_BLANKS:
        sampler.random.state = scramble(wrapping_add(sampler.seed, sample))
        shuffle(sampler.random, order, sampler.count)
        return
    digits = (sampler.seed % sampler.total + sample * _STRIDE) % sampler.total
    for last in range(sampler.count - 1, 0, -1):  # a shuffle that reads its choices off a number
        digits, other = divmod(digits, last + 1)
        order[last], order[other] = order[other], order[last]
