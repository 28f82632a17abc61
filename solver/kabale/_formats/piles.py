"""From the columns and the labelled lines of a text board to its position."""

import re
from dataclasses import replace

from kabale._errors import InputError
from kabale._formats.spelling import FLAGS, RANK, SUIT, Written, is_empty_pile, read_cards, words_of
from kabale._formats.text import Line, quoted
from kabale._rules.cards import DECK, SUITS, UNSEEN, Card
from kabale._rules.game import Game, OtherPiles, Position
from kabale._rules.moves import COLUMNS
from kabale._rules.openings import has_opening_shape
from kabale._rules.reachable import check_reachable

Columns = list[list[Written]]

_NO_LINE = Line(0, "")
_UNIT = "(?: cards?| left| remaining| face.down)"
_COUNT = re.compile(
    rf"""(?:^[\s,;|"\[]*+(?=[0-9]++[\s,;|"\]]*+$)|\((?=[0-9]++\))|\(?\b(?=[0-9]++{_UNIT}))"""
    rf"([0-9]{{1,2}}){_UNIT}*+[)\]]?:?",
    FLAGS,
)
"""`24`, `(24)` or `24 cards`."""
_TOP = re.compile(r"^\(?top(?: card| of (?:the )?waste)?\)? *+:", FLAGS)
_SUIT_AND_RANK = re.compile(rf"(?<!\w)({SUIT})(?:-|\s*+[:=]\s*+)({RANK})(?![\w♣♦♥♠]| of )", FLAGS)
"""`Hearts: 5`, or `H-5` as Klondike-Solver has it."""
_NO_CARD = re.compile(rf"(?:f[1-4]|{SUIT})?[-:=_.0]*+(?:empty|none)?", FLAGS)


def position_of(game: Game, columns: Columns, labelled: dict[str, Line]) -> Position:
    """The position, which the rules can reach, or else an InputError."""
    if len(columns) != COLUMNS:
        raise InputError(f"there are {len(columns)} tableau piles where 7 are needed")
    tableau = tuple(tuple(written.card for written in column) for column in columns)
    others = _other_piles(labelled, sum(map(len, tableau)))
    position = game._position(tableau, (0,) * COLUMNS, others)
    face_down = _face_down(position, columns, labelled.get("face_down"))
    position = replace(position, face_down=face_down)
    check_reachable(position)
    if needs_passes_used(position) and not labelled.keys() & {"passes_used", "current_pass"}:
        raise InputError(
            "with limited passes, a game under way must say how often the waste has been turned "
            """over: start with a line such as 'Passes used: 0' (in JSON, add "passes_used": 0)"""
        )
    return position


def needs_passes_used(position: Position) -> bool:
    """Whether the cards alone do not tell how many passes are left."""
    return (position.game._traits.passes or 0) > 1 and not has_opening_shape(position)


def _other_piles(labelled: dict[str, Line], in_columns: int) -> OtherPiles:
    talon = labelled.get("talon", _NO_LINE)
    waste = labelled.get("waste", _NO_LINE)
    if arrows := re.fullmatch("([^=]*+)==>([^=]*)<==", talon.text):
        # Klondike-Solver puts the waste, top card first, before a stock that is between arrows.
        waste = talon.saying(" ".join([*_pile(talon.saying(arrows[1]))[::-1], waste.text]))
        talon = talon.saying(arrows[2])
    stock = _pile(talon)
    drawn = _pile(waste.saying(_TOP.sub("", waste.text)), shows_its_top=True)
    heights = _heights(labelled.get("foundations", _NO_LINE))
    left_for_waste = len(DECK) - in_columns - len(stock) - sum(heights)
    if drawn == (UNSEEN,) and left_for_waste == 0:
        drawn = ()  # that mark is the waste's empty place
    is_stock_counted = _COUNT.search(talon.text) and set(stock) <= {UNSEEN}
    if drawn and (_TOP.match(waste.text) or is_stock_counted):
        # As on a screen, the cards that are nowhere else lie under the top of the waste.
        drawn = (UNSEEN,) * (left_for_waste - len(drawn)) + drawn
    return OtherPiles(stock, drawn, heights, _passes_used(labelled))


