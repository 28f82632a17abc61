"""Check a proof that a game of Klondike or Scorpion is lost:  python checker.py PROOF

This file stands alone. docs/internals/proofs.md has the format, and argues each numbered lemma.
Its parts are the cards, Klondike, Scorpion, and the reading of a proof, which starts at `check`.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

HEADING = "kabale proof 1"
HEAD_LINES = 10
MAX_BYTES = 50_000_000
MAX_STATES = 1_000_000

Tick = Callable[[], object]
"""Called at every step of Scorpion's search, so that a caller can interrupt."""


class Rejected(Exception):
    """The text does not prove a loss."""


class Winnable(Rejected):
    """The checker has found a win."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


# The cards. Each is a number, and a set of them is a number too, with a bit for each card:
#
#   bit    63           48  47           32  31           16  15            0
#          ...KQJT98765432A ...KQJT98765432A ...KQJT98765432A ...KQJT98765432A
#               hearts           spades          diamonds          clubs
#
# So `a | b` is the union of two sets, `a & b` what they share, and `a & ~b` is a without b.
# The colours alternate, so the next suit has the other colour. Two suits on lies a card's twin,
# of the same rank and colour. The functions of this part hold all other arithmetic on bits.

Card = int
Pile = tuple[Card, ...]
CardSet = int

SUIT_BITS = 16
SUIT_CARDS = 13
COLUMNS = 7
ACE, KING = 0, 12
CARDS = {
    rank_name + suit_name: SUIT_BITS * suit + place
    for suit, suit_name in enumerate("CDSH")
    for place, rank_name in enumerate("A23456789TJQK")
}
NAMES = {card: name for name, card in CARDS.items()}


class Column(NamedTuple):
    cards: Pile
    """From the bottom."""
    face_down: int


def rank(card: Card) -> int:
    return card % SUIT_BITS


def suit_of(card: Card) -> range:
    """Its suit's cards, from the ace up."""
    ace = card - rank(card)
    return range(ace, ace + SUIT_CARDS)


def just(card: Card) -> CardSet:
    return 1 << card


def set_of(cards: Iterable[Card]) -> CardSet:
    found = 0
    for card in cards:
        found |= just(card)
    return found


def highest(cards: CardSet) -> Card:
    return cards.bit_length() - 1


def cards_in(cards: CardSet) -> list[Card]:
    found = []
    while cards:
        found.append(highest(cards))
        cards &= ~just(found[-1])
    return found


DECK = set_of(NAMES)
ACES = set_of(card for card in NAMES if rank(card) == ACE)
KINGS = set_of(card for card in NAMES if rank(card) == KING)


def lower(card: Card) -> CardSet:
    """The lower cards of its suit."""
    return just(card) - just(card - rank(card))


def higher(card: Card) -> CardSet:
    return lower(card - rank(card) + SUIT_CARDS) & ~lower(card + 1)


def parents_of(card: Card) -> tuple[Card, Card]:
    """One rank up, in each suit of the other colour. For a king these are no cards."""
    return (card ^ SUIT_BITS) + 1, (card ^ (3 * SUIT_BITS)) + 1


def twins(cards: CardSet) -> CardSet:
    """Each card moves two suits on, and round from the last suit to the first."""
    return ((cards << (2 * SUIT_BITS)) | (cards >> (2 * SUIT_BITS))) & DECK


def children(cards: CardSet) -> CardSet:
    """Each card moves one suit on and one rank down, which gives a card that may lie on it."""
    next_suit = (cards << SUIT_BITS) | (cards >> (3 * SUIT_BITS))
    return (next_suit >> 1) & DECK


def unbroken_from_aces(cards: CardSet) -> CardSet:
    """Those of which every lower card of the suit is in the set too. Adding the aces clears them:

    cards          0110111     A 2 3 5 6
    cards + ACES   0111000
    the answer     0000111     A 2 3
    """
    return cards & ~(cards + ACES)


# Klondike. A card's parents are the two that it may lie on. Lemma 1 says what dealt and loose are.
# `estimate --verify` compiles this part as it stands, so it keeps to plain loops and tuples.

UNLIMITED = 99  # more redeals than any stock can use
NO_LINE = -1


class Deal(NamedTuple):
    """The cards that are dealt in the position."""

    columns: Sequence[Sequence[Card]]
    talon: Sequence[Card]
    stock: CardSet
    """Those of the talon."""
    draw: int


class Playable(NamedTuple):
    """Lemma 3: the stock cards that can be played next."""

    by_draws: CardSet
    by_a_redeal: CardSet
    redeals: int
    front: CardSet
    """Lemma 4: the talon up to the first of them."""


