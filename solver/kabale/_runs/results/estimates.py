"""The win rate of one strategy, and those of several on the same deals."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Self

from kabale._errors import InputError
from kabale._render.tables import Displayed, Summary, Table, duration, with_interval
from kabale._rules.game import Game
from kabale._runs.results.difference import Difference, adjusted, pairs_remarks, pairs_tables
from kabale._runs.results.run import Run
from kabale._runs.results.tally import SCORE_HEADER, PairTally, Score
from kabale._runs.rows import Rows
from kabale._statistics import CONTINUITY, Interval, wilson

if TYPE_CHECKING:
    import pandas as pd

_DEALS_AT_ONCE = 1 << 20
_EXAMPLES_SHOWN = 5


@dataclass(frozen=True)
class Estimate(Displayed):
    """How often one strategy won a range of deals. Only the solver leaves any `unknown`."""

    game: Game
    strategy: str
    numbering: str
    first: int
    deals: int
    won: int
    lost: int
    unknown: int
    nodes: int
    """The work done, summed over the deals."""
    seconds: float = field(compare=False)
    """The wall time of all the run's sittings, without start-up or compiling."""
    _run: Run = field(repr=False, compare=False)
    _index: int = field(repr=False, compare=False)

    @classmethod
    def _of(cls, run: Run, index: int = 0) -> Self:
        settings = run.settings
        games = run.tally.strategies[index]
        return cls(
            game=settings.game,
            strategy=settings.strategies[index],
            numbering=settings.deals.keys()["numbering"],
            first=settings.deals.first,
            deals=run.tally.deals,
            won=games.won,
            lost=run.tally.deals - games.won - games.unknown,
            unknown=games.unknown,
            nodes=games.nodes,
            seconds=run.seconds,
            _run=run,
            _index=index,
        )

    @property
    def rate(self) -> float:
        """won / deals."""
        return self.won / self.deals if self.deals else math.nan

    @property
    def interval(self) -> Interval | None:
        """Wilson's 95% interval. The low end counts unknown deals as lost, the high end as won.

        None if the deals are no random sample: repeats, or numbers of `microsoft` or `exact`.
        """
        return self._wilson(self.deals, self.unknown)

    @property
    def share_of_winnable(self) -> float | None:
        """In a comparison with the solver, won / the deals known to be winnable; otherwise None."""
        winnable = self._run.tally.winnable
        return self.won / winnable if winnable else None

    @property
    def share_interval(self) -> Interval | None:
        """The 95% interval of `share_of_winnable`, however the unknown deals turn out."""
        tally = self._run.tally
        if not tally.winnable:
            return None
        return self._wilson(tally.winnable + tally.open, self.unknown or tally.open)

    @property
    def circles(self) -> int | None:
        """How many of the lost games went round in circles; None if a stored run did not count."""
        return self._run.tally.strategies[self._index].circles

    @property
    def certified(self) -> int | None:
        """With `verify`, how many of the solver's losses had a proof that the checker accepted."""
        return self._run.certified if self._peeks else None

    @property
    def mean_cards(self) -> float | None:
        """With `score`, the cards on the foundations, or in finished suits; otherwise None."""
        return self._score.cards

    @property
    def cards_interval(self) -> Interval | None:
        """The 95% interval of `mean_cards`, however the deals that were left open turn out."""
        return self._score.interval

    @property
    def vegas(self) -> float | None:
        """With `score`, the mean net dollars a deal: 5 a card, less 52."""
        return self._score.dollars

    @property
    def vegas_interval(self) -> Interval | None:
        """The 95% interval of `vegas`."""
        return self._score.dollars_interval

    def versus(self, other: Estimate) -> Difference:
        """This rate less another, such as that of other rules, on the deals that both played."""
        if not isinstance(other, Estimate):
            raise InputError(f"versus takes another estimate, not a {type(other).__name__}")
        shared = self._shared_deals(other)
        if not shared:
            raise InputError(
                "these results cannot be paired: they need the same game and numbering, "
                "and some deal numbers in common, or else the same list of deals"
            )
        pair = PairTally(self._run.settings.deals)
        for start in shared[::_DEALS_AT_ONCE]:
            stop = min(start + _DEALS_AT_ONCE, shared.stop)
            pair.add(self._games(start, stop), other._games(start, stop))
        same_game = self.game == other.game
        a, b = (e.strategy if same_game else f"{e.strategy} in {e.game}" for e in (self, other))
        tallies = self._run.tally, other._run.tally
        is_sample = not any(each.settings.deals.why_no_sample(len(shared)) for each in tallies)
        return Difference._of(a, b, pair, is_sample, max(each.correction for each in tallies))

    def to_pandas(self) -> pd.DataFrame:
        """A row a deal: deal, verdict and nodes, and the columns that its options add."""
        listed = len(self._run.settings.strategies)
        of_comparison = ["strategy", "solver_verdict", "solver_nodes"]
        table = self._run.to_pandas().drop(columns=of_comparison, errors="ignore")
        return table.iloc[self._index :: listed].reset_index(drop=True)

    def _wilson(self, deals: int, unknown: int) -> Interval | None:
        tally = self._run.tally
        return wilson(self.won, deals, unknown, tally.correction) if tally.is_sample else None

    @property
    def _score(self) -> Score:
        return self._run.tally.strategies[self._index].cards.score(self._run.tally.is_sample)

    @property
    def _peeks(self) -> bool:
        return self._index == self._run.settings.solver

    @property
    def _who(self) -> str:
        if self._peeks:
            return "Perfect play with every card known"
        return f"{self.strategy}, which does not peek at hidden cards"

    def _shared_deals(self, other: Estimate) -> range:
        ours, theirs = ((each.game.name, each._run.settings.deals) for each in (self, other))
        if ours != theirs:
            return range(0)
        stop = min(self.first + self.deals, other.first + other.deals)
        return range(max(self.first, other.first), stop)

    def _games(self, start: int, stop: int) -> Rows:
        return self._run.rows(start - self.first, stop - self.first).of(self._index)

    def _summary(self) -> Summary:
        figures = {"Win rate": with_interval(self.rate, self.interval)} if self.interval else {}
        if self.mean_cards is not None:
            cards, cards_ends, dollars, dollars_ends = self._score.cells()
            figures |= {"Mean cards": (cards, cards_ends), "Vegas, $": (dollars, dollars_ends)}
        form = "{}  (95% interval {})" if self.interval else "{}"
        rows = [
            *([name, form.format(*figure)] for name, figure in figures.items()),
            ["Won", f"{self.won:,}"],
            ["Lost", f"{self.lost:,}"],
        ]
        if self._peeks:
            rows.append(["Unknown", f"{self.unknown:,}"])
        rows += [
            ["Nodes", f"{self.nodes:,}"],
            ["Time", duration(self.seconds)],
        ]
        heading = [str(self.game), f"{self._who}, on {self._run.which_deals()}"]
        return Summary(heading, [Table(None, rows, words=2)], self._run.remarks())


