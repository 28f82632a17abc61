"""The cells of a table that are not its deals. No cards or rules may go unused among them."""

import re
from collections.abc import Collection
from contextlib import suppress
from functools import lru_cache

from kabale._errors import InputError
from kabale._formats.deal_tables import NUMBER, RuleColumn, Table, rule_under
from kabale._formats.decks import bare, is_surely_a_name
from kabale._formats.notation import Notation
from kabale._formats.numbered_cards import SCHEMES, seems_numbered
from kabale._formats.reading import ORDERS
from kabale._formats.spelling import number_of_cards
from kabale._formats.stated_rules import under, with_stated_rules
from kabale._formats.table_rows import Row, Shuffle
from kabale._formats.text import Line, quoted, text_of
from kabale._formats.typed_rules import MAY_SPEAK, UNCLEAR, statements_in
from kabale._rules.cards import DECK
from kabale._rules.deals.numberings import without_decimals
from kabale._rules.game import Game, Position
from kabale._rules.games import GAMES
from kabale._rules.moves import COLUMNS

_OF_CARDS = re.compile(r"cards|deck(?:[ _]?string)?|shuffle|seed|board|tableau|stock|talon")
_OF_RULES = re.compile(r"(?:game[ _]?)?(?:mode|variant)|rules?")
"""The headers of columns that state any rules in words."""
_FIGURE = re.compile(r"[-+.,0-9e]{0,24}")
_MOVE = re.compile(r"[cdhs]-[1-7f]\b")
_PIECE = re.compile(r"""[^\s,;|/"'()\[\]]++""")
_MAY_MATTER = re.compile("|".join([MAY_SPEAK.pattern, *GAMES, ":"]))
_SHORTEST_PILE = 3 * COLUMNS - 1
"""The characters of seven cards. Fewer cards may only describe a deal."""
_SHORTEST_CODE = 8
"""A shorter cell under a header such as `deck` is a name, and no shuffle."""


class OtherCells:
    """Checks the rows of a table against a game. Only its `fixed` rules hold for every row."""

    def __init__(
        self, game: Game, fixed: Collection[str], table: Table, notation: Notation
    ) -> None:
        self._game = game
        self._fixed = frozenset(fixed)
        self._table = table
        self._notation = notation
        names = {n: table.name_of(n) for n in table.other_columns if not table.holds_no_deal(n)}
        self._names = names
        self._rules = {n: rule_under(name) for n, name in names.items() if _states_rules(name)}
        self._of_cards = {n for n, name in names.items() if _OF_CARDS.fullmatch(name)}
        self._filled = {n for cells in table.sample for n, cell in enumerate(cells) if cell}

    def game_of(self, row: Row) -> Game:
        """The game under the row's rules, once its cells are checked."""
        game = self._game
        fixed = self._fixed
        try:
            for column, rule in self._rules.items():
                if row.cells[column] or column in self._filled:
                    game, fixed = _under_cell(game, fixed, rule, row.cells[column])
            for column in self._names:
                is_suspect = column in self._of_cards or not _is_plainly_harmless(row.cells[column])
                if is_suspect and column not in self._rules:
                    self._check_cell(game, row, column)
        except InputError as error:
            header = self._names[column]
            name = quoted(header) if header else column + 1
            raise InputError(f"line {row.line}, column {name}: {error}") from None
        return game

    def _check_cell(self, game: Game, row: Row, column: int) -> None:
        cell = row.cells[column]
        header = self._names[column]
        deal = row.deal
        if bare(cell) == deal or (isinstance(deal, Shuffle) and header == "given"):
            return
        if not _holds_cards(header, cell):
            _check_words(game, cell)
        elif seems_numbered(cell) and not self._notation.scheme:
            raise InputError(f"these seem to be cards: use --numbered-cards {SCHEMES}")
        elif isinstance(deal, Shuffle) or not self._is_the_deal(game, cell, deal):
            raise InputError(
                f"this seems to be a deal, but the row's would be {quoted(str(deal))}: to play "
                "this one, put the header 'deal' above it alone, with its cards written as "
                "9C; if not, take the column out"
            )

    def _is_the_deal(self, game: Game, cell: str, deal: str) -> bool:
        return not self._readings(game, cell).isdisjoint(self._readings(game, deal))

    def _readings(self, game: Game, cell: str) -> set[Position]:
        """A list of cards has one for each order."""
        positions = set()
        for order in ORDERS:
            with suppress(InputError):
                positions.add(self._notation._replace(order=order).read(game, cell))
        return positions


def _states_rules(header: str) -> bool:
    return bool(rule_under(header) or _OF_RULES.fullmatch(header))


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


@lru_cache(maxsize=1024)
def _under_cell(
    game: Game, fixed: frozenset[str], column: RuleColumn | None, cell: str
) -> tuple[Game, frozenset[str]]:
    """The game under a cell's rules, and the rules that no later cell of the row may change.

    Among cells that state a rule, an empty one stands for the usual rule.
    """
    value = without_decimals(bare(text_of(cell))).lower()
    if column is None:
        meant = with_stated_rules(game, value, fixed)
        _check_words(meant, cell)
        return meant, fixed | {statement.rule for statement in statements_in(value)}
    if not value:
        if column.rule in game._unusual_rules:
            raise InputError(f"this is empty, so the row may not be meant for {game}: fill it in")
        return game, fixed
    stated = statements_in(f"{column.words}: {value}") + statements_in(value)
    clear = [statement for statement in stated if statement.value is not UNCLEAR]
    advice = "If this column holds no rule, give it another header"
    if not clear:
        raise InputError(f"{quoted(value)} is no rule that kabale knows. {advice}")
    try:
        return under(game, clear, fixed), fixed | {statement.rule for statement in clear}
    except InputError as error:
        raise InputError(
            f"{error}. Only `grade` takes each row's rules, where no flag gives them. {advice}"
        ) from None


@lru_cache(maxsize=1024)
def _check_words(game: Game, cell: str) -> None:
    name = bare(cell).lower()
    if name in GAMES and name != game.name:
        raise InputError(f"this is a game of {name}, not of {game.name}")
    with_stated_rules(game, text_of(cell), game.rules)
