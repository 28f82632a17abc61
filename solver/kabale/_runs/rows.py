"""The outcomes of consecutive deals as named columns, and the table that users get of them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kabale._engine.memory import Array
from kabale._outputs import Kind, Output
from kabale._players.findings import Column, Columns
from kabale._runs.deal_features import FEATURES
from kabale._runs.deals import NUMBERING_NAMES, ORIGINS, Deals
from kabale._runs.spec import FINDINGS, Settings
from kabale._runs.terminal import note
from kabale._solving.solution import VERDICTS
from kabale._version import __version__

OUTCOMES = {"verdict": Column("u1", words=VERDICTS), "nodes": Column("i8")}
SCORES = {"cards": Column("u1"), "upper_bound": Column("u1")}
UNCOUNTED = 2
"""In `circled`, which is otherwise 0 or 1: the release that played did not look for circles."""
MADE_BY = "made_by"
"""The last column of a CSV file."""
KEPT_KEY = "kept "
"""Among the columns of `Rows`, it marks those of the user's table, which may have any name."""
_MORE_COLUMNS = (
    *SCORES,
    *(name for kind in FINDINGS for name in kind.COLUMNS),
    *("strategy", "solver_verdict", "solver_nodes"),
    *ORIGINS,
    *FEATURES,
    "given",
    MADE_BY,
)
_KEPT_COLUMN = '"(?:[^"]|"")*+"'
ROWS = Kind(
    "the rows of a run",
    rf"deal,verdict,nodes(,({'|'.join([*_MORE_COLUMNS, _KEPT_COLUMN])}))*\n",
    has_rows=True,
)
_NEVER_KEPT = (
    *("strategy", "solver_verdict", "solver_nodes", MADE_BY),
    *("rules", "steps", "fair_steps"),  # keys of `grade`
)
"""Besides a run's own columns, the names that no column of the user's may have in the rows."""
_FORMULA = re.compile(r"[=@\t\r]|[-+](?![0-9]*+[.,]?[0-9]*+(?:[eE][-+]?[0-9]++)?%?\Z)")
"""The start of a cell that a spreadsheet would run. A number with a sign is none."""
_DEALS_AT_ONCE = 8192


def player_columns(settings: Settings) -> dict[str, Column]:
    """Those that each player of this run fills."""
    scores = SCORES if settings.score else {}
    return {**OUTCOMES, **scores, **settings.findings.columns}


def taken_names(settings: Settings) -> list[str]:
    """Those that a run on the user's deals needs for itself."""
    features = FEATURES if settings.features else ()
    own = *player_columns(settings), *settings.findings.COLUMNS, *ORIGINS, *features
    return [*own, *_NEVER_KEPT]


@dataclass(frozen=True)
class Rows:
    start: int
    """The offset of the first of these deals from the run's first deal."""
    columns: Columns
    """`player_columns` and `circled` go by player and then by deal, and the others by deal."""
    unproved: tuple[int, ...] = ()
    """From a worker that verifies: the offsets of the solver's losses that got no proof."""

    @classmethod
    def blank(cls, start: int, settings: Settings, deals: int) -> Rows:
        """A stored part's checksum takes the columns in this order."""
        shape = settings.players, deals
        columns: Columns = {
            **{name: column.blank(shape) for name, column in player_columns(settings).items()},
            **{name: np.zeros(deals, np.uint8) for name in FEATURES if settings.features},
            **{name: np.zeros(deals, np.uint64) for name in settings.deals.columns},
            **{KEPT_KEY + name: np.full(deals, "", object) for name in settings.deals.kept},
            "circled": np.zeros(shape, np.uint8),
        }
        return cls(start, columns)

    @classmethod
    def joined(cls, pieces: Sequence[Rows]) -> Rows:
        names = pieces[0].columns
        columns = {name: np.concatenate([each[name] for each in pieces], -1) for name in names}
        return cls(pieces[0].start, columns)

    def __getitem__(self, name: str) -> Array:
        return self.columns[name]

    def __len__(self) -> int:
        return int(self["verdict"].shape[-1])

    @property
    def stop(self) -> int:
        return self.start + len(self)

    def between(self, start: int, stop: int) -> Rows:
        """A view of those deals whose offsets are from `start` up to `stop`."""
        span = slice(max(start - self.start, 0), max(stop - self.start, 0))
        columns = {name: values[..., span] for name, values in self.columns.items()}
        return Rows(self.start + span.start, columns)

    def of(self, player: int) -> Rows:
        """A view of one player's games, in which every column is indexed by deal."""
        columns = self.columns.items()
        return Rows(self.start, {k: v[player] if v.ndim > 1 else v for k, v in columns})

    def deal_name(self, row: int, deals: Deals) -> str:
        """What to give as DEAL, or for a deal that was given by its cards, `line 12`."""
        return deals.name(self.start + row, [int(self[name][row]) for name in deals.columns])

    def paste(self, rows: Rows) -> None:
        """Overwrite the deals that `rows` has too."""
        source = rows.between(self.start, self.stop)
        for name, values in self.between(source.start, source.stop).columns.items():
            values[:] = source[name]


