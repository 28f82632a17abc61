"""Read a fresh deal that is just its 52 cards in a row."""

from itertools import pairwise

from kabale._errors import InputError
from kabale._formats.piles import ask_for_a_label, cards_of, check_list
from kabale._formats.sheet import Reading, Sheet
from kabale._formats.spelling import read_cards
from kabale._formats.text import Line
from kabale._rules.cards import DECK, Card
from kabale._rules.deals.orders import BY_COLUMNS, TABLEAU_CARDS, redealt
from kabale._rules.moves import COLUMNS
from kabale._rules.reachable import check_reachable

_COLUMN_SIZES = list(range(1, COLUMNS + 1))
_WIDEST_CARD = len('"10H",')
_STOCK_SIZE, _RESERVE_SIZE = len(DECK) - TABLEAU_CARDS, len(DECK) - COLUMNS**2


def read(sheet: Sheet) -> Reading:
    piles = [cards_of(read_cards(line)) for line in sheet.lines]
    cards, counts = [card for pile in piles for card in pile], list(map(len, piles))
    check_list(cards)
    notes: tuple[str, ...] = ()
    if sheet.game.name == "klondike":
        cards = _klondike_deck(sheet, cards, counts)
    else:
        notes = _scorpion_notes(sheet, counts)
    position = sheet.game._lay_out(tuple(cards))
    check_reachable(position)
    return Reading(position, notes)


def _klondike_deck(sheet: Sheet, cards: list[Card], counts: list[int]) -> list[Card]:
    orders = _klondike_orders(sheet, counts)
    if sheet.order in orders:
        backwards = cards[:TABLEAU_CARDS] + cards[TABLEAU_CARDS:][::-1]
        return cards if sheet.order == "dealt" else redealt(backwards, BY_COLUMNS)
    label = ask_for_a_label(sheet.game)
    if orders == ["minimal"]:
        raise InputError(
            f"these lines look like columns: {label}. MinimalKlondike's list, in which the stock "
            "is backwards, is read with --order minimal"
        )
    if not orders:
        raise InputError(f"these lines look like columns or rows, not like a list: {label}")
    minimal = " or --order minimal (MinimalKlondike's: column by column, then the stock backwards)"
    raise InputError(
        "a list of 52 Klondike cards does not say what order it is in: use --order dealt "
        f"(row by row, then the stock from its next card){minimal if 'minimal' in orders else ''}"
    )


def _klondike_orders(sheet: Sheet, counts: list[int]) -> list[str]:
    """The orders that the line breaks do not speak against."""
    if counts[:COLUMNS] == _COLUMN_SIZES:
        return ["minimal"]
    if counts[:COLUMNS] == _COLUMN_SIZES[::-1]:
        return ["dealt"]
    ends_in_tableau = sorted(counts[-COLUMNS:]) == _COLUMN_SIZES
    if ends_in_tableau or counts == [_STOCK_SIZE, TABLEAU_CARDS]:
        return []
    is_table = len(counts) >= COLUMNS and not _is_running_text(sheet.lines, counts)
    return [] if is_table and not sheet.order else ["dealt", "minimal"]


def _scorpion_notes(sheet: Sheet, counts: list[int]) -> tuple[str, ...]:
    """Refuse or remark on lines that may be piles, and not the cards in dealing order."""
    if sheet.order == "minimal":
        raise InputError("--order minimal is for Klondike; Scorpion's cards are in dealing order")
    if sheet.order == "dealt":
        return ()
    advice = f"if the lines are piles, {ask_for_a_label(sheet.game)}"
    is_running = _is_running_text(sheet.lines, counts)
    may_be_columns = COLUMNS in (len(counts), len(counts) - (counts[-1] == _RESERVE_SIZE))
    may_be_rows = 1 < counts[0] <= COLUMNS and counts == sorted(counts, reverse=True)
    is_ragged = len(set(counts[:-1])) > 1 and not is_running
    starts_with_reserve = counts[0] == _RESERVE_SIZE and not is_running
    if sheet.order or starts_with_reserve or (is_ragged and (may_be_columns or may_be_rows)):
        raise InputError(
            f"these lines may be columns or rows: {advice}; only for a fresh deal's cards in "
            "dealing order, with the reserve last, use --order dealt"
        )
    if is_running and not (may_be_columns or may_be_rows):
        return ()
    return (
        "the cards were read in dealing order, as seven rows and then the reserve "
        f"(--order dealt leaves this note out); {advice}",
    )


def _is_running_text(lines: list[Line], counts: list[int]) -> bool:
    """Whether the lines end after a set number of cards, or at the margin, and not with piles."""
    return (len(set(counts[:-1])) <= 1 and counts[-1] <= counts[0]) or _is_wrapped(lines)


def _is_wrapped(lines: list[Line]) -> bool:
    """Whether each line ends only because the next card would not have fitted on it."""
    width = max(len(line.text) for line in lines)
    return all(
        len(line.text) + 1 + len(following.text[:_WIDEST_CARD].split()[0]) > width
        for line, following in pairwise(lines)
    )
