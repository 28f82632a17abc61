"""All that is remembered of a run's rows. Its size does not grow with the number of deals."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from kabale._engine.memory import Array
from kabale._runs.deal_features import FEATURES
from kabale._runs.deals import Deals
from kabale._runs.rows import SCORES, UNCOUNTED, Rows
from kabale._runs.spec import Settings
from kabale._statistics import CONTINUITY, Interval, mean_interval, tango
from kabale._stopping import LOST, UNKNOWN, WON

_HARDEST_KEPT = 10
_EXAMPLES_KEPT = 10
_FEATURE_VALUES = 256
STAKE = 52  # dollars for the deck, in Vegas play
PRIZE = 5  # and for each card on a foundation
VEGAS_NOTE = f"Vegas play pays ${PRIZE} for each card that comes home, less ${STAKE} for the deck."
SCORE_HEADER = ("Mean cards", "95% interval", "Vegas, $", "95% interval")


class Checkpoint(NamedTuple):
    deals: int
    won: int
    unknown: int


class HardDeal(NamedTuple):
    nodes: int
    verdict: int
    name: str


def checkpoints(start: int, stop: int) -> Iterator[int]:
    """The round numbers above `start` and up to `stop`, one to two per cent apart:
    10, 11, ... 100, 102, ... 200, 205, ... 500, 510, ... 1000, 1020, ...
    """
    deals = max(start, 9)
    while True:
        unit = 10 ** (len(str(deals)) - 1)
        step = max(1, unit // {1: 50, 2: 20, 3: 20, 4: 20}.get(deals // unit, 10))
        deals = (deals // step + 1) * step
        if deals > stop:
            return
        yield deals


class Score(NamedTuple):
    """A mean number of cards, or with no stake a difference of two, and what it is worth."""

    cards: float | None
    interval: Interval | None
    stake: int

    @property
    def dollars(self) -> float | None:
        return None if self.cards is None else PRIZE * self.cards - self.stake

    @property
    def dollars_interval(self) -> Interval | None:
        if self.interval is None:
            return None
        return PRIZE * self.interval[0] - self.stake, PRIZE * self.interval[1] - self.stake

    def cells(self) -> list[str]:
        """Under SCORE_HEADER."""
        cells = []
        for value, interval, form in (
            (self.cards, self.interval, "z.2f" if self.stake else "+z.2f"),
            (self.dollars, self.dollars_interval, "+z.2f"),
        ):
            ends = " to ".join(format(end, form) for end in interval or ())
            cells += ["-" if value is None else format(value, form), ends or "-"]
        return cells


class CardSums:
    """Of one strategy's cards, or of a's less b's. Deals left open count both ways."""

    def __init__(self, is_difference: bool) -> None:
        self._fewest = -52 if is_difference else 0
        self._stake = 0 if is_difference else STAKE
        self._sums = np.zeros((3, 2), np.int64)
        """For the cards as found, at their least and most: the sum, and that of squares."""
        self.deals = self.open = 0

    def add(self, found: Array, least: Array, most: Array) -> None:
        for sums, values in zip(self._sums, np.array([found, least, most], np.int64), strict=True):
            sums += values.sum(), values @ values
        self.deals += len(found)
        self.open += int((least < most).sum())

    def score(self, is_sample: bool) -> Score:
        if not self.deals:
            return Score(None, None, self._stake)
        found, least, most = self._sums.tolist()
        low = mean_interval(least[0], least[1], self.deals, self._fewest, 52)[0]
        high = mean_interval(most[0], most[1], self.deals, self._fewest, 52)[1]
        return Score(found[0] / self.deals, (low, high) if is_sample else None, self._stake)


class StrategyTally:
    def __init__(self, settings: Settings) -> None:
        self._deals = settings.deals
        self.won = self.unknown = self.nodes = 0
        self.circles: int | None = 0
        """The games that went round in circles; None if some stored rows do not say."""
        self.effort = np.zeros((3, 65), np.int64)
        """Deals, by verdict and by the bit length of their node count."""
        self.by_feature = {
            name: np.zeros((3, _FEATURE_VALUES), np.int64) for name in FEATURES if settings.features
        }
        """Deals, by verdict and by the feature's value."""
        self.cards = CardSums(is_difference=False)
        self.hardest: list[HardDeal] = []
        self.checkpoints: list[Checkpoint] = []

    def add(self, games: Rows) -> None:
        verdicts = games["verdict"]
        circled = games["circled"]
        self._note_checkpoints(games)
        self._note_hardest(games)
        _count(self.effort, verdicts, np.frexp(games["nodes"])[1])
        for name, table in self.by_feature.items():
            _count(table, verdicts, games[name])
        self.won = int(self.effort[WON].sum())
        self.unknown = int(self.effort[UNKNOWN].sum())
        self.nodes += int(games["nodes"].sum())
        if "cards" in games.columns:
            self.cards.add(games["cards"], games["cards"], games["upper_bound"])
        if self.circles is not None:
            self.circles = None if UNCOUNTED in circled else self.circles + int(circled.sum())

    def _note_checkpoints(self, games: Rows) -> None:
        due = list(checkpoints(games.start, games.stop))
        if due:
            last = np.array(due) - games.start - 1
            won = self.won + (games["verdict"] == WON).cumsum()[last]
            unknown = self.unknown + (games["verdict"] == UNKNOWN).cumsum()[last]
            self.checkpoints += map(Checkpoint, due, won.tolist(), unknown.tolist())

    def _note_hardest(self, games: Rows) -> None:
        nodes = games["nodes"]
        verdicts = games["verdict"]
        to_beat = self.hardest[-1].nodes if len(self.hardest) == _HARDEST_KEPT else -1
        hard = np.flatnonzero(nodes > to_beat)
        for row in hard[np.argsort(-nodes[hard], kind="stable")[:_HARDEST_KEPT]].tolist():
            name = games.deal_name(row, self._deals)
            self.hardest.append(HardDeal(int(nodes[row]), int(verdicts[row]), name))
        self.hardest.sort(key=lambda deal: -deal.nodes)
        del self.hardest[_HARDEST_KEPT:]