FRONT_PILE = Playable(0, 0, -1, DECK)
"""For a claim whose dealt stock cards are only a front pile."""


class DeadEnd(NamedTuple):
    """The claim that a game is lost while these cards are dealt, and those are loose."""

    dealt: CardSet
    loose: CardSet
    playable: Playable


class Proof(NamedTuple):
    deal: Deal
    dead_ends: list[DeadEnd]
    """By their lines, as is the next."""
    next_alike: list[int]
    """A later line with the same dealt and playable cards."""
    first_with: dict[tuple[CardSet, Playable], int]


class Parents(NamedTuple):
    """What the cards on the tableau may lie on, when a dealt card moves. Lemma 2 has the kinds."""

    granted: CardSet
    """Those that need no parent themselves."""
    optional: CardSet
    """Those that may be on the tableau, but then need one."""
    spaces: int
    """The columns that have no dealt card."""


def check_dead_ends(
    deal: Deal, waste: int, redeals: int, lines: Sequence[Sequence[int]]
) -> list[int]:
    """Lemma 1: the lines of the position's dead end and of all that it rests on, checked."""
    dead_ends = [dead_end_of(deal, numbers) for numbers in lines]
    first_with = {(0, FRONT_PILE): NO_LINE}
    next_alike = [NO_LINE] * len(lines)
    for line in range(len(lines) - 1, -1, -1):
        key = dead_ends[line].dealt, dead_ends[line].playable
        next_alike[line] = int(first_with.get(key, NO_LINE))
        first_with[key] = line
    proof = Proof(deal, dead_ends, next_alike, first_with)
    dealt = deal.stock
    for column in deal.columns:
        dealt |= set_of(column)
    first = covering(proof, dealt, DECK & ~dealt, playable_in(deal, dealt, waste, redeals))
    if first == NO_LINE:
        raise Rejected("no line covers the position itself")
    needed = [first]
    is_needed = [line == first for line in range(len(lines))]
    for checked in range(len(lines)):
        for line in grounds(proof, dead_ends[needed[checked]]):
            if not is_needed[line]:
                is_needed[line] = True
                needed.append(line)
        if checked + 1 == len(needed):
            break
    return needed


def dead_end_of(deal: Deal, numbers: Sequence[int]) -> DeadEnd:
    """A line with only two numbers has two more here, which are negative."""
    dealt, loose, waste, redeals = numbers
    playable = FRONT_PILE if waste < 0 else playable_in(deal, dealt, waste, redeals)
    return DeadEnd(dealt, loose, playable)


def playable_in(deal: Deal, dealt: CardSet, waste: int, redeals: int) -> Playable:
    """Lemma 3: the cards that draws, or a redeal too, can bring to the top of the waste."""
    size = 0  # of the waste, with a card on top
    this_pass = next_pass = front = 0
    cards = (dealt & deal.stock).bit_count()
    for card in deal.talon:
        if just(card) & dealt:
            size += 1
            if not (this_pass or next_pass):
                front |= just(card)
            if size == cards or (size >= waste and (size - waste) % deal.draw == 0):
                this_pass |= just(card)
            elif redeals and size % deal.draw == 0:
                next_pass |= just(card)
    if redeals >= cards:
        return Playable(this_pass | next_pass, 0, UNLIMITED, front)
    return Playable(this_pass, next_pass, redeals, front)


def grounds(proof: Proof, dead_end: DeadEnd) -> list[int]:
    """The lines of the dead ends, each with fewer dealt cards, on which this one rests."""
    deal = proof.deal
    dealt, loose, playable = dead_end
    column_ends = 0
    for column in deal.columns:
        column_ends |= last_of(column, dealt)
    uncovered = column_ends
    if playable == FRONT_PILE:
        uncovered |= last_of(deal.talon, dealt)

    # Either it is a case of a dead end that does without one of these cards,
    for card in cards_in(uncovered):
        wider = covering(proof, dealt & ~just(card), loose, playable)
        if wider != NO_LINE:
            return [wider]

    # or each card that can be the first to move must lead to one.
    anywhere = DECK & ~(dealt | loose | deal.stock)
    granted = column_ends | anywhere
    optional = DECK & ~(dealt | anywhere)
    spaces = COLUMNS - column_ends.bit_count()
    found = []
    for card in cards_in(uncovered | playable.by_draws | playable.by_a_redeal):
        after = playable if just(card) & uncovered else playable_after(deal, dead_end, card)
        moved = DeadEnd(dealt, loose, after)
        found.extend(outcomes(proof, moved, card, just(card), Parents(granted, optional, spaces)))
        if not lower(card) & dealt:  # lemma 2: it may also go up, with no need of a place
            stay = ~(lower(card) | just(card))
            found.extend(
                outcomes(proof, moved, card, 0, Parents(granted & stay, optional & stay, spaces))
            )
    return found


