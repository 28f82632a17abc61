"""`grade` and `generate`: runs of the grader, on the scale of their rules."""

from __future__ import annotations

import hashlib
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, product
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zipfile import BadZipFile

import numpy as np

from kabale._advice.grading import DIFFICULTIES, Difficulty, Grader
from kabale._errors import InputError, Interrupted, KabaleError, true_or_false, whole_number
from kabale._formats.notation import Notation
from kabale._outputs import Output, WriteError
from kabale._rules.checks import of_one_game
from kabale._rules.game import Game, Position
from kabale._rules.moves import Move, length_of
from kabale._rules.transfers import transfers
from kabale._runs.api import DealSource, estimate
from kabale._runs.deals import NumberedDeals
from kabale._runs.own_deals import CheckedDeals, read_deals
from kabale._runs.results.estimates import Estimate
from kabale._runs.results.run import result_so_far
from kabale._runs.rows import ROWS, Rows, cells_of, csv_output, write_csv
from kabale._runs.spec import AnyPath, Job, RunOptions, Settings, check_game, inputs_of
from kabale._runs.sweeps import folder_of
from kabale._runs.terminal import CtrlC, note, progress_bar
from kabale._runs.workers.pools import Workers
from kabale._solving.methods import load
from kabale._solving.searches import DEFAULT_MAX_NODES

if TYPE_CHECKING:
    import pandas as pd

Record = dict[str, Any]
"""The cells of one deal's row."""
Steps = list[dict[str, str | int]]
_FIRST_REFERENCE = 2**61
_REFERENCE_DEALS = 2000
_REFERENCE_NODES = 1_000_000
_PATIENCE = 500_000  # deals in a row without a match; and all that a scale looks at
_TYPES: dict[str, Any] = {
    "rating": float,
    "player_rate": float,
    "least_chance": float,
    "fair": "boolean",
}
_TYPES |= {"level": "Int64", "par": "Int64"}


class Grading(Grader):
    """A grader that finds the scale of the rules."""

    def get_ready(self, game: Game, workers: int | None, progress: bool) -> None:
        name = hashlib.sha256(f"{game!r} {Grader().source(game)}".encode()).hexdigest()[:16]
        folder = _scales_folder()
        if folder:
            with suppress(OSError, ValueError, EOFError, BadZipFile):
                self.scale = np.load(io.BytesIO((folder / f"{name}.npz").read_bytes()))["scale"]
                return
        note("Grading the reference deals of these rules, which is done once.")
        job = _job(game, Grader(), _FIRST_REFERENCE, _REFERENCE_NODES)
        options = RunOptions(workers=workers, progress=progress)
        found = _matches(job, options, _REFERENCE_DEALS, _PATIENCE)
        self.scale = np.sort([rows["rating"].item() for rows in found])
        if folder:
            with suppress(OSError):  # its checksum shows if it is cut short, or written twice over
                np.savez(folder / f"{name}.npz", scale=self.scale)


def _scales_folder() -> Path | None:
    """That of the compiled players, whose name changes with their code."""
    folder: Path = load("_engine.cache:folder_for")(
        Path(load("_engine.table.play:__file__")).resolve()
    )
    return folder


@dataclass(frozen=True)
class GradedDeal:
    """A deal that can be won."""

    deal: int
    difficulty: Difficulty
    """The third of the scale in which its `rating` lies."""
    player_rate: float
    """The share of their 200 tries that the grading players won."""
    moves: list[Move] = field(repr=False)
    """A winning line that the plain rules have replayed: a short one, except under house rules.
    It is empty if solutions were left out."""
    position: Position = field(repr=False)
    rating: float
    """From 0 to 100: the share of the winnable deals of its rules that are easier, in per cent."""
    level: int = 1
    """From 1, when the scale is cut into `levels` equal parts."""
    fair_moves: list[Move] | None = field(default=None, repr=False)
    """With `fair`, the win of a player who follows the hints."""
    least_chance: float | None = None
    """With `fair`, the lowest chance of winning that the hints show on the way. It is None under
    rules for which they show none."""

    @property
    def par(self) -> int | None:
        """The length of `moves` without its redeals; None if solutions were left out."""
        return length_of(self.moves) if self.moves else None

    @property
    def steps(self) -> Steps:
        """`moves` as cards that go from pile to pile, which docs/solving.md says how to play."""
        return transfers(self.position, self.moves)

    @property
    def fair_steps(self) -> Steps | None:
        """The same for `fair_moves`."""
        return None if self.fair_moves is None else transfers(self.position, self.fair_moves)


