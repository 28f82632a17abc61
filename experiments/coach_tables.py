"""The tables of docs/winning.md, as Markdown."""

from cells import Row, paired, points, start, table
from kabale import Klondike, Scorpion
from kabale._players.coach_rules import card_for
from study import summary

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
    header = "Game", "Deals", *(f"`{name}`" for name in names)
    return table(header, rows, note=start(*rates.values()))


def _rate(row: Row) -> str:
    low, high = row["interval"]
    return f"{row['rate']:.1%} ± {50 * (high - low):.1f}"


def _example(name: str) -> str:
    words = summary("examples")["examples"][name]
    picture = f"images/winning/{name.replace(' ', '-')}.svg"
    return f'<img src="{picture}" width="330" alt="The table"><br>{words}'


def _worth(label: str, rule: str) -> str:
    study = summary("advice")
    rates, gain = study["rates"], study["differences"][f"{label} over coach:no-{rule}"]
    with_it, without = paired(rates[f"{label} coach"], rates[f"{label} coach:no-{rule}"], gain)
    return f"{points(gain)}<br>{with_it['rate']:.2%} with it,<br>{without['rate']:.2%} without"


def _card(label: str) -> str:
    rows = [
        (
            f"**{rule.sentence}** (`{rule.name}`)",
            _example(f"{label} {rule.name}"),
            _worth(label, rule.name),
        )
        for rule in card_for(COACHED[label]).rules
    ]
    note = start(summary("advice")["rates"][f"{label} coach"])
    return table(("Rule", "Example", "Worth"), rows, words=2, note=note)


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
