"""The published tables of what can be won, with peeking and without, as Markdown."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from cells import Row, first_deal, paired, points, rate, start, table
from kabale import Game, Klondike, Scorpion
from study import summary

# Blake and Gent, "The Winnability of Klondike Solitaire and Many Other Patience Games", JAIR 85,
# 2026: the middle of each interval in per cent, for draws 1 to 7.
BLAKE_AND_GENT = {
    "": (90.480, 88.620, 81.945, 69.337, 53.434, 35.854, 23.779),
    ", no worrying back": (90.204, 88.289, 81.524, 68.723, 52.638, 34.982, 22.952),
}
LAYOUTS = ("4x3", "3x4", "3x3", "0x0")
GAMES = ("klondike", "scorpion")
HEADLINE = ("Scorpion", "Klondike, draw 1", "Klondike, draw 3")


class Bracket(NamedTuple):
    """The best chance without peeking lies between the first two."""

    master: Row | None
    ceiling: Row
    all_seeing: Row


def brackets() -> dict[str, Bracket]:
    """Each set of rules has the ceiling of its highest effort, be that the lowest or not."""

    def like(ceiling: Row, strategy: str, *studies: str) -> Iterator[Row]:
        for row in (row for name in studies for row in summary(name)["rates"].values()):
            if (_game(row), row["strategy"]) == (_game(ceiling), strategy):
                yield row

    found = {}
    for name, efforts in _ceilings().items():
        row = efforts[max(efforts)]
        master = next(like(row, "master", "master"), None)
        found[name] = Bracket(master, row, next(like(row, "perfect", *GAMES)))
    return found


def _game(row: Row) -> Game:
    game: Game = {"klondike": Klondike, "scorpion": Scorpion}[row["game"]](**row["rules"])
    return game


def _ceilings() -> dict[str, dict[int, Row]]:
    found: dict[str, dict[int, Row]] = {}
    for label, row in summary("ceiling")["rates"].items():
        row |= {"rate": row["bound"], "unknown": 0}
        found.setdefault(label.rpartition(", effort")[0], {})[row["effort"]] = row
    return found


def _bracket_table(names: Iterable[str]) -> str:
    header = (
        "Game",
        "Won by `master`",
        "Ceiling without peeking",
        "Winnable with every card known",
    )
    found = {name: brackets()[name] for name in names}
    rows = [(name, *(rate(row) if row else "" for row in each)) for name, each in found.items()]
    columns = zip(*found.values(), strict=True)
    master, ceiling, all_seeing = (first_deal(filter(None, column)) for column in columns)
    note = f"The deals of the three columns start at numbers {master}, {ceiling} and {all_seeing}."
    return table(header, rows, note=note)


def headline() -> str:
    return _bracket_table(HEADLINE)


def bracket() -> str:
    return _bracket_table(brackets())


def efforts() -> str:
    rows = (
        (name, effort, f"`{row['method']}`", f"{row['deals']:,}", rate(row))
        for name, found in _ceilings().items()
        for effort, row in sorted(found.items())
    )
    note = start(*summary("ceiling")["rates"].values())
    return table(("Game", "Effort", "Method", "Deals", "Ceiling"), rows, note=note)


def scorpion() -> str:
    study = summary("scorpion")
    rates, differences = study["rates"], study["differences"]
    rows = []
    for layout in LAYOUTS:
        gain = differences[f"choosing the reserve's moment at {layout}"]
        both = paired(rates[f"{layout} anytime"], rates[f"{layout} stuck"], gain)
        rows.append((f"`{layout}`", f"{gain['deals']:,}", *map(rate, both), points(gain)))
    default, gain = rates["4x3 anytime"], differences["removing finished suits"]
    removed, kept = paired(default, rates["4x3 anytime, keep suits"], gain)
    note = (
        f"{start(*rates.values())} On {default['deals']:,} of them, the default rules give "
        f"**{rate(default)}**.\nOn {gain['deals']:,}, `--keep-suits` gives {rate(kept)} against "
        f"their {rate(removed)}: {gain['only_a']:,} are won only\nif finished suits leave, and "
        f"{gain['only_b']:,} only if they stay."
    )
    header = "Hidden", "Deals", "Reserve at any time", "Only when stuck", "Difference, in points"
    return table(header, rows, note=note)


def draws() -> str:
    study = summary("klondike")
    rates = study["rates"]
    rows = []
    for draw in range(1, 8):
        gain = study["differences"][f"worrying back at draw {draw}"]
        both = paired(rates[f"draw {draw}"], rates[f"draw {draw}, no worrying back"], gain)
        theirs = (f"{published[draw - 1]:.3f}" for published in BLAKE_AND_GENT.values())
        rows.append((draw, f"{gain['deals']:,}", *map(rate, both), points(gain), *theirs))
    default = rates["draw 3"]
    note = (
        f"{start(*rates.values())} On {default['deals']:,} of them, draw 3 with worrying back "
        f"gives **{rate(default)}**."
    )
    ours = "With worrying back", "Without", "Difference"
    return table(("Draw", "Deals", *ours, "Blake and Gent, with", "Without"), rows, note=note)


def passes() -> str:
    rates = summary("klondike")["rates"]
    rows = (
        [draw, *(rate(rates[f"draw {draw}, passes {n}"]) for n in (1, 2, 3))] for draw in (1, 3)
    )
    note = start(*rates.values())
    return table(("Draw", "One pass", "Two passes", "Three passes"), rows, note=note)


def house_rules() -> str:
    rates = summary("house_rules")["rates"]
    rows = []
    for label, row in rates.items():
        if row["strategy"] == "perfect":
            rules = label.removesuffix(" perfect")
            rows.append((rules, f"{row['deals']:,}", rate(row), rate(rates[f"{rules} tips"])))
    header = "Rules", "Deals", "Winnable", "Won by `tips`"
    return table(header, rows, note=start(*rates.values()))


def provenance() -> str:
    rows = []
    for name in ("scorpion", "klondike", "house_rules", "strategies", "advice", "master"):
        study = summary(name)
        minutes = sum(row["seconds"] for row in study["rates"].values()) / 60
        rows.append(
            (f"`{study['command']}`", study["version"], study["hardware"], f"{minutes:.0f}")
        )
    return table(("Command", "Version", "Hardware", "Minutes"), rows, words=3)


RATE_TABLES = (headline, bracket, efforts, scorpion, draws, passes, house_rules, provenance)