class GradedRow(NamedTuple):
    """One of the user's deals."""

    position: Position
    cells: Record
    """Those that kabale fills."""
    kept: Record
    """Those of the user's table."""

    @property
    def steps(self) -> Record:
        """`steps` and `fair_steps`, for each that has its column of moves."""
        return {
            name.replace("moves", "steps"): moves and transfers(self.position, moves)
            for name, moves in self.cells.items()
            if name.endswith("moves")
        }


def grade(
    positions: Iterable[Position] | Game,
    *,
    levels: int = 3,
    fair: bool = False,
    solutions: bool = True,
    steps: bool = False,
    **options: Any,
) -> pd.DataFrame:
    """Grade deals, or games under way, on every core.

    The table has a row for each, in order, with the columns of docs/grading.md. The options are
    those of `estimate`, such as `workers`, `csv` and `out`.

    Args:
        positions: They must all have the same rules. Or give a game here, and a file or a list as
            `deals_from`. The rows then say where each deal came from, and keep a table's other
            columns. A column of rules changes those that the game leaves at their defaults.
        levels: Into how many equal parts `level` cuts the scale.
        fair: Also find out whether a player who follows the hints wins.
        solutions: Find a short win and its par, which takes most of the time.
        steps: Add the column `steps` for `moves`, and `fair_steps` for `fair_moves`.
    """
    import pandas as pd

    grader = Grading(levels, fair, solutions)
    columns = ["verdict", "nodes", *grader.findings.columns]
    if true_or_false("steps", steps):
        columns += [name.replace("moves", "steps") for name in columns if name.endswith("moves")]

    def table(found: list[GradedRow]) -> pd.DataFrame:
        records = [row.cells | (row.steps if steps else {}) | row.kept for row in found]
        has_origins = records and isinstance(positions, Game)
        rows = pd.DataFrame(records, columns=None if has_origins else columns)
        return rows.astype({name: _TYPES[name] for name in rows if name in _TYPES})

    if isinstance(positions, Game) != (options.get("deals_from") is not None):
        raise InputError("grade takes either positions, or a game and deals_from")
    if isinstance(positions, Game):
        game = positions
    else:
        checked = of_one_game(positions, "grade")
        first = next(checked, None)
        if first is None:
            return table([])
        game = first.game
        options["deals_from"] = chain([first], checked)
    with result_so_far(table):
        return table(graded(game, grader, **options))


def graded(
    game: Game,
    grader: Grader,
    *,
    deals_from: DealSource,
    order: str | None = None,
    numbering: str = "kabale",
    numbered_cards: str | None = None,
    **options: Any,
) -> list[GradedRow]:
    """The result so far, of a run that is cut short, is such a list too."""
    refused = options.keys() & {"strategy", "score", "features", "precision", "given"}
    if refused:
        raise InputError(f"grading takes no {min(refused)}")
    notation = Notation.of(order, numbering, numbered_cards)
    parts = read_deals(game, deals_from, notation, rules_may_vary=True)
    runs = _Runs(grader)
    if len(parts) == 1:
        runs.play(parts[0], **options)
    else:
        runs.play_all(parts, **options)
    return runs.rows()


class _Runs:
    """One for each set of rules, with their rows in the order of the user's file."""

    def __init__(self, grader: Grader) -> None:
        self._grader = grader
        self._done: list[tuple[CheckedDeals, Rows, Settings]] = []

    def play(self, part: CheckedDeals, **options: Any) -> None:
        def add(result: Estimate) -> None:
            run = result._run
            self._done.append((part, run.rows(0, run.tally.deals), run.settings))

        def so_far(result: Estimate) -> list[GradedRow]:
            add(result)
            return self.rows()

        options |= {"strategy": self._grader, "deals_from": part}
        with result_so_far(so_far):
            add(estimate(part.game, **options))

    def play_all(
        self, parts: list[CheckedDeals], csv: Any = None, out: Any = None, **options: Any
    ) -> None:
        """Each is stored in a folder of its own, and they share one CSV file."""
        if options.get("deals") is not None:
            raise InputError("these deals have several sets of rules, so leave out `deals`")
        paths = RunOptions(csv=csv, out=out)
        try:
            with csv_output(paths.csv, ROWS, inputs_of([], parts[0].source)) as output:
                try:
                    for part in parts:
                        folder = paths.out and paths.out / folder_of(part.game)
                        self.play(part, out=folder, **options)
                finally:
                    if output:
                        self._write(output)
        except KeyboardInterrupt:
            raise Interrupted(self.rows()) from None
        except WriteError as error:
            error.result = self.rows() or None
            raise

    def rows(self) -> list[GradedRow]:
        found = []
        for part, rows, settings in self._done:
            positions = part.positions(len(rows))
            for position, cells in zip(positions, _records(rows, settings), strict=True):
                kept = {name: cells.pop(name) for name in settings.deals.kept}
                found.append(GradedRow(position, cells, kept))
        return sorted(found, key=lambda row: row.cells["line"])

    def _write(self, output: Output) -> None:
        by_line = {
            line: (rows.between(offset, offset + 1), settings)
            for _, rows, settings in self._done
            for offset, line in enumerate(rows["line"].tolist())
        }
        for line in sorted(by_line):
            write_csv(output, *by_line[line])


