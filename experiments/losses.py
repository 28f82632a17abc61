"""Why deals are lost, and how many of the losses have a proof that the checker accepts."""

import argparse
import time
from collections import Counter
from statistics import median
from typing import Any

import kabale
from kabale import Game, Klondike, Position, Reason, Scorpion
from kabale._losses.checker import HEAD_LINES
from kabale._losses.proofs import Prover
from kabale._losses.reasons import blocked_by, rule_to_blame
from kabale._stopping import StopFlag
from study import MAX_NODES, deals_with, parse_options, save

FIRST = 1_400_000_000
GAMES: dict[str, tuple[Game, int]] = {
    "Scorpion, 4x3": (Scorpion(), 3000),
    "Scorpion, only when stuck": (Scorpion(reserve="stuck"), 300),
    "Klondike, draw 3": (Klondike(), 1000),
    "Klondike, draw 1": (Klondike(draw=1), 300),
    "Klondike, no worrying back": (Klondike(worry_back=False), 200),
    "Klondike, draw 3, three passes": (Klondike(passes=3), 100),
    "Klondike, draw 1, one pass": (Klondike(draw=1, passes=1), 50),
}


def kind_of(position: Position, reason: Reason | None) -> str:
    if reason is None:
        return "none, but easier rules win" if rule_to_blame(position) else "none"
    if isinstance(position.game, Klondike):
        return "columns and stock" if set(reason.cards) & set(position._talon) else "columns alone"
    if len(reason.cards) == 2:
        return "a card above its face-down successor"
    face_up = {card for column in position.view().tableau for card in column}
    waiting = set(blocked_by(position, reason.cards)) & {*face_up, *position._talon}
    return "a king without a space" if any(c.rank == 13 for c in waiting) else "a ring of cards"


def measure(game: Game, count: int) -> dict[str, Any]:
    positions = list(map(game.deal, deals_with("lost", game, count, FIRST)))
    prover = Prover(game, MAX_NODES, StopFlag())
    kabale.explain(positions[0])
    start = time.process_time()
    reasons = list(map(kabale.explain, positions))
    explained = time.process_time()
    sizes = [len(proof) - HEAD_LINES for proof in map(prover.prove, positions) if proof]
    proved = time.process_time()
    return {
        "deals": count,
        "sizes": dict(sorted(Counter(len(each.cards) for each in reasons if each).items())),
        "kinds": dict(Counter(map(kind_of, positions, reasons)).most_common()),
        "milliseconds_a_reason": round(1000 * (explained - start) / count, 1),
        "certified": len(sizes),
        "median_dead_ends": median(sizes),
        "milliseconds_a_proof": round(1000 * (proved - explained) / count, 1),
    }


options = parse_options(argparse.ArgumentParser(description=__doc__))
found = {}
for label, (game, count) in GAMES.items():
    found[label] = measure(game, 1 if options.quick else count)
    print(f"{label}: {found[label]}", flush=True)
    save(options.results / "losses.json", first=FIRST, games=found)
