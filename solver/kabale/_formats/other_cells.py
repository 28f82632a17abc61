"""The cells of a table that are not its deals. No cards or rules may go unused among them."""

import re
from contextlib import suppress
from functools import lru_cache

from kabale._errors import InputError
from kabale._formats.deal_tables import NUMBER, Row, RuleColumn, Table, rule_under
from kabale._formats.decks import bare, is_surely_a_name
from kabale._formats.reading import ORDERS, read_deal
from kabale._formats.spelling import number_of_cards
from kabale._formats.stated_rules import under, with_stated_rules
from kabale._formats.text import Line, quoted, text_of
from kabale._formats.typed_rules import MAY_SPEAK, UNCLEAR, statements_in
from kabale._rules.cards import DECK
from kabale._rules.deals.numberings import without_decimals
from kabale._rules.game import Game, Position
from kabale._rules.games import GAMES
from kabale._rules.moves import COLUMNS

_OF_CARDS = re.compile(r"cards|deck(?:[ _]?string)?|shuffle|seed|board|tableau|stock|talon")
_NO_DEAL_OR_RULE = re.compile(r"strategy|numbering|moves|solution|steps")
"""Headers. The names of strategies may be any text, and moves have both cards and draws."""
_FIGURE = re.compile(r"[-+.,0-9e]{0,24}")
_MOVE = re.compile(r"[cdhs]-[1-7f]\b")
_PIECE = re.compile(r"""[^\s,;|/"'()\[\]]++""")
_MAY_MATTER = re.compile("|".join([MAY_SPEAK.pattern, *GAMES, ":"]))
_SHORTEST_PILE = 3 * COLUMNS - 1
"""The characters of seven cards. Fewer cards may only describe a deal."""
_SHORTEST_CODE = 8
"""A shorter cell under a header such as `deck` is a name, and no shuffle."""


class OtherCells:
    """Checks the rows of a table against the game of a run."""

    def __init__(self, game: Game, table: Table) -> None:
        self._game = game
        self._table = table
        self._columns = [
            column
            for column in table.other_columns
            if not _NO_DEAL_OR_RULE.fullmatch(table.name_of(column))
        ]
        self._rules = {
            column: rule for column in self._columns if (rule := rule_under(table.name_of(column)))
        }
        of_cards = {n for n in self._columns if _OF_CARDS.fullmatch(table.name_of(n))}
        self._suspects = of_cards | self._rules.keys()
        self._filled = {n for cells in table.sample for n, cell in enumerate(cells) if cell}

    def check(self, row: Row) -> None:
        for column in self._columns:
            if column in self._suspects or not _is_plainly_harmless(row.cells[column]):
                try:
                    self._check_cell(row, column)
                except InputError as error:
                    header = self._table.name_of(column)
                    name = quoted(header) if header else column + 1
                    raise InputError(f"line {row.line}, column {name}: {error}") from None

    def _check_cell(self, row: Row, column: int) -> None:
        cell = row.cells[column]
        if _holds_cards(self._table.name_of(column), cell):
            if not _is_the_deal(self._game, cell, row.deal):
                raise InputError(
                    f"this seems to be a deal, but the row's would be {quoted(row.deal)}: to play "
                    "this one, put the header 'deal' above it alone, with its cards written as "
                    "9C; if not, take the column out"
                )
        elif column not in self._rules:
            _check_words(self._game, cell)
        elif cell or column in self._filled:
            _check_rule(self._game, self._rules[column], cell)


def _is_plainly_harmless(cell: str) -> bool:
    """A quick test for a figure or a short name, since a table may have millions."""
    if len(cell) >= _SHORTEST_PILE:
        return bool(_FIGURE.fullmatch(cell))
    return not _MAY_MATTER.search(cell.lower())


@lru_cache(maxsize=1024)
def _holds_cards(header: str, cell: str) -> bool:
    """Also cards that kabale cannot read: as numbers, as letters, or in another language."""
    cell = bare(text_of(cell))
    if _MOVE.search(cell.lower()) and not _OF_CARDS.fullmatch(header):
        return False
    if _OF_CARDS.fullmatch(header) and len(cell) >= _SHORTEST_CODE and not NUMBER.fullmatch(cell):
        return True
    pieces = _PIECE.findall(cell)
    is_a_code = len(pieces) == 1 and "/" not in cell and _is_a_whole_deck(cell)
    are_short = sum(len(piece) <= 3 for piece in pieces) > 0.9 * len(pieces)
    is_a_list = len(set(pieces)) >= len(DECK) // 3 and are_short
    is_a_full_list = len(pieces) == len(set(pieces)) == len(DECK)
    line = Line(0, cell)
    has_cards = number_of_cards(line) >= COLUMNS or is_surely_a_name(line)
    return is_a_code or is_a_list or is_a_full_list or has_cards


def _is_a_whole_deck(word: str) -> bool:
    """With a character or more for each card. A checksum or a date is shorter, or repeats more."""
    is_long_number = word.isdigit() and len(word) >= len(DECK)
    return is_long_number or len(word) >= 2 * len(DECK) or len(set(word)) >= len(DECK)


def _is_the_deal(game: Game, cell: str, deal: str) -> bool:
    return not _readings(game, cell).isdisjoint(_readings(game, deal))


def _readings(game: Game, cell: str) -> set[Position]:
    """A list of cards has one for each order."""
    positions = set()
    for order in ORDERS:
        with suppress(InputError):
            positions.add(read_deal(game, text_of(cell), order))
    return positions


@lru_cache(maxsize=1024)
def _check_rule(game: Game, column: RuleColumn, cell: str) -> None:
    """Among cells that state a rule, an empty one stands for the usual rule."""
    value = without_decimals(bare(text_of(cell))).lower()
    if not value:
        if column.rule in game._unusual_rules:
            raise InputError(f"this is empty, so the row may not be meant for {game}: fill it in")
        return
    stated = statements_in(f"{column.words}: {value}") + statements_in(value)
    clear = [statement for statement in stated if statement.value is not UNCLEAR]
    advice = "A run has one set of rules. If this column holds no rule, give it another header"
    if not clear:
        raise InputError(f"{quoted(value)} is no rule that kabale knows. {advice}")
    try:
        under(game, clear, game.rules)
    except InputError as error:
        raise InputError(f"{error}. {advice}") from None


@lru_cache(maxsize=1024)
def _check_words(game: Game, cell: str) -> None:
    name = bare(cell).lower()
    if name in GAMES and name != game.name:
        raise InputError(f"this is a game of {name}, not of {game.name}")
    with_stated_rules(game, text_of(cell), game.rules)
