"""The review of one game: what each decision cost, and the luck of each card."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from kabale._advice.decisions import LEAST_MISTAKE, Decision, decisions_of
from kabale._advice.playouts import playout
from kabale._advice.reviewers import Reviewer, with_reviewer
from kabale._errors import InputError
from kabale._players.protocol import Strategy
from kabale._players.python_player import eyes
from kabale._players.registry import Wanted, find_strategy
from kabale._render.replay import Chart, Slip, page
from kabale._render.steps import describe
from kabale._render.tables import Displayed, Summary, Table, counted
from kabale._rules.game import Position, played_out
from kabale._rules.moves import Move
from kabale._rules.unseen import as_known
from kabale._solving.packing import pack_view

MISTAKES_TOLD = 5
SHARES = (
    "For a game like this, kabale has no tested chance of winning. In its place stands the share "
    "of the orders of the unknown cards that a short search wins with every card known, which is "
    "good only for ranking decisions."
)
_MEANING = (
    "A decision is judged by the cards that had been seen, against the move of master, which does "
    f"not peek. A cost below {100 * LEAST_MISTAKE:.0f} points may be its own error."
)


@dataclass(frozen=True)
class Review(Displayed):
    """One game, split into skill and luck. It ends at a chance of `win_chance - cost + luck`."""

    position: Position = field(repr=False)
    """The start, with any cards that the moves named."""
    moves: list[Move] = field(repr=False)
    strategy: str | None
    """Who played, unless the moves were given."""
    win_chance: float
    """How often `master`, which does not peek, wins from the start."""
    cost: float
    """The sum over the decisions, as is `luck`."""
    luck: float
    decisions: list[Decision] = field(repr=False)
    """One for each move, and one more if the strategy gave up with a chance left."""
    tested: bool = field(repr=False)
    """False where hints give no chance of winning. The figures then go by the share of sampled
    deals that a short search wins, with every card known."""

    @property
    def mistakes(self) -> list[Decision]:
        """The decisions that cost two points or more, the costliest first."""
        found = (each for each in self.decisions if each.cost >= LEAST_MISTAKE)
        return sorted(found, key=lambda each: -each.cost)

    @property
    def chances(self) -> list[float]:
        """The chance at the start, and after each move."""
        played = self.decisions[: len(self.moves)]
        return [self.win_chance, *(each._chance_after for each in played)]

    @property
    def _measure(self) -> str:
        return "Chance of winning" if self.tested else "Share that can be won"

    @property
    def _balance(self) -> list[tuple[str, str]]:
        end = self.decisions[-1]._chance_after if self.decisions else self.win_chance
        return [
            (f"{self._measure} at the start", f"{self.win_chance:.1%}"),
            ("Decisions", f"{-100 * self.cost:+z.1f}"),
            ("Luck", f"{100 * self.luck:+z.1f}"),
            ("At the end", f"{end:.1%}"),
        ]

    @property
    def _verdict(self) -> str:
        moves = counted(len(self.moves), "move")
        if self.strategy:
            moves += f" by {self.strategy}"
        if not self.mistakes:
            return f"In {moves}, none cost as much as {100 * LEAST_MISTAKE:.0f} points."
        return f"In {moves}, these cost the most:"

    def _summary(self) -> Summary:
        tables = [Table(None, self._balance)]
        if self.mistakes:
            rows = list(map(_cells, self.mistakes[:MISTAKES_TOLD]))
            tables.insert(0, Table(("move", "better", "what was wrong", "points"), rows, words=3))
        remarks = [*self._rules_in_words(), *self._luck_in_words()]
        remarks.append(_MEANING if self.tested else SHARES)
        return Summary([str(self.position.game), self._verdict], tables, remarks)

    def _rules_in_words(self) -> list[str]:
        numbers = defaultdict(list)
        for each in self.mistakes[:MISTAKES_TOLD]:
            if each.rule:
                numbers[each.rule].append(each.number)
        return [
            f"The coach's rule against move {' and '.join(map(str, sorted(moves)))}: {rule}"
            for rule, moves in numbers.items()
        ]

    def _luck_in_words(self) -> list[str]:
        tables = played_out(self.position, self.moves)
        sentences = []
        for name, sign in ("best", 1), ("worst", -1):
            most = max(self.decisions, key=lambda each: sign * each.luck, default=None)
            if most and most.move and sign * most.luck >= LEAST_MISTAKE:
                step = describe(tables[most.number - 1], most.move, tables[most.number])
                sentences.append(
                    f"The {name} luck, {100 * most.luck:+.1f} points, came with move "
                    f"{most.number}: {step.action} ({step.note})."
                )
        return [" ".join(sentences)] if sentences else []

    def _page(self, title: str) -> str:
        slips = [
            Slip(each.number, each.cost, f"{each.kind.capitalize()}. Better: {each._better}")
            for each in self.mistakes
        ]
        outcome = f"In points, decisions cost {100 * self.cost:z.0f}"
        outcome += f" and luck gave {100 * self.luck:+z.0f}."
        if slips and self.mistakes[0].move:
            worst = self.mistakes[0]
            outcome += f" The costliest is move {worst.number}: {worst.kind}."
        if self.decisions and self.decisions[-1].move is None:
            outcome += f" It gave up, though {self.decisions[-1]._better} was left to try."
        if not self.tested:
            outcome += f" {SHARES}"
        chart = Chart(self._measure, self.chances, slips)
        return page(self.position, self.moves, title, outcome, chart=chart)


def _cells(mistake: Decision) -> tuple[str, ...]:
    played = f"{mistake.number}. {mistake.move or 'gave up'}"
    return played, mistake._better, mistake.kind, f"{100 * mistake.cost:.1f}"


def review_moves(
    typed: Position, start: Position, moves: list[Move], depth: int | None = None, seed: int = 0
) -> Review:
    """`start` is `typed` with the cards that the moves named, each unknown until it shows."""
    tables = played_out(start, moves)
    if typed._shows_unseen:
        raise InputError("the board has a face-up ??: name that card")
    for number, table in enumerate(tables[:-1]):
        if table._shows_unseen:
            raise InputError(f"move {number} shows a card: name it after =, as in KS-1=6D")
    views = list(map(eyes(start, int(pack_view(as_known(typed)).known[0])), tables))
    return _review(start, moves, views, None, depth, seed)


def review_playout(start: Position, strategy: Wanted, depth: int | None, seed: int) -> Review:
    name = reviewable(find_strategy(strategy)).name
    moves = playout(start, strategy, seed).moves
    views = [table.view() for table in played_out(start, moves)]
    return _review(start, moves, views, name, depth, seed)


def reviewable(strategy: Strategy) -> Strategy:
    if strategy.peeks:
        raise InputError(
            f"{strategy.name} sees every card, and a review judges by the cards that have shown: "
            "choose a strategy that does not peek"
        )
    return strategy


def _review(
    start: Position,
    moves: list[Move],
    views: Sequence[Position],
    strategy: str | None,
    depth: int | None,
    seed: int,
) -> Review:
    """`views` has what the player knew at the start, and after each move.

    A strategy has played its game to the end, while a list of moves may stop anywhere.
    """
    gives_up = strategy is not None and not views[-1].is_won

    def work(reviewer: Reviewer) -> Review:
        chance = reviewer.chance(views[0])
        decisions = list(decisions_of(reviewer, views, moves, gives_up))
        return Review(
            position=start,
            moves=moves,
            strategy=strategy,
            win_chance=chance,
            cost=sum((each.cost for each in decisions), 0.0),
            luck=sum((each.luck for each in decisions), 0.0),
            decisions=decisions,
            tested=reviewer.gives_chances,
        )

    return with_reviewer(views[0], depth, seed, work)
