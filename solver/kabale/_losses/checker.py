"""Check a proof that a game of Klondike or Scorpion is lost:  python checker.py PROOF

This file stands alone. docs/proofs.md describes the format, and argues each numbered lemma.
A card is 16 * suit + rank, with the suits C D S H and ranks from 0, and a mask has a bit a card.
So a card's twin, of the same rank and colour, is 32 bits away.
"""

import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path

HEADING, HEAD_LINES = "kabale proof 1", 10
MOST_BYTES, MOST_STATES = 50_000_000, 1_000_000
CARDS = {r + s: 16 * i + n for i, s in enumerate("CDSH") for n, r in enumerate("A23456789TJQK")}
KING, ACES, UNLIMITED = 12, 0x0001_0001_0001_0001, 99
ALL, KINGS = ACES * 0x1FFF, ACES << KING
SUITS = {tuple(range(ace + KING, ace - 1, -1)) for ace in (0, 16, 32, 48)}

Cards = tuple[int, ...]
Column = tuple[Cards, int]  # from the bottom, and how many are face down
Reach = tuple[tuple[int, int], ...] | None  # each playable stock card, and the redeals left after
DeadEnd = tuple[int, int, Reach, int]  # dealt, loose, reach, and its line
Tick = Callable[[], object]  # called at every step, so that a caller can interrupt


class Rejected(Exception):
    """The text does not prove a loss."""


class Winnable(Rejected):
    """The checker has found a win."""


def require(condition: object, complaint: str) -> None:
    if not condition:
        raise Rejected(complaint)


def mask(cards: Cards) -> int:
    return sum(1 << card for card in cards)


def parents(card: int) -> int:
    """The two cards of the other colour and the next rank. A king has none."""
    return (1 << 32 | 1) << (card % 32 ^ 16) + 1 & ALL


def homeless(needy: int, hosts: int) -> int:
    """The needy cards, kings aside, that have fewer parents among the hosts than they need."""
    one, both = (((m << 16 | m >> 48) & ALL) >> 1 for m in with_twins(hosts))
    return needy & ~KINGS & (~one | with_twins(needy)[1] & ~both)


def with_twins(cards: int) -> tuple[int, int]:
    """The pairs of twins of which at least one is here, and those of which both are."""
    twins = (cards << 32 | cards >> 32) & ALL
    return cards | twins, cards & twins