def table_of(rows: Rows, settings: Settings) -> Columns:
    """The table that users get, with a row for each deal and strategy. See `labels` too."""
    listed = len(settings.strategies)
    deals = np.arange(rows.start, rows.stop, dtype=np.uint64) + np.uint64(settings.deals.first)
    table: Columns = {"deal": deals.repeat(listed)}
    table |= {name: rows[name][:listed].T.ravel() for name in player_columns(settings)}
    if settings.kind == "compare":
        table["strategy"] = np.tile(np.arange(listed, dtype=np.int16), len(rows))
    if settings.kind == "compare" and settings.solver is not None:
        table["solver_verdict"] = rows["verdict"][settings.solver].repeat(listed)
        table["solver_nodes"] = rows["nodes"][settings.solver].repeat(listed)
    table |= {
        name: rows[name].repeat(listed) for name in (*ORIGINS, *FEATURES) if name in rows.columns
    }
    table |= {name: rows[KEPT_KEY + name].repeat(listed) for name in settings.deals.kept}
    if "numbering" in table:
        table["numbering"] = table["numbering"].astype(np.int16)
    return table


def labels(settings: Settings) -> dict[str, Sequence[str]]:
    """For each column that holds indexes, the words that they stand for."""
    words = {name: each.words for name, each in player_columns(settings).items() if each.words}
    return {
        **words,
        "solver_verdict": VERDICTS,
        "strategy": settings.strategies,
        "numbering": NUMBERING_NAMES,
    }


@contextmanager
def csv_output(path: Path | None, kind: Kind, inputs: Iterable[Path]) -> Iterator[Output | None]:
    """Ctrl-C puts the rows so far in the file. An error leaves them beside it."""
    if path is None:
        yield None
        return
    with closing(Output(path, kind, inputs)) as output:
        try:
            yield output
        except KeyboardInterrupt:
            output.finish()
            raise
        except Exception:
            if output.unfinished:
                note(f"The rows so far are in {output.unfinished}.")
            raise
        output.finish()


def cells_of(
    rows: Rows, settings: Settings, blank: Any, spell: Callable[[str], str]
) -> tuple[list[str], Array]:
    """The names of the table's columns, and its cells. Findings that a deal lacks get blanks."""
    table = table_of(rows, settings)
    words = labels(settings)
    cells = np.empty((len(table["deal"]), len(table)), object)
    absent = settings.findings.are_absent(table)
    for index, (name, values) in enumerate(table.items()):
        if name in words:
            values = np.array([*map(spell, words[name])], object)[values]
        cells[:, index] = values
        if name in settings.findings.columns:
            cells[absent | (values != values), index] = blank  # NaN differs from itself
    return list(table), cells


def made_by(settings: Settings) -> str:
    """As in `kabale-0.3.0/klondike_draw_1/first=0/seed=0`.

    The game and its rules are one word, which `--deals-from` does not take for a statement of
    rules. So a run's deals can be played again under others.
    """
    game = re.sub("[ -]+", "_", " ".join([settings.game.name, *settings.game._flags()]))
    return f"kabale-{__version__}/{game}/first={settings.deals.first}/seed={settings.seed}"


def write_csv(output: Output, rows: Rows, settings: Settings) -> None:
    """pandas is slower than a quick strategy plays, and pyarrow quotes every word or none."""
    added = settings.deals.csv_columns() | {MADE_BY: made_by(settings)}
    for start in range(rows.start, rows.stop, _DEALS_AT_ONCE):
        names, cells = cells_of(rows.between(start, start + _DEALS_AT_ONCE), settings, "", _cell)
        for index, name in enumerate(names):
            if name in settings.deals.kept:
                names[index] = _text_cell(name)
                cells[:, index] = list(map(_text_cell, cells[:, index]))
        header = ",".join([*names, *added]) + "\n" if output.is_empty else ""
        line = ",".join(["%s"] * len(names) + [*added.values()]) + "\n"
        text = header + line * len(cells) % tuple(cells.ravel().tolist())
        output.write(text.encode(errors="replace"))


def _cell(word: str) -> str:
    if set(word) & set(',"\r\n'):
        return _text_cell(word)
    return _defused(word)


def _text_cell(text: str) -> str:
    """Quotes are all that a CSV file has to say that `007` is no number."""
    return '"{}"'.format(_defused(text).replace('"', '""')) if text else ""


def _defused(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text