@dataclass(frozen=True)
class Comparison(Displayed):
    """Several strategies on the same deals. `comparison["tips"]` is the estimate of one."""

    game: Game
    deals: int
    strategies: list[Estimate]
    pairs: list[Difference]
    """One for each two of the `strategies`."""
    seconds: float = field(compare=False)
    _run: Run = field(repr=False, compare=False)

    @classmethod
    def _of(cls, run: Run) -> Self:
        tally = run.tally
        names = run.settings.strategies
        estimates = [Estimate._of(run, index) for index in range(len(names))]
        pairs = [
            Difference._of(names[a], names[b], pair, tally.is_sample, tally.correction)
            for (a, b), pair in tally.pairs.items()
        ]
        return cls(tally.settings.game, tally.deals, estimates, adjusted(pairs), run.seconds, run)

    def __getitem__(self, strategy: str) -> Estimate:
        return {estimate.strategy: estimate for estimate in self.strategies}[strategy]

    def only_won_by(self, strategy: str, other: str) -> list[int]:
        """The numbers of all the deals that one strategy won and the other did not."""
        names = [each.strategy for each in self.strategies]
        unknown = [name for name in (strategy, other) if name not in names]
        if unknown:
            raise InputError(f"{unknown[0]!r} did not play: choose from {', '.join(names)}")
        ours = self[strategy].to_pandas()
        theirs = self[other].to_pandas()
        return ours["deal"][(ours["verdict"] == "won") & (theirs["verdict"] != "won")].tolist()

    def to_pandas(self) -> pd.DataFrame:
        """A row for each deal and strategy, with the columns of the CSV file."""
        return self._run.to_pandas()

    def _tables(self) -> list[Table]:
        runs = [([each.strategy], each) for each in self.strategies]
        return rates_tables(["Strategy"], runs, ["won"], with_share=bool(self._run.tally.solver))

    def _summary(self) -> Summary:
        heading = [str(self.game), f"{self._run.which_deals()}, in {duration(self.seconds)}"]
        peeking = [each.strategy for each in self.strategies if each._peeks]
        who = f"Only {peeking[0]} peeks" if peeking else "No strategy peeks"
        tally = self._run.tally
        note = f"{who} at hidden cards."
        if tally.settings.solver is not None:
            note = f"With every card known, {tally.winnable:,} of the deals are winnable. {note}"
        examples = [
            [winner, loser, ", ".join(deals[:_EXAMPLES_SHOWN])]
            for pair in self.pairs
            for winner, loser, deals in (
                (pair.a, pair.b, pair.only_a_deals),
                (pair.b, pair.a, pair.only_b_deals),
            )
            if deals
        ]
        tables = self._tables() + pairs_tables(self.pairs)
        if examples:
            tables.append(Table(["Won by", "Not by", "The first such deals"], examples, words=3))
        return Summary(heading, tables, [*pairs_remarks(self.pairs), note, *self._run.remarks()])


