"""The piles that a reader has found, and the position that they make."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from kabale._errors import InputError
from kabale._formats.spelling import Written, is_marked
from kabale._formats.text import quoted
from kabale._rules.cards import SUITS, UNSEEN, Card
from kabale._rules.game import Game, OtherPiles, Position
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import has_opening_shape
from kabale._rules.reachable import check_deck, check_reachable


@dataclass
class Piles:
    """A table as it was written down, with nothing checked yet."""

    columns: list[list[Written]] = field(default_factory=list)
    talon: list[Card] = field(default_factory=list)
    """The stock in draw order, or the reserve."""
    waste: list[Card] = field(default_factory=list)
    foundations: list[Card] = field(default_factory=list)
    """For each suit, its top card or all of its cards."""
    redeals: int = 0
    face_down: tuple[int, ...] | None = None
    """The count for each column, if the text states it outright."""

    def position(self, game: Game) -> Position:
        """The position, which the rules can reach, or else an InputError."""
        if len(self.columns) != COLUMNS:
            raise InputError(f"there are {len(self.columns)} tableau piles where 7 are needed")
        position = self._face_up(game)
        position = replace(position, face_down=self._count_face_down(position))
        check_reachable(position)
        return position

    def _face_up(self, game: Game) -> Position:
        tableau = tuple(tuple(written.card for written in column) for column in self.columns)
        heights = tuple(self._height(suit) for suit in SUITS)
        others = OtherPiles(tuple(self.talon), tuple(self.waste), heights, self.redeals)
        return game._position(tableau, (0,) * COLUMNS, others)

    def _height(self, suit: str) -> int:
        if UNSEEN in self.foundations:
            raise InputError("the foundations have ?? for a card: say which card it is")
        cards = [card for card in self.foundations if card.suit == suit]
        ranks = sorted(card.rank for card in cards)
        if len(ranks) > 1 and ranks != list(range(1, len(ranks) + 1)):
            raise InputError(
                f"a foundation cannot hold {' '.join(cards[:14])}: "
                "give its top card, or every card from the ace"
            )
        return max(ranks, default=0)

    def _count_face_down(self, face_up: Position) -> tuple[int, ...]:
        """From the first that tells: brackets, stated counts, a fresh layout, lower case."""
        cards = [written for column in self.columns for written in column]
        if any(written.bracketed for written in cards):
            counts = counted([list(map(is_marked, column)) for column in self.columns])
            if self.face_down not in (None, counts):
                raise InputError("the line 'Face down:' disagrees with the brackets; leave it out")
            return counts
        if self.face_down:
            return self.face_down
        mixed = len({w.lower_case for w in cards if w.card is not UNSEEN}) > 1
        marks = [[(mixed and w.lower_case) or w.card is UNSEEN for w in c] for c in self.columns]
        if has_opening_shape(face_up) and not _is_hidden_rectangle(face_up.game, marks):
            return face_up.game._traits.face_down
        return counted(marks)


def cards_of(pile: list[Written]) -> list[Card]:
    return [written.card for written in pile]


def check_list(cards: list[Card]) -> None:
    """Raise InputError unless these cards, in a row, are a whole deck."""
    check_deck((f"card {number}", card) for number, card in enumerate(cards, start=1))


def ask_for_a_label(game: Game) -> str:
    """What to do about a stock or reserve that nothing tells from the columns."""
    if game._traits.talon == "reserve":
        return "start the reserve's line with 'Reserve:', or add the line 'Reserve: dealt'"
    return (
        "start the stock's line with 'Talon:', which lists the next card first, so reverse the "
        "line if its last card is drawn first; 'Waste:' and 'Foundations:' label those piles"
    )


def check_draw(game: Game, count: str) -> None:
    """Another program's file does not set the rules, and must not seem to."""
    if count != str(game._traits.draw):
        advice = f"use --draw {count}" if count in ("1", "3") else "expected 1 or 3"
        raise InputError(f"this game draws {quoted(count)}, not {game._traits.draw}: {advice}")


def counted(marks: Sequence[Sequence[bool]]) -> tuple[int, ...]:
    """How many cards each column has face down, given for every card whether it is."""
    for number, column in enumerate(marks, start=1):
        if not all(column[: sum(column)]):
            raise InputError(
                f"column {number} has a face-down card (in brackets, in lower case or ??) on a "
                "face-up one; list each column from the card that was dealt first"
            )
    return tuple(map(sum, marks))


def _is_hidden_rectangle(game: Game, marks: Sequence[Sequence[bool]]) -> bool:
    """Whether the marks fill a rectangle, as --hidden does: then they are surely meant."""
    marked = [column for column in marks if any(column)]
    return (
        "hidden" in game._options()
        and len(marked) > 1
        and all(column == marked[0] for column in marks[: len(marked)])
        and marked[0][0]
        and not marked[0][-1]
    )
