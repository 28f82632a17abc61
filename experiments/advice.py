"""The best advice that fits in five sentences: five features of a move, in order of priority.

Each round tries every feature, preferred or avoided, at every place in the list, and keeps the
best. A few deals weed out the poor lists first. The winner is then measured on other deals.
"""

import kabale
from kabale import Game, Klondike, Scorpion
from kabale._engine.table.features import FEATURES
from study import Study

FIRST, TUNED_FROM = 1_000_000_000, 3_000_000_000
SENTENCES = 5
HEATS = ((3000, 16), (20_000, 4), (100_000, 1))
"""The deals of each heat, and how many lists go on from it."""

Advice = tuple[tuple[str, int], ...]


def strategy(advice: Advice) -> str:
    """No feature reaches 100, so a later one only breaks the ties of those before it."""
    weights = (f"{name}={sign}e{2 * (len(advice) - n)}" for n, (name, sign) in enumerate(advice, 1))
    return f"weights:{','.join(weights)}"


def with_one_more(game: Game, advice: Advice) -> Advice:
    unused = [name for name in FEATURES[: FEATURES.index("face_down")] if name not in dict(advice)]
    lists = [
        (*advice[:place], (name, sign), *advice[place:])
        for name in (unused[:SENTENCES] if study.is_quick else unused)
        for sign in (1, -1)
        for place in range(len(advice) + 1)
    ]
    for deals, kept in [(5, 1)] if study.is_quick else HEATS:
        wins = {
            each: kabale.estimate(
                game, deals, strategy=strategy(each), first=TUNED_FROM, workers=1, progress=False
            ).won
            for each in lists
        }
        lists = sorted(wins, key=wins.__getitem__, reverse=True)[:kept]
    return lists[0]


study = Study("advice", __doc__)
for game in (Klondike(), Scorpion()):
    advice: Advice = ()
    for _ in range(SENTENCES):
        advice = with_one_more(game, advice)
    ours, tips = (
        study.estimate(f"{game.name} {label}", game, 10**6, strategy=name, first=FIRST)
        for label, name in (("advice", strategy(advice)), ("tips", "tips"))
    )
    study.difference(f"{game.name} advice over tips", ours, tips)
