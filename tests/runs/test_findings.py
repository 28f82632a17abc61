"""A strategy declares its own columns and summary, and a run needs to know nothing else."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

import kabale
from kabale._players.findings import Column, Findings, Sums
from kabale._players.perfect import Perfect, PerfectPlayer
from kabale._runs.store import manifest

GAME = kabale.Scorpion()


class Effort(Sums):
    deals = doubled = 0

    def add(self, games, start):
        assert start == self.deals
        self.deals += len(games["doubled"])
        self.doubled += games["doubled"].sum()

    def interval(self, correction):
        return 0, 3 / self.deals

    def in_brief(self, correction):
        return str(self.doubled)


@dataclass(frozen=True)
class Doubled(Findings):
    COLUMNS: ClassVar = {"doubled": Column("i8"), "parity": Column("u1", words=("even", "odd"))}

    def sums(self, game):
        return Effort()

    def keys(self):
        return {"doubled": True}

    @classmethod
    def from_keys(cls, keys):
        return cls() if "doubled" in keys else None


class Doubler(Perfect):
    findings = Doubled()


def also_returning(monkeypatch, more):
    play = PerfectPlayer.play

    def play_with_more(player, packed):
        found = play(player, packed)
        return more(found["nodes"]) | found

    monkeypatch.setattr(PerfectPlayer, "play", play_with_more)


def test_columns_go_by_name_to_the_summary_the_csv_and_the_store(monkeypatch, tmp_path):
    also_returning(monkeypatch, lambda nodes: {"parity": nodes % 2, "doubled": 2 * nodes})
    monkeypatch.setattr(manifest, "FINDINGS", [Doubled])
    files = {"csv": tmp_path / "rows.csv", "out": tmp_path / "run"}
    result = kabale.estimate(GAME, strategy=Doubler(), precision=1.001, workers=1, **files)
    assert result.deals == 150
    loaded = kabale.load(files["out"])
    assert result._run.tally.sums.doubled == loaded._run.tally.sums.doubled == 2 * result.nodes
    for rows in result.to_pandas(), loaded.to_pandas(), pd.read_csv(files["csv"]):
        assert list(rows)[:5] == ["deal", "verdict", "nodes", "doubled", "parity"]
        assert rows.doubled.equals(2 * rows.nodes)
        assert rows.parity.tolist() == np.where(rows.nodes % 2, "odd", "even").tolist()


@pytest.mark.parametrize("names", [["doubled"], ["doubled", "parity", "third"]])
def test_a_player_must_return_just_the_columns_that_are_declared(names, monkeypatch):
    also_returning(monkeypatch, lambda nodes: dict.fromkeys(names, nodes))
    with pytest.raises(AssertionError, match="a player returned"):
        kabale.estimate(GAME, 5, strategy=Doubler(), workers=1)