def playable_after(deal: Deal, dead_end: DeadEnd, card: Card) -> Playable:
    """Once this card of the stock has been played."""
    dealt, _, playable = dead_end
    waste = 0
    for other in deal.talon:
        if other == card:
            break
        if just(other) & dealt:
            waste += 1
    redeals = playable.redeals
    if just(card) & playable.by_a_redeal:
        redeals -= 1
    return playable_in(deal, dealt & ~just(card), waste, redeals)


def outcomes(
    proof: Proof, start: DeadEnd, card: Card, landing: CardSet, parents: Parents
) -> list[int]:
    """Lemma 2: a line for each choice of cards on the tableau that allows the card to move.

    `landing` is the card if it goes to the tableau. `start` has what is playable afterwards.
    """
    dealt, loose, playable = start
    granted, optional, spaces = parents
    may_be_up = unbroken_from_aces(DECK & ~dealt)
    choices = [loose & ~may_be_up]
    found = []
    while choices:
        on_tableau = choices.pop()
        to_place = on_tableau | landing

        # The choice is impossible if even all the optional parents leave a card no place.
        kings = (to_place & KINGS).bit_count()
        if kings > spaces or without_parent(to_place, on_tableau | granted | optional):
            continue

        # It is settled if it leads to a dead end.
        line = covering(proof, dealt & ~just(card), loose | on_tableau | just(card), playable)
        if line != NO_LINE:
            found.append(line)
            continue

        # Otherwise some card must still lack a parent, and each that it may have is tried.
        orphans = without_parent(to_place, on_tableau | granted)
        if not orphans:
            raise Rejected("no line covers a move of a card")
        for parent in parents_of(highest(orphans)):
            if just(parent) & optional & ~on_tableau:
                choices.append(on_tableau | just(parent) | (loose & higher(parent)))
    return found


def without_parent(cards: CardSet, parents: CardSet) -> CardSet:
    """The cards, kings aside, that these parents cannot hold. Twins need one parent each."""
    have_one = children(parents | twins(parents))
    have_two = children(parents & twins(parents))
    need_two = cards & twins(cards)
    return cards & ~KINGS & (~have_one | (need_two & ~have_two))


def covering(proof: Proof, dealt: CardSet, loose: CardSet, playable: Playable) -> int:
    """The line of a dead end that this is a case of: by its front pile, or by its whole stock."""
    pile = dealt & proof.deal.stock & playable.front
    with_front_pile = dealt & ~proof.deal.stock
    if pile.bit_count() > 1:
        with_front_pile |= pile
    for key in (with_front_pile, FRONT_PILE), (dealt, playable):
        line = int(proof.first_with.get(key, NO_LINE))
        while line != NO_LINE:
            if not proof.dead_ends[line].loose & ~loose:
                return line
            line = proof.next_alike[line]
    return NO_LINE


def last_of(pile: Sequence[Card], cards: CardSet) -> CardSet:
    """The last of these cards in a pile, if it has any."""
    last = 0
    for card in pile:
        if just(card) & cards:
            last = just(card)
    return last


# Scorpion. A card's successor is the next higher of its suit, which is `card + 1`.

FINISHED_SUITS = {tuple(reversed(suit_of(card))) for card in NAMES}


class ScorpionTable(NamedTuple):
    columns: tuple[Column, ...]
    reserve: Pile

    def is_won(self) -> bool:
        return not self.reserve and all(
            cards in FINISHED_SUITS and not face_down for cards, face_down in self.columns if cards
        )


def place_of(card: Card) -> Pile:
    """What lies right under a card that is in its place: its successor or, for a king, nothing."""
    return () if rank(card) == KING else (card + 1,)


