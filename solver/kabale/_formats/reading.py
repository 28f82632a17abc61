"""Recognise a deal by its content, and hand it to the reader of its format.

A text is read only if it has one plausible reading. Any other is refused, with what settles it.
"""

import re
from itertools import chain

from kabale._errors import InputError
from kabale._formats import board, decks, other_formats
from kabale._formats.labels import REPORT, entries_of, is_remark, label_of, with_status_fields
from kabale._formats.numbered_cards import Scheme, as_cards, scheme_of, seems_numbered
from kabale._formats.spelling import CARD, FLAGS, number_of_cards
from kabale._formats.stated_rules import with_stated_rules
from kabale._formats.text import Line, Source, joined, lines_of, quoted, text_of
from kabale._rules.game import Game, Position
from kabale._rules.moves import COLUMNS

ORDERS = ("dealt", "minimal", "rows", "columns")

_MAX_CHARACTERS = 50_000
_MAX_CARDS = 1_000
_NEXT_DEAL = re.compile(r"(talon|stock|8) *+:|\D{0,9}[0-9]{156}", FLAGS)
_REPLAYED_MOVE = re.compile(r"(Move|Draw|Flip|Recycle) ")
_DECK_LABEL = re.compile(r"(?:deck|pack) *+:", FLAGS)
_HASHES = re.compile(rf"{CARD}[ \t]++#++[ \t]++#|#[ \t]++#++[ \t]++{CARD}", FLAGS)


def read_position(
    game: Game | type[Game],
    source: Source,
    *,
    order: str | None = None,
    numbered_cards: str | None = None,
) -> Position:
    """Read a deal or a game under way, in any format of docs/deals.md, from text or a `Path`.

    A text that states other rules than the game's is refused. Give the class, such as `Klondike`,
    to take the rules from the text. `order` settles a text that could mean two deals: "dealt",
    "columns" or "minimal" for a bare list of 52 cards, "rows" or "columns" for lines of cards.
    `numbered_cards` reads a list of the numbers 0 to 51 or 1 to 52: "suits:CDHS" if they go suit
    by suit, or "ranks:CDHS" if the four aces come first, with the suits in any order.
    """
    check_order(order)
    scheme = scheme_of(numbered_cards)
    text = text_of(source)
    if isinstance(game, type) and Game in game.__bases__:
        game = with_stated_rules(game(), text, given=())
    if not isinstance(game, Game):
        raise InputError(f"expected a game, such as Klondike(), not {quoted(repr(game))}")
    return read_deal(game, text, order, scheme=scheme)


def check_order(order: str | None) -> None:
    if order not in (None, *ORDERS):
        raise InputError(f"order must be {' or '.join(map(repr, ORDERS))}, not {order!r}")


def read_deal(
    game: Game, text: str, order: str | None, first_line: int = 1, scheme: Scheme | None = None
) -> Position:
    """From what `text_of` gives. Every rule of the game counts as chosen."""
    with_stated_rules(game, text, game._options())
    try:
        lines = with_status_fields(lines_of(text, first_line))
        return _read(game, _with_card_names(_without_titles(lines), scheme), order)
    except InputError:
        if _HASHES.search(text):
            raise InputError("# starts a comment, so write ?? for each face-down card") from None
        raise


def _read(game: Game, lines: list[Line], order: str | None) -> Position:
    if lines[0].text.startswith("{"):
        lines = list(map(lines[0].saying, other_formats.from_json(game, lines, order)))
    elif lines[0].text.startswith(("<?xml", "<kpat-game")):
        lines = list(map(lines[0].saying, other_formats.from_kpatience(lines)))
    else:
        lines = _without_report(lines)
        position = decks.from_deck_string(game, lines)
        if position:
            return position
        if decks.is_name(lines[0]) and len(entries_of(lines[:COLUMNS])) == 1:
            return decks.read_name(game, lines)
    if len(joined(lines)) > _MAX_CHARACTERS or sum(map(number_of_cards, lines)) > _MAX_CARDS:
        raise InputError("the input is far too long for one deal")
    entries = entries_of(other_formats.from_diagram(_without_wrapping(lines)))
    if len(entries) > 1:
        return board.read(game, entries, order)
    return decks.read_list(game, entries[0].following, order)


def _with_card_names(lines: list[Line], scheme: Scheme | None) -> list[Line]:
    """Any lines but those of a numbered deck are left as they are."""
    unlabelled = [lines[0].saying(_DECK_LABEL.sub("", lines[0].text, count=1)), *lines[1:]]
    if seems_numbered(" ".join(line.text for line in unlabelled)):
        return as_cards(unlabelled, scheme)
    return lines


def _without_titles(lines: list[Line]) -> list[Line]:
    """With nothing below it, what looks like a title may be the deal's name."""
    if not lines:
        raise InputError("the input is empty")
    starts = (
        n for n, line in enumerate(lines) if decks.is_surely_a_name(line) or not is_remark(line)
    )
    names = (n for n, line in enumerate(lines) if decks.is_name(line))
    start = next(chain(starts, names), None)
    if start is None:
        raise lines[0].error(f"{quoted(lines[0].text)} is not a deal number, a board or 52 cards")
    return lines[start:]


def _without_report(lines: list[Line]) -> list[Line]:
    """The deal ends where a solver's report starts. That may show the table after each move."""
    end = next((at for at, line in enumerate(lines) if at and REPORT.match(line.text)), len(lines))
    follows_a_move = False
    for line in lines[end:]:
        if _NEXT_DEAL.match(line.text):
            if not follows_a_move:
                raise line.error("this is a second deal; give one, or use --deals-from")
            follows_a_move = False
        if _REPLAYED_MOVE.match(line.text):
            follows_a_move = True
    return lines[:end]


def _without_wrapping(lines: list[Line]) -> list[Line]:
    """A list of cards may have `Deck:` before it, and one pair of square brackets around it."""
    if label := _DECK_LABEL.match(lines[0].text):
        first = lines[0].saying(lines[0].text[label.end() :])
        bare = [first, *lines[1:]] if first.text else lines[1:]
        is_ragged = len(bare) > COLUMNS and len(set(map(number_of_cards, bare[:-1]))) > 1
        is_stock = (is_ragged or len(entries_of(bare)) > 1) and not label_of(bare[0])
        if bare and not is_stock:
            lines = bare
    if inside := re.fullmatch(r"\[([^\[\]]++)\]", joined(lines).strip()):
        return lines_of(inside[1], lines[0].number) or lines
    return lines
