"""Arguments and options that several commands share, and their JSON output."""

import functools
import json
import re
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import click

from kabale._cli.deals import under_stated_rules
from kabale._errors import InputError
from kabale._rules.game import Game
from kabale._rules.games import GAMES
from kabale._rules.options import Option
from kabale._solving.searches import DEFAULT_MAX_NODES

Command = Callable[..., None]

_OTHER_NAMES = {"7er": "klondike", "7'er": "klondike", "syver": "klondike"}
_VARIANTS = {"wasp": ("scorpion", {"spaces": "any"})}
"""Names that stand for a game with some of its rules."""


class Count(click.ParamType):  # type: ignore[type-arg]
    """A whole number, written as 1000000, 1_000_000, 1,000,000 or 1e6, and read exactly."""

    name = "N"
    _FORM = re.compile(
        r"[0-9][0-9_]{0,40}(\.[0-9]{1,20}(?=e))?(e\+?[0-9]{1,2})?|[1-9][0-9]{0,2}(,[0-9]{3}){1,9}"
    )

    def __init__(self, minimum: int) -> None:
        self.minimum = minimum

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> int:
        text = str(value).strip().lower()
        if self._FORM.fullmatch(text):
            number = Decimal(re.sub("[_,]", "", text))
            if number == int(number) and number >= self.minimum:
                return int(number)
        self.fail(f"{value!r} is not a whole number of at least {self.minimum}", param, ctx)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,9})\s*[x\u00d7]\s*([0-9]{1,9})", text.strip().lower())
    if match:
        return int(match[1]), int(match[2])
    raise click.BadParameter(f"{text!r} is not columns x rows, such as 4x3")


RULE_OPTIONS = {rule: each for game in GAMES.values() for rule, each in game._options().items()}


def _games_with(rule: str) -> list[type[Game]]:
    return [game for game in GAMES.values() if rule in game._options()]


def rule_help(rule: str) -> str:
    names = " and ".join(game.name.title() for game in _games_with(rule))
    return f"{names}: {RULE_OPTIONS[rule].help}"


def usual_value(rule: str) -> Any:
    return getattr(_games_with(rule)[0], rule)


def rule_type(option: Option) -> Any:
    """What reads the value of a rule that is no switch."""
    if option.takes == "size":
        return click.types.convert_type(_size)
    return Count(1) if option.takes == "count" else click.Choice(option.takes, case_sensitive=False)


def _click_option(rule: str, option: Option) -> Callable[[Command], Command]:
    form: dict[str, Any] = {"flag_value": not usual_value(rule)}
    if option.takes != "nothing":
        form = {"type": rule_type(option), "metavar": "CxR" if option.takes == "size" else None}
    return click.option(option.flag, rule, default=None, help=rule_help(rule), **form)


def make_game(name: str, rules: dict[str, Any]) -> Game:
    word = _OTHER_NAMES.get(name.lower(), name.lower())
    base, fixed = _VARIANTS.get(word, (word, {}))
    if base not in GAMES:
        raise InputError(f"{name!r} is not a game: choose {' or '.join([*GAMES, *_VARIANTS])}")
    for rule, value in rules.items():
        flag = RULE_OPTIONS[rule].flag
        if rule not in GAMES[base]._options():
            raise InputError(f"{flag} is not a rule of {word.title()}")
        if fixed.get(rule, value) != value:
            raise InputError(f"{word} is {base} with {flag} {fixed[rule]}, not {flag} {value}")
    return GAMES[base](**fixed | rules)


def game_options(command: Command, **argument: Any) -> Command:
    """Add GAME and the rule options, and hand the command one `game`. Put it above arguments.

    A rule without a flag is the one that the command's inputs state, or else the usual one.
    """

    @functools.wraps(command)
    def with_game(game: str, **options: Any) -> None:
        flags = {rule: options.pop(rule) for rule in RULE_OPTIONS}
        given = {rule: value for rule, value in flags.items() if value is not None}
        chosen = [*given, *_VARIANTS.get(game.lower(), ("", {}))[1]]
        meant = under_stated_rules(make_game(game, given), chosen, options)
        command(game=meant, **options)

    decorated: Command = with_game
    for rule, option in reversed(RULE_OPTIONS.items()):
        decorated = _click_option(rule, option)(decorated)
    return click.argument("game", **argument)(decorated)


json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
workers_option = click.option(
    "--workers", type=Count(1), help="How many cores to use.  [default: all]"
)
progress_option = click.option(
    "--no-progress", "progress", flag_value=False, default=True, help="Hide the bar."
)
seed_option = click.option(
    "--seed", type=Count(0), default=0, help="For whatever uses chance.  [default: 0]"
)
samples_option = click.option(
    "--samples", type=Count(1), help="Orders of the unknown cards to try.  [default: up to 1,000]"
)
max_nodes_option = click.option(
    "--max-nodes",
    type=Count(1),
    default=DEFAULT_MAX_NODES,
    help=f"Call a deal unknown after this many nodes.  [default: {DEFAULT_MAX_NODES:,}]",
)


def print_json(game: Game, **keys: Any) -> None:
    """Print a command's one JSON object, which always starts with the game and its rules."""
    click.echo(json.dumps({"game": game.name, "rules": game.rules, **keys}))
