"""Where a strategy loses its points, over many games."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, cast

from kabale._advice.chances import is_tested
from kabale._advice.kinds import Kind
from kabale._advice.review_findings import Reviews, ReviewSums, cost_column
from kabale._advice.reviews import SHARES
from kabale._render.tables import Displayed, Summary, Table, duration
from kabale._rules.game import Game
from kabale._rules.unseen import names_face_down
from kabale._runs.deals import Shuffles
from kabale._runs.results.run import Run
from kabale._statistics import Interval

if TYPE_CHECKING:
    import pandas as pd

_KIND_KEYS = ["kind", "cost", "interval", "examples"]
_MEANING = (
    "A cost is the chance of winning that a decision gives away, as master:depth={depth} rates it "
    "without peeking. To see an example, review that one deal with the same strategy."
)


@dataclass(frozen=True)
class StrategyReview(Displayed):
    """The means of a strategy's games, as fractions: `rate` is `win_chance - cost + luck`."""

    game: Game
    strategy: str
    depth: int
    """That of the master which reviewed them."""
    deals: int
    rate: float
    """The share of the games that the strategy won."""
    win_chance: float
    """The reviewer's chance at the start."""
    cost: float
    """What the decisions of a game gave away."""
    interval: Interval | None
    """The 95% interval of `cost`, unless the deals are no random sample."""
    luck: float
    """What the cards of a game added. It tends to 0."""
    luck_interval: Interval | None
    tested: bool = field(repr=False)
    """As for a `Review`."""
    seconds: float = field(compare=False)
    _run: Run = field(repr=False, compare=False)

    @classmethod
    def _of(cls, run: Run) -> Self:
        settings = run.settings
        tally = run.tally
        sums = cast(ReviewSums, tally.sums)
        deals = settings.deals
        knows_more = isinstance(deals, Shuffles) and names_face_down(deals.view)
        return cls(
            game=settings.game,
            strategy=settings.strategies[0],
            depth=cast(Reviews, settings.findings).depth,
            deals=tally.deals,
            rate=tally.strategies[0].won / tally.deals if tally.deals else float("nan"),
            win_chance=sums.mean("win_chance"),
            cost=sums.mean("cost"),
            interval=sums.interval(tally.correction) if tally.is_sample else None,
            luck=sums.mean("luck"),
            luck_interval=sums.interval_of("luck") if tally.is_sample else None,
            tested=is_tested(settings.game) and not knows_more,
            seconds=run.seconds,
            _run=run,
        )

    @property
    def kinds(self) -> pd.DataFrame:
        """A row for each `kind` of decision that came up, the costliest first: its `cost` in a
        game, the `interval` of that, and `examples`, each a dict of a `deal` and a move's `number`.
        """
        import pandas as pd

        return pd.DataFrame(self._kinds, columns=_KIND_KEYS)

    def to_pandas(self) -> pd.DataFrame:
        """A row a deal. docs/review.md has the columns."""
        return self._run.to_pandas()

    @cached_property
    def _kinds(self) -> list[dict[str, Any]]:
        run = self._run
        sums = cast(ReviewSums, run.tally.sums)
        rows = []
        for kind in Kind if self.deals else ():
            cost = sums.mean(cost_column(kind))
            interval = sums.interval_of(cost_column(kind)) if run.tally.is_sample else None
            examples = [
                {"deal": self._deal_at(each.offset), "number": each.number}
                for each in sums.examples[kind]
            ]
            if cost:
                rows.append((kind.value, cost, interval, examples))
        rows.sort(key=lambda row: -row[1])
        return [dict(zip(_KIND_KEYS, row, strict=True)) for row in rows]

    def _deal_at(self, offset: int) -> str:
        return self._run.rows(offset, offset + 1).deal_name(0, self._run.settings.deals)

    def _summary(self) -> Summary:
        remarks = self._run.remarks()
        if not self.deals:
            return Summary([str(self.game), "No deal was played."], [], remarks)
        heading = [
            str(self.game),
            f"{self.strategy} loses {100 * self.cost:z.1f} points a game, "
            f"on {self._run.which_deals()}",
        ]
        kinds = [
            [
                each["kind"],
                ", ".join("{deal} ({number})".format(**example) for example in each["examples"]),
                f"{100 * each['cost']:z.2f}",
                _ends(each["interval"]),
            ]
            for each in self._kinds
        ]
        measure = "Chance of winning" if self.tested else "Share that can be won"
        balance = [
            [f"{measure} at the start", f"{self.win_chance:.2%}", ""],
            ["Decisions", f"{-100 * self.cost:+z.2f}", _ends(self.interval, -1)],
            ["Luck", f"{100 * self.luck:+z.2f}", _ends(self.luck_interval)],
            ["Won", f"{self.rate:.2%}", ""],
            ["Time", duration(self.seconds), ""],
        ]
        header = "kind of decision", "example deals (move)", "points", "95% interval"
        tables = [Table(header, kinds, words=2), Table(None, balance)]
        meaning = _MEANING.format(depth=self.depth) if self.tested else SHARES
        return Summary(heading, tables, [meaning, *remarks])


def _ends(interval: Interval | None, sign: int = 1) -> str:
    if interval is None:
        return "-"
    low, high = sorted(100 * sign * end for end in interval)
    return f"{low:z.2f} to {high:z.2f}"