class Klondike:
    def __init__(self, columns: list[Column], row: Cards, draw: int) -> None:
        self.columns = [cards[: hidden + 1] for cards, hidden in columns]
        self.row, self.stock, self.draw = row, mask(row), draw
        self.dead_ends: dict[tuple[int, Reach], list[DeadEnd]] = {}
        self.tops, self.reach = cache(self._tops), cache(self._reach)

    def check(self, waste: int, redeals: int, lines: list[str], tick: Tick) -> set[int]:
        """Lemma 1. Returns the lines that the proof needs."""
        for line, text in enumerate(lines):
            dealt, loose, *talon = (int(word, 16) for word in text.split())
            require(dealt > 0 <= loose and len(talon) in (0, 2), f"{text[:40]!r} is no dead end")
            reach = self.reach(dealt & self.stock, *talon) if talon else None
            self.dead_ends.setdefault((dealt, reach), []).append((dealt, loose, reach, line))
        dealt = sum(map(mask, self.columns)) | self.stock
        start = self.cover(dealt, ALL & ~dealt, self.reach(self.stock, waste, redeals))
        require(start, "no line covers the position itself")
        used, waiting = set(), [start] if start else []
        while waiting:
            dealt, loose, reach, line = waiting.pop()
            if line not in used:
                tick()
                used.add(line)
                waiting += self.follow(dealt, loose, reach)
        return used

    def _tops(self, dealt: int) -> list[int]:
        """The last dealt card of each column that has one."""
        piles = ([card for card in cards if dealt >> card & 1] for cards in self.columns)
        return [pile[-1] for pile in piles if pile]

    def _reach(self, left: int, waste: int, redeals: int) -> Reach:
        """Lemma 3: the cards that draws, or a redeal too, can bring to the top of the waste."""
        row = [card for card in self.row if left >> card & 1]
        require(waste >= 0 and redeals >= 0, "a dead end has a negative number")
        now, later = ({*range(at, len(row), self.draw), len(row)} for at in (waste, 0))
        if redeals >= len(row):
            now, redeals = now | later, UNLIMITED
        sizes = sorted((now | later if redeals else now) - {0})
        return tuple((row[size - 1], redeals - (size not in now)) for size in sizes)

    def cover(self, dealt: int, loose: int, reach: Reach) -> DeadEnd | None:
        """A dead end that this position is a case of. Lemma 4: it may keep only the front pile."""
        pile = dealt & self.stock
        if reach:
            pile &= mask(self.row[: self.row.index(reach[0][0]) + 1])
        freed = dealt & ~self.stock | (pile if pile.bit_count() > 1 else 0)
        for key in (freed, None), (dealt, reach):
            for dead_end in self.dead_ends.get(key, ()):
                if not dead_end[1] & ~loose:
                    return dead_end
        return None

    def follow(self, dealt: int, loose: int, reach: Reach) -> list[DeadEnd]:
        """The dead ends, each with fewer dealt cards, on which this one rests."""
        row = [card for card in self.row if dealt >> card & 1]
        firsts = self.tops(dealt & ~self.stock) + (row[-1:] if reach is None else [])
        for card in firsts:
            if wider := self.cover(dealt ^ 1 << card, loose, reach):
                return [wider]
        moves = [(card, reach) for card in firsts]
        for card, redeals in reach or ():
            left = dealt & self.stock ^ 1 << card
            moves.append((card, self.reach(left, row.index(card), redeals)))
        return [found for card, after in moves for found in self.move(dealt, loose, card, after)]

    def move(self, dealt: int, loose: int, card: int, reach: Reach) -> Iterator[DeadEnd]:
        """Lemma 2: cover each way in which the card can go to the tableau, or up."""
        tops, moving = self.tops(dealt & ~self.stock), 1 << card
        stuck = loose & ~(ALL & ~dealt & ~((ALL & ~dealt) + ACES))  # a lower card is still dealt
        wild, lower = ALL & ~(dealt | loose | self.stock), moving - (1 << card - card % 16)

        def ways(down: int, newcomer: int, hosts: int, spare: int) -> Iterator[DeadEnd]:
            needy = down | newcomer
            if (needy & KINGS).bit_count() > 7 - len(tops) or homeless(needy, down | hosts | spare):
                return
            if found := self.cover(dealt ^ moving, loose | moving | down, reach):
                yield found
                return
            short = homeless(needy, down | hosts)
            require(short, f"no line covers a move of the {list(CARDS)[card - card // 16 * 3]}")
            for parent in range(64):
                if (parents(short.bit_length() - 1) & spare & ~down) >> parent & 1:
                    above = loose & (1 << (parent | 15)) - (1 << parent)
                    yield from ways(down | 1 << parent | above, newcomer, hosts, spare)

        hosts, spare = wild | mask(tuple(tops)), ALL & ~(dealt | wild)
        yield from ways(stuck, moving, hosts, spare)
        if not lower & dealt:
            yield from ways(stuck, 0, hosts & ~(moving | lower), spare & ~lower)


def blocked_cards(columns: tuple[Column, ...], reserve: Cards, keep_suits: bool) -> set[int]:
    """Lemma 5: the most cards of which none can be the first to reach its place."""
    hidden = {card for cards, down in columns for card in cards[:down]}
    unplaced, holders, carried = set(reserve), {}, {}
    for cards, down in columns:
        for row, card in enumerate(cards):
            if cards[max(row - 1, 0) : row] != (() if card % 16 == KING else (card + 1,)):
                unplaced.add(card)
            elif 0 < row <= down:
                return {card}  # it has no move, so the card under it never turns up
            holders[card] = cards[row + 1 : max(row + 1, down) + 1]
            if card + 1 in cards[row:]:
                carried[card] = cards[row + 1 : cards.index(card + 1) + 1]
    blocked = set(unplaced)

    def is_covered(card: int) -> bool:
        return not blocked.isdisjoint(holders.get(card, ()))

    def stays(king: int) -> bool:
        suit = range(king - KING, king)
        return keep_suits or is_covered(suit[0]) or not blocked.isdisjoint(suit)

    def fills_column(card: int) -> bool:
        is_buried = card in hidden and is_covered(card)
        return card in blocked or is_buried or (card % 16 == KING and stays(card))

    def is_blocked(card: int) -> bool:
        if card in hidden and is_covered(card):
            return True
        if card % 16 == KING:
            return stays(card) and all(cards and fills_column(cards[0]) for cards, _ in columns)
        is_carried = card in carried and unplaced.intersection(carried[card]) <= blocked
        return is_carried or is_covered(card + 1)

    while free := {card for card in blocked if not is_blocked(card)}:
        blocked -= free
    return blocked


