"""Find a real position for each of the coach's rules, and draw it for docs/winning.md."""

import argparse
from collections.abc import Iterator
from itertools import pairwise
from typing import cast

import kabale
from coach_tables import COACHED
from kabale import Game, Move, Position
from kabale._advice.purposes import purpose_of
from kabale._players.built_in import bot_for
from kabale._players.coach import Advice, Coach, Way
from kabale._players.coach_rules import Rule, card_for, points_for
from kabale._players.options import read_options
from kabale._render.svg import table_svg
from kabale._render.terminal import spell
from kabale._rules.cards import UNSEEN
from kabale._rules.game import played_out, replay
from kabale._stopping import StopFlag
from study import ROOT, parse_options, save

SIGHT = 3
MOST_MOVES = 4
MOST_DEALS = 200
FOLDER = ROOT / "docs/images/winning"
Example = tuple[Position, str]


def coach(game: Game, *words: str) -> Coach:
    return cast(Coach, bot_for(game, read_options("coach", list(words)), 0, StopFlag()))


def views(game: Game, first: int = 0) -> Iterator[Position]:
    """Those of the coach's games in which a card has just turned up, and any stock is known."""
    for number in range(first, first + MOST_DEALS):
        start = game.deal(number)
        for before, table in pairwise(played_out(start, kabale.playout(start, "coach").moves)):
            view = table.view()
            is_known = not (game._traits.has_stock and UNSEEN in view._talon)
            if is_known and before.face_down != view.face_down and sum(view.face_down) > 1:
                yield view


def brief(line: list[Move]) -> list[Move]:
    return [move for move in line if move not in ("draw", "redeal")]


def stock_of(view: Position) -> str:
    if not view.game._traits.has_stock:
        return ""
    waste = f"Waste: {' '.join(view._others.waste)}. " if view._others.waste else ""
    return f"{waste}Stock: {' '.join(view._others.undealt) or 'empty'}.<br>"


def of_a_rule(game: Game, rule: Rule) -> Example:
    """A position in which this rule alone decides between two short ways."""
    rules = card_for(game).rules
    others = [each for each in rules if each != rule]
    players = coach(game), coach(game, f"no-{rule.name}")

    def told(advice: Advice, way: Way) -> str:
        return f"{points_for(way.counts, [rule]):+zg} to {', '.join(brief(advice.line))}"

    for view in views(game, 1 + rule.counted):  # each rule gets another deal
        ours, theirs = (player.advise(view) for player in players)
        if not all(0 < len(brief(each.line)) <= MOST_MOVES for each in (ours, theirs)):
            continue
        best = max(ours.ways, key=lambda way: points_for(way.counts, rules))
        rival = max(ours.ways, key=lambda way: points_for(way.counts, others))
        lead = points_for(best.counts, rules) - points_for(rival.counts, rules)
        if lead > 0 and brief(ours.line)[0] != brief(theirs.line)[0]:
            words = f"The rule gives {told(ours, best)} and {told(theirs, rival)}."
            return view, f"{stock_of(view)}{words} That puts the first ahead, by {lead:g} in all."
    raise SystemExit(f"no example of {rule.name} in {game}")


def of_a_way(game: Game, sees_one: bool) -> Example:
    player = coach(game, f"sees={SIGHT}")
    for view in views(game):
        line = player.advise(view).line
        length = SIGHT if sees_one else 1
        if len(brief(line)) == length and replay(view, line)._shows_unseen == sees_one:
            lead_in = f"The way is {', '.join(brief(line))}."
            if not sees_one:
                lead_in = f"No way has {SIGHT} moves or fewer."
            return view, f"{stock_of(view)}{lead_in} {purpose_of(view, line)}"
    raise SystemExit("no example of a way")


options = parse_options(argparse.ArgumentParser(description=__doc__))
found = {"a way": of_a_way(COACHED["draw 3"], True), "no way": of_a_way(COACHED["draw 3"], False)}
for label, game in COACHED.items():
    found |= {f"{label} {rule.name}": of_a_rule(game, rule) for rule in card_for(game).rules}
save(options.results / "examples.json", examples={n: spell(w) for n, (_, w) in found.items()})
if not options.quick:
    FOLDER.mkdir(exist_ok=True)
    for name, (view, _) in found.items():
        (FOLDER / f"{name.replace(' ', '-')}.svg").write_text(table_svg(view) + "\n", "utf-8")
