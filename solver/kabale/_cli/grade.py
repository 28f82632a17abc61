"""`kabale grade`, and what it shares with `kabale generate`."""

import json
import textwrap
from collections import Counter
from typing import Any

import click

from kabale._advice.grading import DIFFICULTIES
from kabale._cli import deals
from kabale._cli.options import Count, game_options
from kabale._cli.run_options import (
    deals_from_option,
    numbering_option,
    origin_json,
    run_and_show,
    together,
    working_options,
)
from kabale._formats.notation import Notation
from kabale._rules.deals.numberings import NUMBERINGS, is_deal_name
from kabale._rules.game import Game
from kabale._runs.grades import GradedRow, Grading, Record, graded
from kabale._solving.searches import can_shorten

_LEVELS = "Cut the scale into this many equal levels.  [default: 3]"
_LEAVE_OUT = "Leave out the short solution and its par, which take most of the time."
grade_options = together(
    click.option("--levels", type=Count(1), default=3, help=_LEVELS),
    click.option("--fair", is_flag=True, help="Play each deal by the hints, without peeking."),
    click.option("--no-solutions", "solutions", flag_value=False, default=True, help=_LEAVE_OUT),
)


@click.command("grade", epilog=deals.DEAL_HELP)
@game_options
@click.argument("deal", required=False)
@deals.after_option
@deals_from_option
@deals.order_option
@deals.numbered_cards_option
@numbering_option
@grade_options
@working_options
def command(game: Game, deal: str | None, after: str | None, as_json: bool, **options: Any) -> None:
    """Say how hard a deal is, or each deal of a file.

    The rating is the share of the winnable deals that are easier, in per cent, by how often
    fallible players win them. No grade has been tested on people. A table's other columns are kept,
    and one of rules, such as draw, applies to its row.

    \b
    kabale grade klondike 42 --fair
    kabale grade klondike --deals-from deals.txt --levels 5 --no-solutions --csv grades.csv
    """
    if (deal is None) == (options["deals_from"] is None) or (after and deal is None):
        raise click.UsageError("give either DEAL, perhaps with --after, or --deals-from FILE")
    grader = Grading(options.pop("levels"), options.pop("fair"), options.pop("solutions"))
    if deal is not None:
        deal = Notation.of(None, options.pop("numbering"), None).named(deal)
        notation = options.pop("order"), options.pop("numbered_cards")
        given = deals.read_given(game, deal, after, *notation).in_full("grade")
        is_number = is_deal_name(deal) and not given.played
        options["deals_from"] = [deal if is_number else given.position]

    def show(found: list[GradedRow]) -> None:
        by_rules: dict[Game, list[Record]] = {}
        for row in found:
            record = row.cells
            numbering = NUMBERINGS.get(record.pop("numbering"))
            record["deal"] = numbering and numbering.deal_name(record["deal"])
            record["line"] = record["line"] if deal is None else None
            by_rules.setdefault(row.position.game, []).append(record)
        by_rules = by_rules or {game: []}
        if as_json:
            click.echo(json.dumps(_json(list(by_rules), found, options["seed"])))
        else:
            is_brief = bool(options["csv"])
            texts = [grades_text(*part, grader.levels, is_brief) for part in by_rules.items()]
            click.echo("\n\n".join(texts))
        for part in by_rules.items():
            warn_of_high_par(*part)

    run_and_show(lambda: graded(game, grader, **options), show)


def _json(games: list[Game], found: list[GradedRow], seed: int) -> dict[str, Any]:
    """As in a sweep's, `rules` is null if there are several sets."""
    keys = {"game": games[0].name, "rules": games[0].rules if len(games) == 1 else None}
    records = [
        row.cells | row.steps | {"rules": row.position.game.rules} | row.kept for row in found
    ]
    return keys | origin_json(0, seed) | {"deals": records}


def warn_of_high_par(game: Game, found: list[Record]) -> None:
    if not can_shorten(game) and any(record.get("par") for record in found):
        note = "Under these rules, each solution is the first found, and par is high."
        click.echo(note, err=True)


def grades_text(game: Game, found: list[Record], levels: int, is_brief: bool) -> str:
    if is_brief:
        counts = Counter(record["difficulty"] or record["verdict"] for record in found)
        words = (word for word in (*DIFFICULTIES, "lost", "unknown") if counts[word])
        texts = [", ".join(f"{counts[word]:,} {word}" for word in words)]
    else:
        texts = [_text(record, levels) for record in found]
    between = "\n\n" if any("\n" in text for text in texts) else "\n"
    return between.join([str(game), *texts])


def _text(record: Record, levels: int) -> str:
    name = "This deal"
    if record["deal"]:
        name = f"Deal {record['deal']}"
    elif record.get("line"):
        name = f"The deal on line {record['line']}"
    if not record["level"]:
        return f"{name}: {record['verdict']}"
    words = [f"{name}: {record['difficulty']}", f"rating {record['rating']}"]
    if levels != 3:
        words.append(f"level {record['level']} of {levels}")
    if record.get("par") is not None:
        words.append(f"par {record['par']}")
    if record.get("fair") is not None:
        words.append("fair" if record["fair"] else "not fair: the hints lose it")
    if record.get("least_chance") is not None:
        words.append(f"least chance {record['least_chance']:.0%}")
    lines = [", ".join(words), *filter(None, [record.get("board")])]
    for title, key in ("Solution", "moves"), ("By the hints", "fair_moves"):
        moves = record.get(key)
        if moves:
            lines.append(textwrap.fill(f"{title}: {' '.join(moves)}", 88, break_on_hyphens=False))
    return "\n".join(lines)