def _passes_used(labelled: dict[str, Line]) -> int:
    if "current_pass" in labelled:
        return _numbers(labelled["current_pass"], least=1)[0] - 1
    if "passes_used" in labelled:
        return _numbers(labelled["passes_used"])[0]
    return 0


def _pile(line: Line, shows_its_top: bool = False) -> tuple[Card, ...]:
    """A count stands for the cards that are not named."""
    cards = [each.card for each in read_cards(line.saying(_COUNT.sub(" ", line.text, count=1)))]
    count = _COUNT.search(line.text)
    size = int(count[1]) if count else len(cards)
    if size < len(cards) or (size > len(cards) and not shows_its_top and set(cards) - {UNSEEN}):
        raise line.error(f"the pile has {len(cards)} cards, and is said to have {size}")
    return (UNSEEN,) * (size - len(cards)) + tuple(cards)


def _heights(line: Line) -> tuple[int, ...]:
    """From each foundation's top card, or all its cards."""
    words = words_of(re.sub(" ?[:=]", ":,", _SUIT_AND_RANK.sub(r",\2 of \1,", line.text)))
    tops = line.saying(",".join(word for word in words if not _NO_CARD.fullmatch(word)))
    cards = [written.card for written in read_cards(tops)]
    if UNSEEN in cards:
        raise line.error("the foundations have ?? for a card: say which card it is")
    ranks = [sorted(card.rank for card in cards if card.suit == suit) for suit in SUITS]
    if any(each[1:] and each != list(range(1, len(each) + 1)) for each in ranks):
        raise line.error("a foundation is given by its top card, or by every card from the ace")
    return tuple(max(each, default=0) for each in ranks)


def _numbers(line: Line, count: int = 1, least: int = 0) -> tuple[int, ...]:
    words = words_of(line.text)
    numbers = tuple(int(word) for word in words if re.fullmatch("[0-9]{1,6}", word))
    if not len(numbers) == len(words) == count or min(numbers) < least:
        wanted = f"a whole number from {least}" if count == 1 else f"{count} numbers, or none"
        raise line.error(f"expected {wanted}, not {quoted(line.text)}")
    return numbers


def _face_down(face_up: Position, columns: Columns, line: Line | None) -> tuple[int, ...]:
    """From the first that tells: brackets, the line `Face down:`, a fresh layout, lower case."""
    stated = line and (face_up.face_down if is_empty_pile(line) else _numbers(line, COLUMNS))
    known = [written for column in columns for written in column if written.card is not UNSEEN]
    if len({written.bracketed for written in known}) > 1:  # around every card, they are only boxes
        counts = _counted([[w.bracketed or w.card is UNSEEN for w in pile] for pile in columns])
        if line and stated != counts:
            raise line.error("'Face down:' disagrees with the brackets; leave it out")
        return counts
    if stated:
        return stated
    traits = face_up.game._traits
    is_mixed = len({written.lower_case for written in known}) > 1
    marks = [[(is_mixed and w.lower_case) or w.card is UNSEEN for w in pile] for pile in columns]
    # Where face-up cards need not form runs, nothing but marks can show what is face down.
    needs_marks = traits.lift == "group"
    is_marked = any(map(any, marks))
    are_meant = needs_marks and is_marked and all(all(pile[: sum(pile)]) for pile in marks)
    if has_opening_shape(face_up) and not are_meant:
        return traits.face_down
    may_hide = any(
        hidden and pile[1:] for pile, hidden in zip(columns, traits.face_down, strict=True)
    )
    if needs_marks and may_hide and not is_marked:
        check_reachable(face_up)
        raise InputError(
            "nothing marks the face-down cards of this game under way: write each as <9C>, or add "
            """the line 'Face down: none' (in JSON: 9c among 9H, or "face_down": "none")"""
        )
    return _counted(marks)


def _counted(marks: list[list[bool]]) -> tuple[int, ...]:
    for number, column in enumerate(marks, start=1):
        if not all(column[: sum(column)]):
            raise InputError(
                f"column {number} has a face-down card (in brackets, in lower case or ??) on a "
                "face-up one; list each column from the card that was dealt first"
            )
    return tuple(map(sum, marks))
