"""DEAL, MOVES and the options around them, for every command that starts from a position."""

import functools
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import click

from kabale._errors import InputError
from kabale._formats.checking import Check, follow
from kabale._formats.numbered_cards import SCHEMES, scheme_of
from kabale._formats.reading import ORDERS, read_deal
from kabale._formats.stated_rules import with_stated_rules
from kabale._formats.text import quoted, read_file, text_of
from kabale._rules.deals.numberings import is_deal_name
from kabale._rules.game import Game, Position, replay
from kabale._rules.moves import Move
from kabale._rules.unseen import completed, is_certain

DEAL_HELP = """\b
GAME is klondike, scorpion or wasp.
DEAL is a number (42), another program's number (greenfelt:815), a deck
string, or a board, JSON or list of cards in a file; - is standard input."""

_STANDARD_INPUT = "-"
_PATH = re.compile(r"[^\n#]*\.(?!draw)[A-Za-z]{2,5}|[^\s#=/\\]*[/\\][^\n=?]*")
"""What is surely meant as a file, even if there is none: it has a suffix or a folder."""

order_option = click.option(
    "--order",
    type=click.Choice(ORDERS, case_sensitive=False),
    help="For a bare list of 52 cards: dealt, columns or minimal (MinimalKlondike's). "
    "For lines of cards that could be either: rows or columns.",
)
numbered_cards_option = click.option(
    "--numbered-cards",
    metavar="SCHEME",
    help=f"For a list of the numbers 0 to 51 or 1 to 52: {SCHEMES}.",
)
after_option = click.option(
    "--after",
    metavar="MOVES",
    help="Play these moves first: text, a file or -. After = come the cards that a "
    "move showed, as in KS-1=6D or draw=4H/9H/3C. undo takes a move back, and undo x4 four.",
)


class Given(NamedTuple):
    """The game that the user has described."""

    typed: Position
    """What DEAL says."""
    start: Position
    """The same with the cards that --after names."""
    followed: Check
    """The referee's record of --after, which is legal."""
    position: Position
    """The table after it."""
    deal: str
    after: str | None

    @property
    def played(self) -> list[Move]:
        """The moves of --after that stand."""
        return self.followed.moves

    @property
    def view(self) -> Position:
        """What the player knows: all that a board with `??` names, or what a whole deal showed."""
        return self.position if self.typed._has_unseen else self.followed._as_seen(self.position)

    @property
    def states_rules(self) -> bool:
        """Whether DEAL or --after states any but the usual rules."""
        usual = type(self.start.game)()
        try:
            with_stated_rules(usual, _deal_text(self.deal), usual.rules)
            with_stated_rules(usual, _text_of(self.after or ""), usual.rules, of_moves=True)
        except InputError:
            return True
        return False

    def with_rules(self, board: str) -> str:
        """A board of this game that can take the input's place, and so keeps its stated rules."""
        return f"{self.start.game}\n{board}" if self.states_rules else board

    @property
    def title(self) -> str:
        """Such as `Klondike deal 42`."""
        title = self.start.game._title
        if is_deal_name(self.deal):
            number = self.deal if len(self.deal) <= 32 else f"{self.deal[:24]}..."
            return f"{title} deal {number}"
        return f"{title}, {Path(self.deal).name}" if is_file(self.deal) else title

    def in_full(self, purpose: str) -> "Given":
        """With every card, the last perhaps by elimination."""
        if not is_certain(self.start):
            raise InputError(
                f"{purpose} needs every card, and the board has unknown ones (??): "
                "give the face-down cards too"
            )
        start = completed(self.start)
        return self._replace(start=start, position=replay(start, self.played))


def deal_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add DEAL and the options around it below `game_options`, and hand the command one `given`."""

    @click.argument("deal")
    @after_option
    @order_option
    @numbered_cards_option
    @functools.wraps(command)
    def with_given(
        game: Game,
        deal: str,
        after: str | None,
        order: str | None,
        numbered_cards: str | None,
        **rest: Any,
    ) -> None:
        command(read_given(game, deal, after, order, numbered_cards), **rest)

    return with_given


def under_stated_rules(game: Game, given: Collection[str], options: dict[str, Any]) -> Game:
    """The game under the rules that a command's inputs state. `given` names the user's flags."""
    if options.get("deals_from"):
        from kabale._formats.deal_files import DealFile

        file = DealFile(Path(options["deals_from"]).expanduser())
        file.chosen = given
        options["deals_from"] = file
        with _naming("--deals-from"):
            game = file.game(game, given)
    if list(map(options.get, ("deal", "after", "moves"))).count(_STANDARD_INPUT) > 1:
        raise InputError("- can stand for only one of the deal and the moves")
    for key, name in ("after", "--after"), ("moves", "the moves"):
        with _naming(name):
            game = with_stated_rules(game, _text_of(options.get(key) or ""), given, of_moves=True)
    return with_stated_rules(game, _deal_text(options.get("deal") or ""), given)


def read_given(
    game: Game, deal: str, after: str | None, order: str | None, numbered_cards: str | None
) -> Given:
    """Read DEAL, and play --after on it."""
    typed = read_deal(game, _deal_text(deal), order, scheme=scheme_of(numbered_cards))
    start, result = follow_moves(typed, after or "", "--after")
    if result.error:
        raise InputError(f"--after: {result.error}")
    return Given(typed, start, result, result.position, deal, after)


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