def generate(
    game: Game,
    count: int = 10,
    *,
    first: int = 0,
    difficulty: Difficulty | None = None,
    levels: int = 3,
    level: int | None = None,
    fair: bool = False,
    solutions: bool = True,
    csv: AnyPath | None = None,
    workers: int | None = None,
    progress: bool = True,
) -> list[GradedDeal]:
    """The first `count` winnable deals from number `first` on, graded as by `grade`.

    Args:
        difficulty: Keep only deals of this third of the scale.
        level: Keep only deals of this one of the `levels`.
        fair: Keep only deals that a player who follows the hints wins.
        workers: How many cores to use; by default all. The result does not depend on it.

    Ctrl-C raises a KeyboardInterrupt whose attribute `result` has the deals so far.
    """
    check_game("generate", game)
    grader = Grading(levels, fair, solutions)
    count = whole_number("count", count, 1, 10**7)
    if difficulty is not None and difficulty not in DIFFICULTIES:
        raise InputError(f"difficulty must be easy, medium or hard, not {difficulty!r}")
    if difficulty and level is not None:
        raise InputError("give a difficulty or a level, and not both")
    chosen = range(101) if level is None else [whole_number("level", level, 1, grader.levels)]
    grader.wanted = set(product([difficulty] if difficulty else DIFFICULTIES, chosen))
    job = _job(game, grader, first, DEFAULT_MAX_NODES)
    found: list[GradedDeal] = []
    options = RunOptions(workers=workers, csv=csv, progress=progress)
    try:
        with csv_output(options.csv, ROWS, ()) as output:
            grader.get_ready(game, workers, progress)
            for rows in _matches(job, options, count, job.settings.deals.count):
                (cells,) = _records(rows, job.settings)
                cells |= {"position": game.deal(cells["deal"]), "moves": cells.get("moves", [])}
                names = cells.keys() & GradedDeal.__annotations__
                found.append(GradedDeal(**{name: cells[name] for name in names}))
                if output:
                    write_csv(output, rows, job.settings)
    except KeyboardInterrupt:
        raise Interrupted(found) from None
    except WriteError as error:
        error.result = found or None
        raise
    if len(found) < count:
        raise KabaleError("the deal numbers end at 2**64 - 1: start from a lower one")
    return found


def _job(game: Game, grader: Grader, first: int, max_nodes: int) -> Job:
    deals = NumberedDeals.of("kabale", first)
    settings = Settings(kind="estimate", game=game, deals=deals, max_nodes=max_nodes)
    return Job.of(settings, [grader])


def _matches(job: Job, options: RunOptions, count: int, deals: int) -> Iterator[Rows]:
    """One by one, the first so many deals that get a grade."""
    since = 0
    with (
        Workers(job, options, deals, CtrlC()) as workers,
        progress_bar(0, count, options.progress) as bar,
    ):
        for rows in workers.play(workers.blocks(range(deals)), lambda _: bar.update(0)):
            for offset in (rows.start + np.flatnonzero(rows["level"][0])).tolist():
                yield rows.between(offset, offset + 1)
                since = offset
                bar.update()
                count -= 1
                if not count:
                    return
            if rows.stop - since > _PATIENCE:
                raise KabaleError(
                    f"found no such deal in {_PATIENCE:,} from number "
                    f"{job.settings.deals.first + since}: under these rules there are too few"
                )


def _records(rows: Rows, settings: Settings) -> Iterator[Record]:
    names, cells = cells_of(rows, settings, blank=None, spell=str)
    for values in cells.tolist():
        record = dict(zip(names, values, strict=True))
        for name in record.keys() & {"moves", "fair_moves"}:
            words = (record[name] or "").split()
            record[name] = list(map(Move, words)) or None
        yield record