class PairTally:
    """Of two strategies, a and b, on the same deals."""

    def __init__(self, deals: Deals) -> None:
        self._deals = deals
        self.table = np.zeros((3, 3), np.int64)
        """Deals by both verdicts: `table[WON, LOST]` were won by a and lost by b."""
        self.cards = CardSums(is_difference=True)
        self.examples: tuple[list[str], list[str]] = [], []
        """The first few deals that only a won, and that only b won."""

    def add(self, a: Rows, b: Rows) -> None:
        _count(self.table, a["verdict"], b["verdict"])
        if "cards" in a.columns and "cards" in b.columns:
            cards, bound = (a[name].astype(np.int64) for name in SCORES)
            self.cards.add(cards - b["cards"], cards - b["upper_bound"], bound - b["cards"])
        for names, winner, loser in zip(self.examples, (a, b), (b, a), strict=True):
            room = _EXAMPLES_KEPT - len(names)
            if room:
                found = np.flatnonzero((winner["verdict"] == WON) & (loser["verdict"] != WON))
                names += [a.deal_name(row, self._deals) for row in found[:room].tolist()]

    def only(self, a_wins: Sequence[int], b_wins: Sequence[int]) -> tuple[int, int]:
        """How many deals only a won and only b won, if these verdicts count as their wins."""
        a, b = ([verdict in wins for verdict in range(3)] for wins in (a_wins, b_wins))
        both = self.table[a][:, b].sum()
        return int(self.table[a].sum() - both), int(self.table[:, b].sum() - both)

    def interval(self, correction: float) -> Interval:
        """Tango's, however the unknown deals turn out."""
        deals = int(self.table.sum())
        worst = self.only([WON], [WON, UNKNOWN])
        best = self.only([WON, UNKNOWN], [WON])
        return tango(*worst, deals, correction)[0], tango(*best, deals, correction)[1]


def _count(table: Array, verdicts: Array, values: Array) -> None:
    cells = table.shape[1] * verdicts.astype(np.int64) + values
    table += np.bincount(cells, minlength=table.size).reshape(table.shape)


class Tally:
    """The summary of a run's first `deals` deals."""

    def __init__(self, settings: Settings, precision: float | None) -> None:
        self.settings = settings
        self.correction = CONTINUITY if precision else 0
        """For the intervals, if the run has ever been told to stop at a precision."""
        self.deals = 0
        self.players = [StrategyTally(settings) for _ in range(settings.players)]
        self.strategies = self.players[: len(settings.strategies)]
        self.solver = None if settings.solver is None else self.players[settings.solver]
        pairs = combinations(range(len(self.strategies)), 2)
        self.pairs = {pair: PairTally(settings.deals) for pair in pairs}
        self.sums = settings.findings.sums(settings.game)
        """The strategy's own summary, if the run's main figure is not the win rate."""
        self.winnable = 0
        """In a comparison with the solver, the deals that it or any strategy has won."""
        self.open = 0
        """In a comparison, the deals that nobody has won and the solver left unknown."""

    @property
    def is_sample(self) -> bool:
        return not self.settings.deals.why_no_sample(self.deals)

    def in_brief(self) -> str:
        """The figures so far, for the progress bar."""
        if self.sums:
            return self.sums.in_brief(self.correction)
        return "won " + " ".join(f"{each.won / self.deals:.2%}" for each in self.strategies)

    def add(self, rows: Rows) -> None:
        assert rows.start == self.deals, "rows must come in deal order"
        if self.settings.kind == "compare" and self.solver:
            self._count_winnable(rows)
        if self.sums:
            self.sums.add(rows.of(0).columns, rows.start)
        for index, player in enumerate(self.players):
            player.add(rows.of(index))
        for (a, b), pair in self.pairs.items():
            pair.add(rows.of(a), rows.of(b))
        self.deals = rows.stop

    def _count_winnable(self, rows: Rows) -> None:
        solver = rows["verdict"][self.settings.solver]
        won = (rows["verdict"] == WON).any(axis=0)
        impossible = np.flatnonzero(won & (solver == LOST))
        if impossible.size:
            deal = rows.deal_name(int(impossible[0]), self.settings.deals)
            raise AssertionError(f"a strategy won deal {deal}, which the solver calls lost")
        self.winnable += int(won.sum())
        self.open += int((~won & (solver == UNKNOWN)).sum())
