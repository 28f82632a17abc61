"""Check a proof that a game of Klondike or Scorpion is lost:  python checker.py PROOF

This file stands alone. docs/proofs.md describes the format, and argues each numbered lemma.
Its parts are the cards, Klondike, Scorpion, and the reading of a proof, which starts at `check`.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

HEADING, HEAD_LINES = "kabale proof 1", 10
MAX_BYTES, MAX_STATES = 50_000_000, 1_000_000

Tick = Callable[[], object]
"""Called at every step, so that a caller can interrupt."""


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

SUIT_BITS, SUIT_CARDS, COLUMNS = 16, 13, 7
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


def set_of(cards: Iterable[Card]) -> CardSet:
    return sum(1 << card for card in cards)


def highest(cards: CardSet) -> Card:
    return cards.bit_length() - 1


DECK = set_of(NAMES)
ACES = set_of(card for card in NAMES if rank(card) == ACE)
KINGS = set_of(card for card in NAMES if rank(card) == KING)

# For each card: the set of it alone, and those of the lower and the higher cards of its suit.
JUST = {card: set_of([card]) for card in NAMES}
LOWER = {card: set_of(other for other in suit_of(card) if other < card) for card in NAMES}
HIGHER = {card: set_of(other for other in suit_of(card) if other > card) for card in NAMES}


def twins(cards: CardSet) -> CardSet:
    """Each card moves two suits on, and round from the last suit to the first."""
    return (cards << 2 * SUIT_BITS | cards >> 2 * SUIT_BITS) & DECK


def children(cards: CardSet) -> CardSet:
    """Each card moves one suit on and one rank down, which gives a card that may lie on it."""
    next_suit = cards << SUIT_BITS | cards >> 3 * SUIT_BITS
    return next_suit >> 1 & DECK


def unbroken_from_aces(cards: CardSet) -> CardSet:
    """Those of which every lower card of the suit is in the set too. Adding the aces clears them:

    cards          0110111     A 2 3 5 6
    cards + ACES   0111000
    the answer     0000111     A 2 3
    """
    return cards & ~(cards + ACES)


# Klondike. A card's parents are the two that it may lie on. Lemma 1 says what dealt and loose are.

CHILDREN = {card: children(JUST[card] | twins(JUST[card])) for card in NAMES}
PARENTS = {card: [other for other in NAMES if CHILDREN[other] & JUST[card]] for card in NAMES}
UNLIMITED = 99
"""Redeals: more than any stock can use."""

Playable = tuple[tuple[Card, int], ...]
"""Each stock card that can be played next, with the redeals that are then left."""


class DeadEnd(NamedTuple):
    """The claim that a game is lost while these cards are dealt, and those are loose."""

    dealt: CardSet
    loose: CardSet
    playable: Playable | None
    """None if the dealt stock cards are only a front pile, as in lemma 4."""
    line: int


class Departure(NamedTuple):
    """A way for a dealt card to move: to the tableau, or up. Lemma 2 has the kinds of parent."""

    card: Card
    landing: CardSet
    """The card itself if it goes to the tableau, where it needs a place."""
    granted: CardSet
    """The parents that need no parent themselves."""
    optional: CardSet
    """The parents that may be on the tableau, but then need one."""
    spaces: int
    """The columns that have no dealt card."""


def without_parent(cards: CardSet, parents: CardSet) -> CardSet:
    """The cards, kings aside, that these parents cannot hold. Twins need one parent each."""
    have_one = children(parents | twins(parents))
    have_two = children(parents & twins(parents))
    need_two = cards & twins(cards)
    return cards & ~KINGS & (~have_one | need_two & ~have_two)


class KlondikeProof:
    """A position, and the dead ends that are to show that it is lost."""

    def __init__(self, columns: list[Column], talon: Pile, draw: int) -> None:
        self.columns = [cards[: face_down + 1] for cards, face_down in columns]  # the dealt cards
        self.talon, self.stock, self.draw = talon, set_of(talon), draw
        self.dead_ends: dict[tuple[CardSet, Playable | None], list[DeadEnd]] = {}
        self.last_dealt, self.playable = cache(self._last_dealt), cache(self._playable)

    def add(self, line: int, text: str) -> None:
        dealt, loose, *numbers = (int(word, 16) for word in text.split())
        is_dead_end = dealt > 0 and loose >= 0 and len(numbers) in (0, 2)
        require(is_dead_end, f"{text[:40]!r} is no dead end")
        playable = self.playable(dealt & self.stock, *numbers) if numbers else None
        dead_end = DeadEnd(dealt, loose, playable, line)
        self.dead_ends.setdefault((dealt, playable), []).append(dead_end)

    def check(self, waste: int, redeals: int, tick: Tick) -> set[int]:
        """Lemma 1: the lines of the position's dead end and of all that it rests on, checked."""
        dealt = set_of(card for cards in self.columns for card in cards) | self.stock
        first = self.covering(dealt, DECK & ~dealt, self.playable(self.stock, waste, redeals))
        if first is None:
            raise Rejected("no line covers the position itself")
        checked, waiting = set(), [first]
        while waiting:
            dead_end = waiting.pop()
            if dead_end.line not in checked:
                tick()
                checked.add(dead_end.line)
                waiting += self.grounds(dead_end)
        return checked

    def grounds(self, dead_end: DeadEnd) -> list[DeadEnd]:
        """The dead ends, each with fewer dealt cards, on which this one rests."""
        dealt, loose, playable, _ = dead_end
        talon = self.in_talon(dealt)
        uncovered = self.last_dealt(dealt & ~self.stock)
        if playable is None:
            uncovered = uncovered + talon[-1:]

        # Either it is a case of a dead end that does without one of these cards,
        for card in uncovered:
            if wider := self.covering(dealt & ~JUST[card], loose, playable):
                return [wider]

        # or each card that can be the first to move must lead to one.
        first_moves = [(card, playable) for card in uncovered]
        for card, redeals in playable or ():
            left, waste = dealt & self.stock & ~JUST[card], talon.index(card)
            first_moves.append((card, self.playable(left, waste, redeals)))
        return [
            found
            for card, playable_after in first_moves
            for departure in self.departures(dead_end, card)
            for found in self.outcomes(dead_end, departure, playable_after)
        ]

    def departures(self, dead_end: DeadEnd, card: Card) -> Iterator[Departure]:
        """Lemma 2: the card goes to the tableau or, if no lower one is dealt, to its foundation."""
        dealt, loose, _, _ = dead_end
        column_ends = self.last_dealt(dealt & ~self.stock)
        anywhere = DECK & ~(dealt | loose | self.stock)
        granted, optional = set_of(column_ends) | anywhere, DECK & ~(dealt | anywhere)
        spaces = COLUMNS - len(column_ends)
        yield Departure(card, JUST[card], granted, optional, spaces)
        if not LOWER[card] & dealt:
            gone_up = LOWER[card] | JUST[card]
            yield Departure(card, 0, granted & ~gone_up, optional & ~gone_up, spaces)

    def outcomes(
        self, dead_end: DeadEnd, departure: Departure, playable: Playable | None
    ) -> Iterator[DeadEnd]:
        """Lemma 2: a dead end for each choice of cards on the tableau that allows the move."""
        dealt, loose, _, _ = dead_end
        card, landing, granted, optional, spaces = departure
        may_be_up = unbroken_from_aces(DECK & ~dealt)
        choices = [loose & ~may_be_up]
        while choices:
            on_tableau = choices.pop()
            to_place = on_tableau | landing

            # The choice is impossible if even all the optional parents leave a card no place.
            kings = (to_place & KINGS).bit_count()
            if kings > spaces or without_parent(to_place, on_tableau | granted | optional):
                continue

            # It is settled if it leads to a dead end.
            loose_after = loose | on_tableau | JUST[card]
            if found := self.covering(dealt & ~JUST[card], loose_after, playable):
                yield found
                continue

            # Otherwise some card must still lack a parent, and each that it may have is tried.
            orphans = without_parent(to_place, on_tableau | granted)
            require(orphans, f"no line covers a move of the {NAMES[card]}")
            for parent in PARENTS[highest(orphans)]:
                if JUST[parent] & optional & ~on_tableau:
                    choices.append(on_tableau | JUST[parent] | loose & HIGHER[parent])

    def covering(self, dealt: CardSet, loose: CardSet, playable: Playable | None) -> DeadEnd | None:
        """A dead end that this is a case of: by its front pile (lemma 4), or by its whole stock."""
        with_front_pile = dealt & ~self.stock | self.front_pile(dealt, playable)
        for key in (with_front_pile, None), (dealt, playable):
            for dead_end in self.dead_ends.get(key, ()):
                if not dead_end.loose & ~loose:
                    return dead_end
        return None

    def front_pile(self, dealt: CardSet, playable: Playable | None) -> CardSet:
        """Lemma 4: the talon up to its first playable card. One card alone is no pile."""
        pile = dealt & self.stock
        if playable:
            first, _ = playable[0]
            pile &= set_of(self.talon[: self.talon.index(first) + 1])
        return pile if pile.bit_count() > 1 else 0

    def in_talon(self, cards: CardSet) -> list[Card]:
        """Those that are in the waste or the stock, in the order of drawing."""
        return [card for card in self.talon if JUST[card] & cards]

    def _last_dealt(self, dealt: CardSet) -> list[Card]:
        """The last dealt card of each column that has one."""
        piles = ([card for card in cards if JUST[card] & dealt] for cards in self.columns)
        return [pile[-1] for pile in piles if pile]

    def _playable(self, left: CardSet, waste: int, redeals: int) -> Playable:
        """Lemma 3: the cards that draws, or a redeal too, can bring to the top of the waste."""
        require(waste >= 0 and redeals >= 0, "a dead end has a negative number")
        talon = self.in_talon(left)
        # The sizes that the waste can have.
        this_pass = {*range(waste, len(talon), self.draw), len(talon)}
        next_pass = {*range(0, len(talon), self.draw), len(talon)}
        if redeals >= len(talon):
            redeals_left = dict.fromkeys(this_pass | next_pass, UNLIMITED)
        else:
            redeals_left = dict.fromkeys(next_pass, redeals - 1) if redeals else {}
            redeals_left |= dict.fromkeys(this_pass, redeals)
        return tuple((talon[size - 1], redeals_left[size]) for size in sorted(redeals_left) if size)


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
        self.columns, self.keep_suits = table.columns, keep_suits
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
    seen, waiting = {start}, [start]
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


