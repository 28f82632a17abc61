"""DEAL, MOVES and the options around them, for every command that starts from a position."""

import re
from collections.abc import Container, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import click

from kabale._errors import InputError
from kabale._formats.checking import Check, follow
from kabale._formats.reading import ORDERS, read_deal
from kabale._formats.stated_rules import with_stated_rules
from kabale._formats.text import lines_of, quoted, read_file, text_of
from kabale._rules.deals.numberings import is_deal_name
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move

DEAL_HELP = """\b
GAME is klondike, scorpion or wasp.
DEAL is a number (42), another program's number (greenfelt:815), a deck
string, or a board, JSON or list of cards in a file; - is standard input."""

_STANDARD_INPUT = "-"
_PATH = re.compile(r"[^\n#]*\.(?!draw)[A-Za-z]{2,5}|[^\s#=/\\]*[/\\][^\n=?]*")
"""What is surely meant as a file, even if there is none: it has a suffix or a folder."""

deal_argument = click.argument("deal")
order_option = click.option(
    "--order",
    type=click.Choice(ORDERS, case_sensitive=False),
    help="For a bare list of 52 cards: dealt, columns or minimal (MinimalKlondike's). "
    "For lines of cards that could be either: rows or columns.",
)
after_option = click.option(
    "--after",
    metavar="MOVES",
    help="Play these moves first: text, a file or -. After = come the cards that a "
    "move showed, as in KS-1=6D or draw=4H/9H/3C.",
)


class Given(NamedTuple):
    """The game that the user has described."""

    start: Position
    """What DEAL says, and the cards that --after names."""
    played: list[Move]
    """The moves of --after, which are legal."""
    position: Position
    """The table after them."""
    title: str
    """Such as `Klondike deal 42`."""


def under_stated_rules(game: Game, given: Container[str], options: dict[str, Any]) -> Game:
    """The game under the rules that a command's inputs state. `given` names the user's flags."""
    if options.get("deals_from"):
        from kabale._formats.deal_files import DealFile

        options["deals_from"] = file = DealFile(Path(options["deals_from"]).expanduser())
        with _naming("--deals-from"):
            game = file.game(game, given)
    one_standard_input(*map(options.get, ("deal", "after", "moves")))
    for key, name in ("after", "--after"), ("moves", "the moves"):
        with _naming(name):
            game = with_stated_rules(game, _text_of(options.get(key) or ""), given, of_moves=True)
    return with_stated_rules(game, _deal_text(options.get("deal") or ""), given)


def read_given(
    game: Game, deal: str, after: str | None, order: str | None, *, allow_unseen: bool = False
) -> Given:
    """Read DEAL, and play --after on it."""
    text = _deal_text(deal)
    try:
        start = read_deal(game, text, order)
    except InputError as error:
        if not allow_unseen and after is None and "??" in text and "--order" not in str(error):
            raise InputError(f"{error}. {_needs_every_card(text)}") from None
        raise
    start, result = follow_moves(start, after or "", "--after")
    if not allow_unseen and start._has_unseen:
        raise InputError(_needs_every_card(text))
    if result.error:
        raise InputError(f"--after: {result.error}")
    return Given(start, result.moves, result.position, _title(game, deal))


def _needs_every_card(text: str) -> str:
    where = next((f" (line {line.number})" for line in lines_of(text) if "??" in line.text), "")
    return (
        f"The board has cards that you have not seen{where}, but face-down cards must be given "
        "too; without them, `kabale hint` finds the best move"
    )


def _title(game: Game, deal: str) -> str:
    if is_deal_name(deal):
        return f"{game._title} deal {deal if len(deal) <= 32 else deal[:24] + '...'}"
    return game._title + (f", {Path(deal).name}" if is_file(deal) else "")


def follow_moves(start: Position, argument: str, name: str) -> tuple[Position, Check]:
    """Follow moves given as text, a file or -. `name` tells the user which argument is at fault."""
    with _naming(name):
        return follow(start, _text_of(argument))


@contextmanager
def _naming(argument: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{argument}: {error}") from None


def one_standard_input(*arguments: str | None) -> None:
    if arguments.count(_STANDARD_INPUT) > 1:
        raise InputError("- can stand for only one of the deal and the moves")


def _deal_text(deal: str) -> str:
    if is_deal_name(deal):
        return text_of(deal)
    if not is_file(deal) and re.fullmatch(r"(?!-$)[\w.-]+", deal):
        raise InputError(f"{quoted(deal)} is not a deal number, and no file has that name")
    return _text_of(deal)


def _text_of(argument: str) -> str:
    """A command reads each file once, since it may be a pipe."""
    texts: dict[str, str] = click.get_current_context().meta.setdefault(__name__, {})
    if argument not in texts:
        is_read = argument == _STANDARD_INPUT or is_file(argument) or _PATH.fullmatch(argument)
        texts[argument] = text_of(read_file(argument) if is_read else argument)
    return texts[argument]


def is_file(argument: str) -> bool:
    """A pipe counts, as in `<(command)`. Text that is too long to be a name does not."""
    try:
        return Path(argument).exists() and not Path(argument).is_dir()
    except OSError:
        return False