class Blockade:
    """Lemma 5: the most cards out of place of which none can be the first to get there."""

    def __init__(self, table: ScorpionTable, keep_suits: bool) -> None:
        self.columns = table.columns
        self.keep_suits = keep_suits
        self.face_down: set[Card] = set()
        self.out_of_place = set(table.reserve)
        self.on_hidden_successor: list[Card] = []
        self.covers: dict[Card, Pile] = {}  # each must move before the card can end its column
        self.carried: dict[Card, Pile] = {}  # from the card up to its successor, if it carries that
        for column in table.columns:
            self.survey(column)
        self.blocked = set(self.out_of_place)

    def survey(self, column: Column) -> None:
        cards, face_down = column
        self.face_down.update(cards[:face_down])
        under: Pile = ()
        for row, card in enumerate(cards):
            if under != place_of(card):
                self.out_of_place.add(card)
            elif 0 < row <= face_down:
                self.on_hidden_successor.append(card)
            last_cover = row + 1 if row >= face_down else face_down
            self.covers[card] = cards[row + 1 : last_cover + 1]
            if card + 1 in cards[row:]:
                self.carried[card] = cards[row + 1 : cards.index(card + 1) + 1]
            under = (card,)

    def cards(self) -> set[Card]:
        """Suppose that all are blocked, and let go of any that are not, until the rest are."""
        if self.on_hidden_successor:  # it has no move, so the card under it never turns up
            return {self.on_hidden_successor[0]}
        while free := {card for card in self.blocked if not self.is_blocked(card)}:
            self.blocked -= free
        return self.blocked

    def is_blocked(self, card: Card) -> bool:
        if card in self.face_down and self.is_covered(card):
            return True
        if rank(card) == KING:
            return self.suit_stays(card) and all(map(self.stays_filled, self.columns))
        if card in self.carried and (self.out_of_place & set(self.carried[card])) <= self.blocked:
            return True
        return self.is_covered(card + 1)

    def is_covered(self, card: Card) -> bool:
        return not self.blocked.isdisjoint(self.covers.get(card, ()))

    def suit_stays(self, king: Card) -> bool:
        """A suit leaves once all its cards lie in place on the king, with nothing on the ace."""
        ace_to_queen = suit_of(king)[:KING]
        is_unfinished = not self.blocked.isdisjoint(ace_to_queen)
        return self.keep_suits or is_unfinished or self.is_covered(ace_to_queen[ACE])

    def stays_filled(self, column: Column) -> bool:
        if not column.cards:
            return False
        bottom = column.cards[0]
        if bottom in self.blocked or (bottom in self.face_down and self.is_covered(bottom)):
            return True
        return rank(bottom) == KING and self.suit_stays(bottom)


def settled(columns: list[Column], reserve: Pile, keep_suits: bool) -> ScorpionTable:
    """The table once finished suits have left, and uncovered cards have turned up."""
    after = [settled_column(column, keep_suits) for column in columns]
    numbered = len(reserve)  # lemma 6: the order of the other columns is forgotten
    return ScorpionTable((*after[:numbered], *sorted(after[numbered:])), reserve)


def settled_column(column: Column, keep_suits: bool) -> Column:
    cards, face_down = column
    if not keep_suits and cards[face_down:][-SUIT_CARDS:] in FINISHED_SUITS:
        return settled_column(Column(cards[:-SUIT_CARDS], face_down), keep_suits)
    if face_down and face_down >= len(cards):
        return Column(cards, len(cards) - 1)
    return column


def card_moves(columns: tuple[Column, ...]) -> Iterator[tuple[int, int, int]]:
    """Each legal move of a card, as its column, its row, and the column that it goes to."""
    ending_in: dict[Pile, list[int]] = {}
    for target, (cards, _) in enumerate(columns):
        ending_in.setdefault(cards[-1:], []).append(target)
    for source, (cards, face_down) in enumerate(columns):
        for row in range(face_down, len(cards)):
            for target in ending_in.get(place_of(cards[row]), ()):
                if target != source:
                    yield source, row, target


def next_tables(
    table: ScorpionTable, only_when_stuck: bool, keep_suits: bool
) -> Iterator[ScorpionTable]:
    columns, reserve = table
    is_stuck = True
    for source, row, target in card_moves(columns):
        giver, taker = columns[source], columns[target]
        if row or taker.cards:  # a whole column that shifts to a space does not count
            is_stuck = False
        moved = list(columns)
        moved[source] = Column(giver.cards[:row], giver.face_down)
        moved[target] = Column(taker.cards + giver.cards[row:], taker.face_down)
        yield settled(moved, reserve, keep_suits)
    if reserve and (is_stuck or not only_when_stuck):
        dealt = list(columns)
        for index, card in enumerate(reserve):
            dealt[index] = Column((*columns[index].cards, card), columns[index].face_down)
        yield settled(dealt, (), keep_suits)


def search_scorpion(
    start: ScorpionTable, only_when_stuck: bool, keep_suits: bool, tick: Tick
) -> None:
    """Play every legal move, from every position that has no blocked cards."""
    seen = {start}
    waiting = [start]
    while waiting:
        tick()
        table = waiting.pop()
        if table.is_won():
            raise Winnable("the game can be won")
        if Blockade(table, keep_suits).cards():
            continue
        new = set(next_tables(table, only_when_stuck, keep_suits)) - seen
        waiting += new
        seen |= new
        require(len(seen) <= MAX_STATES, f"it takes over {MAX_STATES:,} positions")