def check_scorpion(start: list[Column], reserve: Cards, rules: list[str], tick: Tick) -> None:
    """Play every legal move, from every position that has no blocked cards."""
    stuck, keep_suits = "stuck" in rules, "stay" in rules

    def settled(columns: list[Column], reserve: Cards) -> tuple[tuple[Column, ...], Cards]:
        for index, (cards, down) in enumerate(columns):
            while not keep_suits and cards[down:][-13:] in SUITS:
                cards = cards[:-13]
            columns[index] = cards, min(down, max(len(cards) - 1, 0))
        numbered = len(reserve)  # lemma 6
        return (*columns[:numbered], *sorted(columns[numbered:])), reserve

    seen = {settled(start, reserve)}
    waiting = list(seen)
    while waiting:
        tick()
        columns, reserve = waiting.pop()
        if not reserve and all(cards in SUITS and not down for cards, down in columns if cards):
            raise Winnable("the game can be won")
        if blocked_cards(columns, reserve, keep_suits):
            continue
        following, can_move = set(), False
        for source, (cards, down) in enumerate(columns):
            for row in range(down, len(cards)):
                wanted = () if cards[row] % 16 == KING else (cards[row] + 1,)
                for target, (onto, hidden) in enumerate(columns):
                    if onto[-1:] == wanted and target != source:
                        can_move |= bool(row or onto)  # not just a shift of a whole column
                        moved = list(columns)
                        moved[source] = cards[:row], down
                        moved[target] = onto + cards[row:], hidden
                        following.add(settled(moved, reserve))
        if reserve and not (stuck and can_move):
            dealt = [(cards + reserve[n : n + 1], down) for n, (cards, down) in enumerate(columns)]
            following.add(settled(dealt, ()))
        waiting += following - seen
        seen |= following
        require(len(seen) <= MOST_STATES, f"it takes over {MOST_STATES:,} positions")


def check(lines: list[str], tick: Tick = lambda: None) -> set[int]:
    """Raise Rejected, or return which of the lines after the head the proof needs."""
    require(lines[:1] == [HEADING], f"it does not start with {HEADING!r}")
    require(len(lines) <= HEAD_LINES + MOST_STATES, f"it has over {MOST_STATES:,} dead ends")
    try:
        rules, *piles = (line.split() for line in lines[1:HEAD_LINES])
        require([pile[0] for pile in piles] == [*"1234567", "talon"], "its piles are mislabelled")
        *columns, (row, waste) = ((tuple(CARDS[c] for c in p[2:]), int(p[1])) for p in piles)
        cards = [*row, *(card for pile, _ in columns for card in pile)]
        require(len(cards) == len(set(cards)), "a card is there twice")
        require(all(0 <= n < max(len(p), 1) for p, n in columns), "a column shows no card")
        if re.fullmatch("scorpion reserve (anytime|stuck) suits (leave|stay)", lines[1]):
            require(len(row) in (0, 3) and not lines[HEAD_LINES:], "it has more than a position")
            check_scorpion(columns, row, rules, tick)
            return set()
        is_klondike = re.fullmatch("klondike draw [1-9][0-9]? redeals ([0-9]+|unlimited)", lines[1])
        require(is_klondike and 0 <= waste <= len(row), "its rules or its waste cannot be read")
        runs = (pair for pile, hidden in columns for pair in pairwise(pile[hidden:]))
        require(all(parents(card) >> under & 1 for under, card in runs), "a run is broken")
        home = ALL & ~mask(tuple(cards))
        require(not home & home + ACES, "a foundation has a gap")
        redeals = UNLIMITED if rules[4] == "unlimited" else int(rules[4])
        return Klondike(columns, row, int(rules[2])).check(waste, redeals, lines[HEAD_LINES:], tick)
    except (ValueError, LookupError) as error:
        raise Rejected(f"it is malformed: {str(error)[:80]}") from None


def read(path: Path) -> list[str]:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        text = file.read(MOST_BYTES + 1)
    require(len(text) <= MOST_BYTES, f"it has over {MOST_BYTES:,} bytes")
    require(text.count("\n") <= 3 * MOST_STATES, f"it has over {3 * MOST_STATES:,} lines")
    return [" ".join(words) for words in map(str.split, text.split("\n")) if words]


if __name__ == "__main__":
    try:
        require(len(sys.argv) == 2, "name one file")
        check(proof := read(Path(sys.argv[1])))
    except (Rejected, OSError) as fault:
        sys.exit(f"Not proved: {fault}")
    print("\n".join(["Proved lost:", *proof[1:HEAD_LINES]]))
