"""Sets of cards as bit masks.

Each suit has a lane of 16 bits, with the ace lowest:

    bit  63    48 47    32 31    16 15     0
        | hearts | spades |diamonds| clubs  |      a lane:  . . . K Q J T 9 8 7 6 5 4 3 2 A

Neighbouring lanes differ in colour, and a card's *twin*, of the same rank and colour, is 32
bits away. The two make a *class*: they accept the same cards, and are accepted by the same
two *parents*. A set of classes is a mask in the lower 32 bits.
"""

from kabale._engine.bits import count, lowest, lowest_index
from kabale._engine.compiler import inlined

ACES = 0x0001_0001_0001_0001
KINGS = ACES << 12
LANE = 0x1FFF
ALL_CARDS = ACES * LANE

_BELOW_KING_CLASSES = 0x0FFF_0FFF
_LANE_GUARDS = ACES << 15
_LANE_STARTS = (0, 16, 48, 32)  # of clubs, diamonds, hearts and spades

BIT_OF_NUMBER = tuple(start + rank for start in _LANE_STARTS for rank in range(13))
"""The bit of each card, indexed by its number in a `PackedPosition`."""


@inlined
def suit_of(card: int) -> int:
    return LANE << (lowest_index(card) & 48)


@inlined
def suits_of(cards: int) -> int:
    return ((cards + ALL_CARDS) >> 13 & ACES) * LANE


@inlined
def lower_in_suit(card: int) -> int:
    return suit_of(card) & (card - 1)


@inlined
def lower_ranks(card: int) -> int:
    """The cards of every suit that rank below this one."""
    return ACES * ((1 << (lowest_index(card) & 15)) - 1)


@inlined
def brought_down(parent: int, loose: int) -> int:
    """What comes to the tableau with a parent: all that is above it on its foundation."""
    return parent | loose & suit_of(parent) & -parent


@inlined
def lowest_of_each_suit(cards: int) -> int:
    return cards & ~((cards | _LANE_GUARDS) - ACES)


@inlined
def lowest_ranked(cards: int) -> int:
    ranks = cards | cards >> 32
    return lowest(cards & ACES * lowest(ranks | ranks >> 16))


@inlined
def below_the_lowest(cards: int) -> int:
    """In each suit, the cards below the lowest of these; the whole suit if it has none."""
    return ~cards & ((cards | _LANE_GUARDS) - ACES) & ALL_CARDS


@inlined
def runs_from_aces(cards: int) -> int:
    """The cards that run unbroken from an ace: those that could all be on the foundations."""
    return cards & ~(cards + ACES)


@inlined
def next_up(foundations: int) -> int:
    """The card that each foundation takes next."""
    return (foundations + ACES) & ALL_CARDS


@inlined
def foundation_tops(foundations: int) -> int:
    return (foundations + ACES) >> 1 & foundations


@inlined
def heights(foundations: int) -> int:
    """The four foundations in 16 bits, four to a suit."""
    packed = 0
    for lane in range(4):
        packed |= count(foundations >> (16 * lane) & LANE) << (4 * lane)
    return packed


@inlined
def foundations_of(packed: int) -> int:
    """The reverse of `heights`."""
    next_cards = 0
    for lane in range(4):
        next_cards |= 1 << (16 * lane + (packed >> (4 * lane) & 15))
    return next_cards - ACES


@inlined
def choice_of(card_bit: int, priority: int) -> int:
    """[ priority | the card's bit: 6 bits ], so that the largest choice names the best card."""
    return priority << 6 | card_bit


@inlined
def card_of_choice(choice: int) -> int:
    return 1 << (choice & 63)


@inlined
def classes_of(cards: int) -> int:
    return (cards | cards >> 32) & 0xFFFF_FFFF


@inlined
def twins(cards: int) -> int:
    return (cards & 0xFFFF_FFFF) << 32 | cards >> 32


@inlined
def members(classes: int) -> int:
    return classes | classes << 32


@inlined
def parents(a_class: int) -> int:
    """The two cards that accept a class."""
    return members(1 << ((lowest_index(a_class) ^ 16) + 1))


@inlined
def _other_colour(classes: int) -> int:
    return (classes & 0xFFFF) << 16 | classes >> 16 & 0xFFFF


@inlined
def accepted_by(cards: int) -> int:
    """The cards that could lie on one of these."""
    return members(_other_colour(cards | cards >> 32) >> 1 & _BELOW_KING_CLASSES)


@inlined
def accepting(cards: int) -> int:
    """The cards that one of these could lie on."""
    return members((_other_colour(cards | cards >> 32) & _BELOW_KING_CLASSES) << 1)


@inlined
def short_classes(needy: int, hosts: int) -> int:
    """The classes that have more cards in `needy` than they have parents in `hosts`."""
    one_short = (needy | needy >> 32) & ~(_other_colour(hosts | hosts >> 32) >> 1)
    two_short = needy & needy >> 32 & ~(_other_colour(hosts & hosts >> 32) >> 1)
    return (one_short | two_short) & _BELOW_KING_CLASSES


@inlined
def unparented(needy: int, hosts: int) -> int:
    """For each card of `needy` that finds no parent in `hosts`, its bit or its twin's."""
    one_parent = _other_colour(hosts | hosts >> 32) >> 1
    two_parents = _other_colour(hosts & hosts >> 32) >> 1
    one = classes_of(needy)
    two = needy & needy >> 32
    return one & ~one_parent | two & ~two_parents | (two & ~one_parent) << 32


@inlined
def safe_up(foundations: int) -> int:
    """The cards that can go up next and will never be wanted on the tableau.

    Pruning rule *safe-moves*, for all variants. Let a card have rank r, both suits of the
    other colour have reached r - 2, and its twin's suit r - 3. It could only be wanted as a
    parent for an r - 1 of the other colour. That card can go straight up instead, and could
    itself only be wanted for the twin suit's r - 2, which can go straight up as well.
    """
    return next_up(foundations) & unwanted(foundations)


@inlined
def unwanted(foundations: int) -> int:
    """The cards for which the other three suits have come as far as `safe_up` asks."""
    reached = foundations << 1 | ACES  # bit k of a lane: that suit has reached rank k
    both_suits = reached & reached >> 32
    other_colour_ready = members(_other_colour(both_suits)) << 1 | ACES
    twin_ready = twins(reached) << 2 | ACES * 3
    return other_colour_ready & twin_ready