def conclusion(runs: Mapping[str, Estimate]) -> str:
    """What some estimates come to. Each has a label, which is named only if its place is clear."""
    played = {label: each for label, each in runs.items() if each.deals}
    if not played:
        return "No deal was played."
    labels = sorted(played, key=lambda label: played[label].rate)
    ranked = [played[label] for label in labels]
    rates = [with_interval(each.rate, each.interval)[0] for each in ranked]
    if len(ranked) == 1:
        sentences = [f"The win rate is {rates[0]} ({labels[0]})."]
    elif ranked[0].rate == ranked[-1].rate:
        sentences = [f"Each win rate is {rates[0]}."]
    else:
        sentences = [f"The win rates go from {rates[0]} up to {rates[-1]}."]
        if all(_is_clearly_above(ranked[-1], other) for other in ranked[:-1]):
            sentences.append(f"Highest: {labels[-1]}.")
        if all(_is_clearly_above(other, ranked[0]) for other in ranked[1:]):
            sentences.append(f"Lowest: {labels[0]}.")
    if any(each.unknown for each in ranked):
        sentences.append("Unknown deals count as not won.")
    return " ".join(sentences)


def _is_clearly_above(a: Estimate, b: Estimate) -> bool:
    """Whether neither chance nor unknown deals explain it: their widest intervals lie apart."""
    if a.interval is None or b.interval is None:
        return False
    low_of_a = wilson(a.won, a.deals, a.unknown, CONTINUITY)[0]
    high_of_b = wilson(b.won, b.deals, b.unknown, CONTINUITY)[1]
    return low_of_a > high_of_b


def rates_tables(
    titles: Sequence[str],
    runs: Sequence[tuple[Sequence[str], Estimate]],
    counts: Sequence[str] = ("deals", "won", "unknown"),
    with_share: bool = False,
) -> list[Table]:
    """The win rates and, if there are any, the scores. Each run has a label under each title."""
    header = [*titles, *map(str.title, counts), "Win rate", "95% interval"]
    if with_share:
        header += ["Of winnable", "95% interval"]
    rates = [
        [
            *labels,
            *(f"{getattr(each, count):,}" for count in counts),
            *with_interval(each.rate, each.interval),
            *(_share(each) if with_share else ()),
        ]
        for labels, each in runs
    ]
    scores = [[*labels, *e._score.cells()] for labels, e in runs if e.mean_cards is not None]
    tables = (header, rates), ([*titles, *SCORE_HEADER], scores)
    return [Table(header, rows, words=len(titles)) for header, rows in tables if rows]


def _share(estimate: Estimate) -> tuple[str, str]:
    if estimate.share_of_winnable is None:
        return "-", "-"
    rate, interval = with_interval(estimate.share_of_winnable, estimate.share_interval)
    return rate, "" if estimate._peeks and not estimate.unknown else interval
