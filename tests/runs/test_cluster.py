"""These start a real Dask cluster, on loopback."""

import os
import signal
import socket

import pandas as pd
import pytest

import kabale
from kabale._players.built_in import player_for
from kabale._players.trained import MARKS
from kabale._runs.workers import cluster
from kabale._solving.searches import search_for

distributed = pytest.importorskip("distributed")

SCORPION = kabale.Scorpion()


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    options["worker_dashboard_address"] = "127.0.0.1:0"
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as machines,
        distributed.Client(machines, set_as_default=False) as client,
    ):
        yield client


def test_a_cluster_gives_the_same_rows_by_client_and_by_address(client, run, tmp_path):
    strategies = [
        lambda view, rng: view.legal_moves()[-1] if rng.random() < 0.9 else None,
        "perfect",
    ]
    there = kabale.compare(SCORPION, strategies, 100, scheduler=client, verify=True)
    assert there.to_pandas().equals(
        kabale.compare(SCORPION, strategies, 100, workers=1).to_pandas()
    )
    run("estimate scorpion --deals 40 --scheduler", client.scheduler.address, "--out", tmp_path)
    assert kabale.load(tmp_path) == kabale.estimate(SCORPION, 40)
    assert kabale.ceiling(SCORPION, 6, scheduler=client) == kabale.ceiling(SCORPION, 6)


def test_own_deals_and_heuristics_travel_to_a_cluster(client):
    options = {"deals_from": range(0, 900, 3), "features": True}
    options["strategy"] = kabale.Heuristic(lambda f: f["reveals"])
    there = kabale.estimate(SCORPION, scheduler=client, **options)
    assert there.to_pandas().equals(kabale.estimate(SCORPION, workers=1, **options).to_pandas())


def test_a_strategy_that_fails_on_a_worker_is_named(client):
    with pytest.raises(kabale.KabaleError, match="<lambda> failed in deal 0, move 1: draw is"):
        kabale.estimate(SCORPION, 10, strategy=lambda view, rng: "draw", scheduler=client)


@pytest.mark.parametrize(
    ("strategy", "holder", "name", "here"),
    [
        ("perfect", cluster, "__version__", "kabale 999"),
        ("perfect", search_for(SCORPION), "version", "search 999"),
        ("tips", player_for(SCORPION, "tips"), "version", "players 999"),
        ("master", MARKS, "digest", "weights 999"),
    ],
    ids=["release", "search", "player", "weights"],
)
def test_workers_of_another_version_are_refused(strategy, holder, name, here, client, monkeypatch):
    monkeypatch.setitem(vars(holder), name, "999")
    with pytest.raises(kabale.KabaleError, match=f"this machine has .*{here}"):
        kabale.estimate(SCORPION, 10, strategy=strategy, scheduler=client)


def test_deals_that_keep_killing_workers_end_the_run(client, monkeypatch):
    monkeypatch.setattr(client.cluster.scheduler, "allowed_failures", 0)
    with pytest.raises(kabale.KabaleError, match="kept dying"):
        kabale.estimate(SCORPION, 1, strategy=lambda view, rng: os._exit(1), scheduler=client)
    client.wait_for_workers(2)


def test_a_run_outlives_a_worker(client, tmp_path):
    def dies_once(view, rng):
        if rng.random() < 0.01 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return view.legal_moves()[-1] if rng.random() < 0.9 else None

    kabale.estimate(SCORPION, 200, strategy=dies_once, scheduler=client, out=tmp_path / "run")
    assert (tmp_path / "died").exists()
    here = kabale.estimate(SCORPION, 200, strategy=dies_once, workers=1)
    assert pd.read_parquet(tmp_path / "run").equals(here.to_pandas())


def test_an_unreachable_scheduler(run, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        output = run(f"estimate scorpion --scheduler {address} --out", tmp_path / "run")
    assert output.exit_code == 2
    assert f"cannot reach a Dask scheduler at {address}" in output.stderr
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("scheduler", ["pigeon://127.0.0.1", "", 8786])
def test_what_is_not_a_scheduler(scheduler):
    with pytest.raises(kabale.KabaleError, match="scheduler"):
        kabale.estimate(SCORPION, scheduler=scheduler)
