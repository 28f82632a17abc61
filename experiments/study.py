"""What the studies share: their options, their stored runs, and the summaries in results/.

A study keeps every run in a folder of its own, so one that is stopped goes on where it was.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import platform
import re
import subprocess
import sys
from dataclasses import asdict
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import kabale

ROOT = Path(__file__).resolve().parents[1]
MAX_NODES = 200_000_000
_QUICK_MAX_NODES = 100_000


def hardware() -> str:
    cpu_info = Path("/proc/cpuinfo")
    found = re.search(r"model name\s*: (.*)", cpu_info.read_text() if cpu_info.exists() else "")
    processor = found[1] if found else platform.processor() or platform.machine()
    system = f"{platform.system()}, Python {platform.python_version()}"
    return f"{processor}, {os.cpu_count()} cores, {system}"


def parse_options(parser: argparse.ArgumentParser) -> argparse.Namespace:
    """Add --quick and --results. A quick run never writes over the published results."""
    parser.add_argument("--quick", action="store_true", help="a few deals, to see that it works")
    parser.add_argument("--results", type=Path, help="where the summary goes (default: results/)")
    options = parser.parse_args()
    options.results = options.results or ROOT / ("runs/quick" if options.quick else "results")
    return options


def save(path: Path, **contents: Any) -> None:
    """Write a summary, with what is needed to repeat it."""
    summary = {
        "command": f"python experiments/{Path(sys.argv[0]).name}",
        "version": kabale.__version__,
        "hardware": hardware(),
        **contents,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}")
    draft.write_text(json.dumps(summary, indent=1) + "\n", encoding="utf-8")
    draft.replace(path)


def mean_and_tail(times: list[float]) -> dict[str, float]:
    figures = {"mean": np.mean(times), "99_percent": np.quantile(times, 0.99)}
    return {key: round(float(value), 1) for key, value in figures.items()}


class Study:
    """Runs estimates, and rewrites results/NAME.json after each."""

    def __init__(self, name: str, description: str | None) -> None:
        parser = argparse.ArgumentParser(description=description)
        parser.add_argument("--runs", type=Path, default=ROOT / "runs", help="where runs are kept")
        parser.add_argument("--workers", type=int, default=os.cpu_count())
        options = parse_options(parser)
        self.is_quick: bool = options.quick
        self.workers: int = options.workers
        self.results: Path = options.results
        self._summary: Path = options.results / f"{name}.json"
        self.folder: Path = options.runs / (f"quick/{name}" if options.quick else name)
        self._rates: dict[str, Any] = {}
        self._differences: dict[str, Any] = {}

    def estimate(
        self,
        label: str,
        game: kabale.Game,
        deals: int,
        *,
        quick_deals: int = 100,
        strategy: str = "perfect",
        first: int = 0,
        score: bool = False,
    ) -> kabale.Estimate:
        quick = self.is_quick
        max_nodes = _QUICK_MAX_NODES if quick else MAX_NODES
        out = self.folder / re.sub(r"\W+", "-", label)
        result = kabale.estimate(
            game,
            quick_deals if quick else deals,
            strategy=strategy,
            first=first,
            max_nodes=max_nodes,
            workers=self.workers,
            out=out,
            score=score,
            progress=sys.stderr.isatty(),
        )
        print(f"{label}: {result.rate:.3%} of {result.deals:,}, {result.unknown} unknown")
        counts = (
            "strategy",
            "first",
            "deals",
            "won",
            "lost",
            "unknown",
            "rate",
            "interval",
            "nodes",
            *(("mean_cards", "cards_interval", "vegas", "vegas_interval") if score else ()),
        )
        figures = {
            **{name: getattr(result, name) for name in counts},
            "max_nodes": max_nodes,
            "hardest": _hardest(out),
            "seconds": round(result.seconds, 1),
            "workers": self.workers,
        }
        self.record(label, game, figures)
        return result

    def ceiling(self, label: str, game: kabale.Game, effort: int, deals: int, first: int) -> None:
        quick = self.is_quick
        result = kabale.ceiling(
            game,
            2 if quick else deals,
            effort=min(effort, 1) if quick else effort,
            first=first,
            max_nodes=_QUICK_MAX_NODES if quick else MAX_NODES,
            workers=self.workers,
            out=self.folder / re.sub(r"\W+", "-", label),
            progress=sys.stderr.isatty(),
        )
        print(f"{label}: at most {result.interval[1]:.2%}", flush=True)
        names = "effort", "method", "deals", "bound", "interval", "all_seeing"
        figures = {name: getattr(result, name) for name in names}
        self.record(label, game, {"first": first, **figures})

    def review(
        self, label: str, game: kabale.Game, deals: int, strategy: str, first: int
    ) -> kabale.StrategyReview:
        result = kabale.review(
            game,
            strategy=strategy,
            deals=2 if self.is_quick else deals,
            first=first,
            workers=self.workers,
            out=self.folder / re.sub(r"\W+", "-", label),
            progress=sys.stderr.isatty(),
        )
        print(f"{label}: loses {100 * result.cost:.1f} points", flush=True)
        names = "strategy deals rate win_chance cost interval luck luck_interval seconds"
        figures = {name: getattr(result, name) for name in names.split()}
        kinds = result.kinds.to_dict("records")
        self.record(label, game, {"first": first, **figures, "kinds": kinds})
        return result

    def difference(self, label: str, a: kabale.Estimate, b: kabale.Estimate) -> None:
        """Record the paired difference on the deals that both estimates played."""
        fields = asdict(a.versus(b)) | {"adjusted_p_value": None}
        given = {key: each for key, each in fields.items() if each not in (None, ())}
        self.record_difference(label, given)

    def record(self, label: str, game: kabale.Game, figures: dict[str, Any]) -> None:
        self._rates[label] = {"game": game.name, "rules": game.rules, **figures}
        self._save()

    def record_difference(self, label: str, figures: dict[str, Any]) -> None:
        self._differences[label] = figures
        self._save()

    def _save(self) -> None:
        save(self._summary, rates=self._rates, differences=self._differences)


def _hardest(folder: Path) -> dict[str, Any]:
    """The deal that took most nodes. Reading part by part keeps a huge run out of memory."""
    parts = map(pd.read_parquet, sorted(folder.glob("*.parquet")))
    top = max((rows.iloc[rows["nodes"].argmax()] for rows in parts), key=itemgetter("nodes"))
    return {"deal": str(top["deal"]), "verdict": str(top["verdict"]), "nodes": int(top["nodes"])}


def deals_with(verdict: str, game: kabale.Game, count: int, first: int) -> list[int]:
    """The numbers of the first deals that have this verdict."""
    numbers = itertools.count(first)
    found = (n for n in numbers if kabale.solve(game.deal(n)).verdict == verdict)
    return list(itertools.islice(found, count))


class Process(NamedTuple):
    said: bytes
    seconds: float
    megabytes: int
    """At its peak."""


def run_kabale(*arguments: str, checkout: Path = ROOT, cache: str | None = None) -> Process:
    """Run one command in a process of its own. This needs Linux."""
    meter = [sys.executable, str(ROOT / "experiments/meter.py")]
    command = [*meter, sys.executable, "-m", "kabale", *arguments]
    environment = os.environ | {"PYTHONPATH": str(checkout / "solver")}
    environment |= {"KABALE_CACHE": cache} if cache else {}
    process = subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=False)
    if process.returncode:
        raise SystemExit(f"kabale {' '.join(arguments)} failed in {checkout}")
    said, _, figures = process.stdout.rpartition(b"\n")
    seconds, megabytes = figures.split()
    return Process(said, float(seconds), int(megabytes))


def time_and_memory(*arguments: str) -> dict[str, Any]:
    """Of one command. Its seconds leave out the start-up."""
    process = run_kabale(*arguments, "--json")
    answer = json.loads(process.said)
    return {
        "nodes": answer["nodes"],
        "seconds": round(answer["seconds"], 2),
        "megabytes": process.megabytes,
        "run": " ".join(arguments),
    }


def summary(name: str) -> dict[str, Any]:
    """A published summary."""
    contents: dict[str, Any] = json.loads((ROOT / f"results/{name}.json").read_text("utf-8"))
    return contents
