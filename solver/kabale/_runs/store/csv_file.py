"""Write a run's rows to a CSV file as they come."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from kabale._outputs import Kind, Output
from kabale._runs.deal_features import FEATURES
from kabale._runs.deal_list import NUMBERING_NAMES
from kabale._runs.progress import note
from kabale._runs.results.rows import ORIGINS, SCORES, Rows, labels, table_of
from kabale._runs.spec import Settings

_DEALS_AT_ONCE = 8192
_MORE_COLUMNS = (*SCORES, "strategy", "solver_verdict", "solver_nodes", *ORIGINS, *FEATURES)

ROWS = Kind("the rows of a run", rf"deal,verdict,nodes(,({'|'.join(_MORE_COLUMNS)}))*\n")


@contextmanager
def csv_output(path: Path, kind: Kind, inputs: Iterable[Path]) -> Iterator[Output]:
    """Ctrl-C puts the rows so far in the file. An error leaves them beside it."""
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


def write_rows(output: Output, rows: Rows, settings: Settings) -> None:
    words = {
        column: np.array([_as_cell(word) for word in words], object)
        for column, words in labels(settings).items()
    }
    for start in range(rows.start, rows.stop, _DEALS_AT_ONCE):
        table = table_of(rows.between(start, start + _DEALS_AT_ONCE), settings)
        if not settings.own and settings.numbering != "kabale":  # or they would read back as ours
            index = NUMBERING_NAMES.index(settings.numbering)
            table["numbering"] = np.full(len(table["deal"]), index)
        cells = np.empty((len(table["deal"]), len(table)), object)
        for index, (name, values) in enumerate(table.items()):
            cells[:, index] = words[name][values] if name in words else values
        # One format for all the lines is much quicker than the csv module, which a run feels.
        line = ",".join(["%s"] * len(table)) + "\n"
        header = "" if start else line % tuple(table)
        text = header + line * len(cells) % tuple(cells.ravel().tolist())
        output.write(text.encode(errors="replace"))


def _as_cell(word: str) -> str:
    if word.startswith(("=", "+", "-", "@", "\t", "\r")):  # a spreadsheet would run it
        word = f"'{word}"
    return '"{}"'.format(word.replace('"', '""')) if set(word) & set(',"\r\n') else word