class Head(NamedTuple):
    """What the first lines say is lost."""

    rules: str
    columns: list[Column]
    talon: Pile
    """The waste and then the stock, or else the reserve."""
    waste: int

    def cards(self) -> list[Card]:
        return [*self.talon, *(card for column in self.columns for card in column.cards)]


def check(lines: list[str], tick: Tick = lambda: None) -> set[int]:
    """Raise Rejected, or return which of the lines after the head the proof needs."""
    require(lines[:1] == [HEADING], f"it does not start with {HEADING!r}")
    require(len(lines) <= HEAD_LINES + MAX_STATES, f"it has over {MAX_STATES:,} dead ends")
    try:
        head, body = read_head(lines), lines[HEAD_LINES:]
        check_game = check_scorpion if head.rules.startswith("scorpion") else check_klondike
        return check_game(head, body, tick)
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


def check_klondike(head: Head, body: list[str], tick: Tick) -> set[int]:
    rules = re.fullmatch("klondike draw ([1-9][0-9]?) redeals ([0-9]+|unlimited)", head.rules)
    if not rules or not 0 <= head.waste <= len(head.talon):
        raise Rejected("its rules or its waste cannot be read")
    for cards, face_down in head.columns:
        for under, card in pairwise(cards[face_down:]):
            require(under in PARENTS[card], "a run is broken")
    gone_up = DECK & ~set_of(head.cards())
    require(gone_up == unbroken_from_aces(gone_up), "a foundation has a gap")
    draw, redeals = rules.groups()
    proof = KlondikeProof(head.columns, head.talon, int(draw))
    for line, text in enumerate(body):
        proof.add(line, text)
    return proof.check(head.waste, UNLIMITED if redeals == "unlimited" else int(redeals), tick)


def check_scorpion(head: Head, body: list[str], tick: Tick) -> set[int]:
    rules = re.fullmatch("scorpion reserve (anytime|stuck) suits (leave|stay)", head.rules)
    if not rules:
        raise Rejected("its rules cannot be read")
    require(len(head.talon) in (0, 3) and not body, "it has more than a position")
    only_when_stuck, keep_suits = rules[1] == "stuck", rules[2] == "stay"
    start = settled(head.columns, head.talon, keep_suits)
    search_scorpion(start, only_when_stuck, keep_suits, tick)
    return set()


def read(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MAX_BYTES + 1)
    require(len(text) <= MAX_BYTES, f"it has over {MAX_BYTES:,} bytes")
    require(text.count("\n") <= 3 * MAX_STATES, f"it has over {3 * MAX_STATES:,} lines")
    return [" ".join(words) for words in map(str.split, text.split("\n")) if words]


if __name__ == "__main__":
    try:
        require(len(sys.argv) == 2, "name one file")
        check(proof := read(Path(sys.argv[1])))
    except (Rejected, OSError) as fault:
        sys.exit(f"Not proved: {fault}")
    print("\n".join(["Proved lost:", *proof[1:HEAD_LINES]]))
