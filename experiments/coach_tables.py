"""The tables of docs/winning.md, as Markdown."""

from kabale import Klondike, Scorpion
from kabale._players.coach_rules import card_for
from study import summary
from tables import Row, points, table

COACHED = {
    "draw 3": Klondike(),
    "draw 1": Klondike(draw=1),
    "three passes": Klondike(passes=3),
    "scorpion": Scorpion(),
}
SIGHTS = 2, 3, 4


def coach() -> str:
    rates = summary("advice")["rates"]
    names = "tips", *(f"coach:sees={sight}" for sight in SIGHTS), "coach"
    rows = [
        (
            label.capitalize(),
            f"{rates[f'{label} coach']['deals']:,}",
            *(_rate(rates[f"{label} {name}"]) for name in names),
        )
        for label in COACHED
    ]
    return table(("Game", "Deals", *(f"`{name}`" for name in names)), rows)


def _rate(row: Row) -> str:
    low, high = row["interval"]
    return f"{row['rate']:.1%} ± {50 * (high - low):.1f}"


def _example(name: str) -> str:
    words = summary("examples")["examples"][name]
    picture = f"images/winning/{name.replace(' ', '-')}.svg"
    return f'<img src="{picture}" width="330" alt="The table"><br>{words}'


def _card(label: str) -> str:
    worths = summary("advice")["differences"]
    rows = [
        (
            f"**{rule.sentence}** (`{rule.name}`)",
            _example(f"{label} {rule.name}"),
            points(worths[f"{label} over coach:no-{rule.name}"]),
        )
        for rule in card_for(COACHED[label]).rules
    ]
    return table(("Rule", "Example", "Worth"), rows, words=2)


def every_card() -> str:
    card = card_for(Klondike())
    rows = (f"**{card.first}**", _example("a way")), (f"**{card.last}**", _example("no way"))
    return table(("Rule", "Example"), rows, words=2)


def card_for_draw_3() -> str:
    return _card("draw 3")


def card_for_draw_1() -> str:
    return _card("draw 1")


def card_for_few_passes() -> str:
    return _card("three passes")


def card_for_scorpion() -> str:
    return _card("scorpion")


COACH_TABLES = (
    *(coach, every_card),
    *(card_for_draw_3, card_for_draw_1, card_for_few_passes, card_for_scorpion),
)
