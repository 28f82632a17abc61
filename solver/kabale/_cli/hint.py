"""`kabale hint`: the best move for a player who does not peek."""

from dataclasses import asdict

import click

import kabale
from kabale._cli import deals
from kabale._cli.options import Count, game_options, json_option, print_json
from kabale._rules.game import Game


@click.command("hint", epilog=deals.DEAL_HELP)
@game_options
@deals.deal_argument
@deals.after_option
@deals.order_option
@click.option("--samples", type=Count(1), help="Shuffles of the unseen cards.  [default: 1,000]")
@click.option("--seed", type=Count(0), default=0, help="For the shuffles.  [default: 0]")
@json_option
def command(
    game: Game,
    deal: str,
    after: str | None,
    order: str | None,
    samples: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Find the best move and the chance of winning, without peeking.

    A board may have ?? for each card that you have not seen. To follow a real game, name the
    cards that each move shows: --after "KS-1=6D draw=4H/9H/3C".
    """
    from kabale._advice.hints import DEFAULT_SAMPLES

    position = deals.read_given(game, deal, after, order, allow_unseen=True).position
    hint = kabale.hint(position, samples=samples or DEFAULT_SAMPLES, seed=seed)
    if as_json:
        moves = [asdict(each) for each in hint.moves]
        print_json(
            game,
            win_chance=hint.win_chance,
            best=hint.best,
            moves=moves,
            samples=hint.samples,
            outlook=hint.outlook,
        )
    else:
        click.echo(hint)