# Reading a proof.

Test = Callable[[Deal, int, int, Sequence[Sequence[int]]], list[int]]


class Head(NamedTuple):
    """What the first lines say is lost."""

    rules: str
    columns: list[Column]
    talon: Pile
    """The waste and then the stock, or else the reserve."""
    waste: int

    def cards(self) -> list[Card]:
        return [*self.talon, *(card for column in self.columns for card in column.cards)]


def check(lines: list[str], tick: Tick = lambda: None, test: Test = check_dead_ends) -> list[int]:
    """Raise Rejected, or return which of the lines after the head the proof needs."""
    require(lines[:1] == [HEADING], f"it does not start with {HEADING!r}")
    require(len(lines) <= HEAD_LINES + MAX_STATES, f"it has over {MAX_STATES:,} dead ends")
    try:
        head = read_head(lines)
        body = lines[HEAD_LINES:]
        if head.rules.startswith("scorpion"):
            return check_scorpion(head, body, tick)
        return check_klondike(head, body, test)
    except (ValueError, LookupError) as error:
        raise Rejected(f"it is malformed: {str(error)[:80]}") from None


def read_head(lines: list[str]) -> Head:
    piles = [line.split() for line in lines[2:HEAD_LINES]]
    require([words[0] for words in piles] == [*"1234567", "talon"], "its piles are mislabelled")
    counts = [int(words[1]) for words in piles]
    cards = [tuple(CARDS[name] for name in words[2:]) for words in piles]
    head = Head(lines[1], list(map(Column, cards[:COLUMNS], counts)), cards[-1], counts[-1])
    require(len(head.cards()) == len(set(head.cards())), "a card is there twice")
    for column in head.columns:
        require(column.face_down in range(max(len(column.cards), 1)), "a column shows no card")
    return head


def check_klondike(head: Head, body: list[str], test: Test) -> list[int]:
    rules = re.fullmatch("klondike draw ([1-9][0-9]?) redeals ([0-9]+|unlimited)", head.rules)
    if not rules or not 0 <= head.waste <= len(head.talon):
        raise Rejected("its rules or its waste cannot be read")
    for cards, face_down in head.columns:
        for under, card in pairwise(cards[face_down:]):
            require(under in parents_of(card), "a run is broken")
    gone_up = DECK & ~set_of(head.cards())
    require(gone_up == unbroken_from_aces(gone_up), "a foundation has a gap")
    draw, redeals = rules.groups()
    dealt = [cards[: face_down + 1] for cards, face_down in head.columns]
    deal = Deal(dealt, head.talon, set_of(head.talon), int(draw))
    left = UNLIMITED if redeals == "unlimited" else min(int(redeals), UNLIMITED)
    return test(deal, head.waste, left, list(map(numbers_of, body)))


def numbers_of(text: str) -> list[int]:
    numbers = [int(word, 16) for word in text.split()]
    if min(numbers) < 0:
        raise Rejected("a dead end has a negative number")
    if len(numbers) not in (2, 4) or not numbers[0] or max(numbers) > DECK:
        raise Rejected(f"{text[:40]!r} is no dead end")
    return [*numbers, -1, -1][:4]


def check_scorpion(head: Head, body: list[str], tick: Tick) -> list[int]:
    rules = re.fullmatch("scorpion reserve (anytime|stuck) suits (leave|stay)", head.rules)
    if not rules:
        raise Rejected("its rules cannot be read")
    require(len(head.talon) in (0, 3) and not body, "it has more than a position")
    only_when_stuck = rules[1] == "stuck"
    keep_suits = rules[2] == "stay"
    start = settled(head.columns, head.talon, keep_suits)
    search_scorpion(start, only_when_stuck, keep_suits, tick)
    return []


def read(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_BYTES + 1)
    require(len(text) <= MAX_BYTES, f"it has over {MAX_BYTES:,} bytes")
    require(text.count("\n") <= 3 * MAX_STATES, f"it has over {3 * MAX_STATES:,} lines")
    return [" ".join(words) for words in map(str.split, text.split("\n")) if words]


if __name__ == "__main__":
    try:
        require(len(sys.argv) == 2, "name one file")
        proof = read(Path(sys.argv[1]))
        check(proof)
    except (Rejected, OSError) as fault:
        sys.exit(f"Not proved: {fault}")
    print("\n".join(["Proved lost:", *proof[1:HEAD_LINES]]))
