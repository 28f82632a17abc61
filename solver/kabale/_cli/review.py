"""`kabale review`: what each decision cost, in one game or in many."""

import json
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import kabale
from kabale._advice.reviews import review_moves, review_playout
from kabale._cli import deals, outputs
from kabale._cli.options import Count, game_options, print_json
from kabale._cli.run_options import deals_from_option, origin_json, plain_run_options, run_and_show
from kabale._errors import InputError
from kabale._outputs import REPLAY
from kabale._players.registry import find_strategy
from kabale._players.user import files_of
from kabale._rules.game import Game
from kabale._rules.unseen import as_known

_OF_MANY = "deals precision first numbering scheduler csv out deals_from given"
_GAME_KEYS = "strategy win_chance cost luck tested"
_DECISION_KEYS = "number move best cost luck kind rule win_chance line"
_RUN_KEYS = "strategy depth deals rate win_chance cost interval luck luck_interval tested seconds"
_MEANS = ("rate", "win_chance", "cost", "luck")


@click.command("review", epilog=deals.DEAL_HELP)
@game_options
@click.argument("deal", required=False)
@click.option(
    "--after",
    metavar="MOVES",
    help="The moves to review: text, a file or -. After = come the cards that a move showed, as in "
    "KS-1=6D. With --strategy, it plays on from them.",
)
@click.option("--strategy", metavar="NAME", help="Review the play of this strategy.")
@click.option(
    "--depth", type=Count(1), help="The reviewing master's.  [default: 2 for one game, 1 for many]"
)
@outputs.html_option
@deals.order_option
@deals.numbered_cards_option
@deals_from_option
@click.option("--given", metavar="DEAL", help="Play the shuffles of a board's ?? cards.")
@plain_run_options
def command(
    game: Game,
    deal: str | None,
    after: str | None,
    order: str | None,
    numbered_cards: str | None,
    html: Path | None,
    max_nodes: int,
    as_json: bool,
    **options: Any,
) -> None:
    """Find where a game or a strategy loses its points, without peeking.

    With a DEAL, it gives the cost of each decision of one game, and the luck of each card. Without
    one, it sums the costs by kind of decision, over 1,000 deals unless --deals says otherwise.

    \b
    kabale review klondike 42 --after moves.txt --html review.html
    kabale review klondike 42 --strategy tips
    kabale review klondike --strategy tips --deals 2000
    """
    _refuse(["max_nodes"], "is the solver's limit, which a review does not use")
    if deal is not None:
        _refuse(_OF_MANY.split(), "is for many games: leave out the DEAL")
        given = deals.read_given(game, deal, after, order, numbered_cards)
        _review_one(given, options["strategy"], options["depth"], options["seed"], html, as_json)
        return

    _refuse(["html"], "is for one game: give its DEAL")
    if options["given"] is None:
        _refuse(["after"], "needs the DEAL that those moves were played on")
        options |= {"order": order, "numbered_cards": numbered_cards}
    else:
        options["given"] = deals.read_given(
            game, options["given"], after, order, numbered_cards
        ).view
        if as_known(options["given"]) != options["given"]:
            raise InputError("--given: no card is left unknown, so give it as the DEAL")

    def show(result: kabale.StrategyReview) -> None:
        click.echo(json.dumps(review_json(result)) if as_json else result)
        for remark in result._run.caveats() if as_json else ():
            click.echo(remark, err=True)

    run_and_show(lambda: kabale.review(game, **options), show)


def _refuse(names: list[str], why: str) -> None:
    source_of = click.get_current_context().get_parameter_source
    for name in names:
        if source_of(name) != ParameterSource.DEFAULT:
            raise InputError(f"--{name.replace('_', '-')} {why}")


def _review_one(
    given: deals.Given,
    strategy: str | None,
    depth: int | None,
    seed: int,
    html: Path | None,
    as_json: bool,
) -> None:
    page_file = outputs.claim(html, REPLAY, given.deal, given.after)
    if strategy is None and given.after is None:
        raise InputError("give the moves to review with --after, or a --strategy to play the deal")
    if strategy is None:
        found = review_moves(given.typed, given.start, given.played, depth, seed)
    else:
        start = given.in_full("--strategy").position
        with redirect_stdout(sys.stderr):  # a user's strategy may print
            if page_file:
                page_file.keep_off(files_of([find_strategy(strategy)]))
            found = review_playout(start, strategy, depth, seed)
    if page_file:
        outputs.write_page(page_file, found._page(f"Review of {given.title}"))
    if as_json:
        decisions = [_named(each, _DECISION_KEYS) for each in found.decisions]
        print_json(found.position.game, **_named(found, _GAME_KEYS), decisions=decisions)
    else:
        click.echo(found)


def review_json(result: "kabale.StrategyReview") -> dict[str, Any]:
    settings = result._run.settings
    keys: dict[str, Any] = {"game": result.game.name, "rules": result.game.rules}
    keys |= origin_json(settings.deals.first, settings.seed, result._run.version)
    keys |= _named(result, _RUN_KEYS) | {"kinds": result._kinds}
    return keys if result.deals else keys | dict.fromkeys(_MEANS)


def _named(result: object, attributes: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in attributes.split()}
