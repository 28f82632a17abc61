"""The same estimate under several sets of rules."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

from kabale._errors import InputError, Interrupted
from kabale._outputs import Kind, Output, WriteError, keep_out_of_runs
from kabale._players.registry import find_strategy
from kabale._render.tables import Displayed, Summary, duration
from kabale._rules.game import Game
from kabale._runs.api import estimate
from kabale._runs.results.estimates import Estimate, conclusion, rates_tables
from kabale._runs.results.run import result_so_far
from kabale._runs.rows import MADE_BY, csv_output, made_by
from kabale._runs.spec import AnyPath, as_path, check_game, inputs_of

if TYPE_CHECKING:
    import pandas as pd

_TABLE = Kind(
    "the table of a sweep",
    r"game,(\w+,)*deals,won,lost,unknown,rate,low,high,(mean_cards,vegas,)?"
    rf"seconds(,{MADE_BY})?\n",
    has_rows=True,
)


def sweep(games: Iterable[Game], deals: int | None = None, **options: Any) -> pd.DataFrame:
    """Estimate the win rate under each set of rules, on the same deals.

    The table has a row for each: its rules, `deals`, `won`, `lost`, `unknown`, `rate`, and the
    interval from `low` to `high`. The options are those of `estimate`, except that `csv` gets this
    table, and `out` a folder for each run. After Ctrl-C, the `result` is the table so far.
    """
    with result_so_far(Sweep.to_pandas):
        return Sweep.run(games, None, deals=deals, **options).to_pandas()


@dataclass(frozen=True)
class Sweep(Displayed):
    games: list[Game]
    runs: list[Estimate]
    """One for each game, unless it was cut short."""

    @classmethod
    def run(
        cls,
        games: Any,
        page: Output | None,
        /,
        csv: AnyPath | None = None,
        out: AnyPath | None = None,
        **options: Any,
    ) -> Sweep:
        """The caller writes the page, but it is checked here with the rest."""
        listed = list(games) if isinstance(games, Iterable) and not isinstance(games, str) else []
        if not listed:
            raise InputError(f"sweep takes a list of games, such as [Klondike()], not {games!r}")
        strategy = options["strategy"] = find_strategy(options.get("strategy", "perfect"))
        for game in listed:
            check_game("each run of a sweep", game)
            strategy.source(game)  # which raises if it cannot play these rules
        source = options.get("deals_from")
        if isinstance(source, Iterator):
            options["deals_from"] = list(source)
        elif isinstance(source, str) and source == "-":
            raise InputError("a sweep reads the deals for each set of rules: give them as a file")
        found = cls(listed, [])
        inputs = inputs_of([strategy], source)
        folders = {
            game: as_path("out", out) / folder_of(game) for game in listed if out is not None
        }
        table = None if csv is None else as_path("csv", csv)
        for path in filter(None, (table, page.path if page else None)):
            keep_out_of_runs(path, planned=folders.values())
        if page:
            page.keep_off(inputs)
        try:
            with csv_output(table, _TABLE, inputs) as output:
                for game in listed:
                    with result_so_far(partial(found._add, csv=output)):
                        run = estimate(game, out=folders.get(game), **options)
                    found._add(run, output)
        except KeyboardInterrupt:
            if found.runs:
                raise Interrupted(found) from None
            raise
        except WriteError as error:
            error.result = found if found.runs else None
            raise
        return found

    def _add(self, run: Estimate, csv: Output | None) -> None:
        self.runs.append(run)
        if csv and run.deals:
            row = self._table(len(self.runs) - 1)
            row[MADE_BY] = made_by(run._run.settings)
            csv.write(row.to_csv(index=False, header=csv.is_empty).encode())

    def to_pandas(self) -> pd.DataFrame:
        return self._table(0)

    def _table(self, first: int) -> pd.DataFrame:
        import pandas as pd

        rules = self._rules[first : len(self.runs)]
        return rules.join(pd.DataFrame(map(_figures, self.runs[first:]), rules.index))

    @cached_property
    def _rules(self) -> pd.DataFrame:
        import pandas as pd

        rules = pd.DataFrame([game.rules for game in self.games], dtype=object).convert_dtypes()
        if "hidden" in rules:
            rules["hidden"] = [_spelled(game).get("hidden") for game in self.games]
        rules.insert(0, "game", [game.name for game in self.games])
        return rules

    @cached_property
    def varying(self) -> list[str]:
        """The rules that differ, or all of them if none does."""
        rules = [_spelled(game) for game in self.games]
        return [name for name in rules[0] if len({each[name] for each in rules}) > 1] or [*rules[0]]

    def label(self, game: Game) -> str:
        """In a player's words, those of its rules that not all have."""
        words = [each for each in _in_words(game) if each not in self._shared]
        return ", ".join(words) or ("the usual rules" if self.games[1:] else str(game))

    @cached_property
    def _shared(self) -> list[str]:
        first, *others = map(_in_words, self.games)
        return [each for each in first if all(each in other for other in others)]

    def _summary(self) -> Summary:
        first = self.runs[0]
        varying = self.varying
        runs = [([_spelled(run.game)[name] for name in varying], run) for run in self.runs]
        seconds = duration(sum(run.seconds for run in self.runs))
        heading = [conclusion({self.label(run.game): run for run in self.runs})]
        heading += [
            ", ".join(self._shared) or first.game.name.title(),
            f"{first._who}, in {seconds}",
        ]
        return Summary(heading, rates_tables(list(map(_title, varying)), runs), self.remarks())

    def remarks(self) -> list[str]:
        """Each once, with the rules that it is about unless it is about all."""
        said = {self.label(run.game): run._run.remarks() for run in self.runs}
        of_all = set.intersection(*map(set, said.values()))
        placed = (
            remark if remark in of_all else f"With {label}: {remark}"
            for label, remarks in said.items()
            for remark in remarks
        )
        return list(dict.fromkeys(placed))


def folder_of(game: Game) -> str:
    return "-".join(word.lstrip("-") for word in (game.name, *game._flags()))


def _in_words(game: Game) -> list[str]:
    return re.split(r" \(|, ", str(game).removesuffix(")"))


def _title(rule: str) -> str:
    return rule.replace("_", " ").capitalize()


def _spelled(game: Game) -> dict[str, str]:
    words = {"None": "unlimited", "True": "yes", "False": "no"}
    texts = {name: each.spelled(getattr(game, name)) for name, each in game._options().items()}
    return {name: words.get(text, text) for name, text in texts.items()}


def _figures(run: Estimate) -> dict[str, object]:
    row = {name: getattr(run, name) for name in ("deals", "won", "lost", "unknown", "rate")}
    row["low"], row["high"] = run.interval or (None, None)
    if run.mean_cards is not None:
        row |= {"mean_cards": run.mean_cards, "vegas": run.vegas}
    return row | {"seconds": run.seconds}
