import os
import random
import subprocess
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest

import kabale
from kabale._players import python_player
from kabale._players.registry import find_strategy
from kabale._rules.cards import CARD_NUMBERS, shuffled_deck
from kabale._runs.workers import processes
from kabale._solving.packing import deal
from kabale._stopping import StopFlag

KLONDIKE, SCORPION = kabale.Klondike(), kabale.Scorpion()


def wanders(view, rng):
    return rng.choice(view.legal_moves()) if rng.random() < 0.95 else None


def only_draws(view, rng):
    return view.legal_moves()[-1]


@pytest.fixture
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    return tmp_path


@pytest.mark.parametrize("game", [KLONDIKE, SCORPION], ids=str)
def test_unseen_cards_change_neither_the_view_nor_the_generator(game):
    def first_look(deck, seed=0):
        seen = []
        strategy = find_strategy(lambda view, rng: seen.append((view, rng.random())))
        decks = np.array([[CARD_NUMBERS[card] for card in deck]], np.uint8)
        strategy.player(game, 1, seed, StopFlag()).play(deal(game, decks))
        return seen

    for number in range(20):
        deck, view = shuffled_deck(number), game.deal(number).view()
        unseen = [card for card in deck if all(card not in column for column in view.tableau)]
        swap = dict(zip(unseen, random.Random(number).sample(unseen, len(unseen)), strict=True))
        if view.legal_moves():
            assert first_look(deck) == first_look([swap.get(card, card) for card in deck])
            assert first_look(deck)[0][0] == view
            assert first_look(deck) != first_look(deck, seed=1)


def test_going_round_the_stock_loses():
    rows = kabale.estimate(KLONDIKE, 3, strategy=only_draws, workers=1).to_pandas()
    assert rows.verdict.tolist() == ["lost"] * 3
    assert rows.nodes.tolist() == [9 * python_player.MAX_VISITS] * 3  # 8 draws and a redeal


def test_limited_passes_are_no_loop():
    result = kabale.estimate(kabale.Klondike(draw=12, passes=30), 1, strategy=only_draws, workers=1)
    assert result.nodes >= 3 * 30 - 1


def test_a_few_repeats_do_not_lose():
    number = next(n for n in range(99) if kabale.solve(KLONDIKE.deal(n)).verdict == "won")
    idling = (["draw"] * 8 + ["redeal"]) * 10
    moves = iter(idling + kabale.solve(KLONDIKE.deal(number)).moves)
    options = {"first": number, "workers": 1}
    assert kabale.estimate(KLONDIKE, 1, strategy=lambda view, rng: next(moves), **options).won == 1


def test_an_endless_game_is_lost(monkeypatch):
    monkeypatch.setattr(python_player, "MAX_MOVES", 50)
    assert kabale.estimate(kabale.Klondike(passes=999), 1, strategy=only_draws).nodes == 50


def test_processes_give_the_rows_of_one_thread():
    one, two = (kabale.estimate(KLONDIKE, 40, strategy=wanders, workers=n) for n in (1, 2))
    assert one.to_pandas().equals(two.to_pandas())
    assert one != kabale.estimate(KLONDIKE, 40, strategy=wanders, workers=1, seed=1)


def test_a_script_needs_no_main_guard(here):
    (here / "study.py").write_text(
        "import kabale\n"
        "print('once')\n"
        "def resigns(view, rng): print('noise')\n"
        "both = [resigns, lambda view, rng: resigns(view, rng)]\n"
        "print(kabale.compare(kabale.Scorpion(), both, deals=8, workers=2).deals)\n"
    )
    finished = subprocess.run([sys.executable, "study.py"], capture_output=True, text=True)
    assert finished.stdout.split() == ["once", "8"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("name", ["my.py:plays", "{}/my.py:plays"])
def test_a_strategy_in_a_file_may_import_its_neighbours(name, encoding, here):
    (here / "neighbour.py").write_text("MOVE = 'reserve'")
    source = (
        "from __future__ import annotations\n"
        "import dataclasses, neighbour\n"
        "@dataclasses.dataclass\n"
        "class Plays:\n"
        "    move: str\n"
        "    def __call__(self, view, rng): return self.move if view.reserve else None\n"
        "plays = Plays(neighbour.MOVE)\n"
    )
    (here / "my.py").write_text(source, encoding=encoding, newline="\r\n")
    assert kabale.estimate(SCORPION, 7, strategy=name.format(here), workers=1).nodes == 7


@pytest.mark.parametrize(
    ("body", "fault"),
    [
        ("return 1 / 0", "it raised ZeroDivisionError: division by zero (.*my.py, line 4)"),
        ("raise SystemExit", "it raised SystemExit"),
        ("return 'draw'", "draw is illegal"),
        ("return 7", "7 is not a move"),
    ],
)
def test_a_fault_names_the_strategy_deal_and_move_and_keeps_the_rows(body, fault, here):
    (here / "my.py").write_text(
        "import kabale\n"
        "def plays(view, rng):\n"
        "    if view == kabale.Scorpion().deal(30).view():\n"
        f"        {body}\n"
    )
    fault = fault.replace("(", r"\(").replace(")", r"\)")
    with pytest.raises(kabale.KabaleError, match=f"my.py:plays failed in deal 30, move 1: {fault}"):
        kabale.estimate(SCORPION, 50, strategy="my.py:plays", out="run", workers=1)
    assert kabale.load("run").deals == 30


def test_a_strategy_runs_inside_a_multiprocessing_pool(here):
    (here / "study.py").write_text(
        "import multiprocessing, kabale\n"
        "def study(deals):\n"
        "    resigns = lambda view, rng: None\n"
        "    return kabale.estimate(kabale.Scorpion(), deals, strategy=resigns, workers=2).lost\n"
        "if __name__ == '__main__':\n"
        "    with multiprocessing.Pool(1) as pool: print(pool.map(study, [6]))\n"
    )
    assert subprocess.check_output([sys.executable, "study.py"], text=True).strip() == "[6]"


def test_windows_is_asked_for_no_more_processes_than_it_allows(monkeypatch):
    monkeypatch.setattr(processes, "sys", SimpleNamespace(platform="win32", modules=sys.modules))
    monkeypatch.setattr(processes, "_MAX_ON_WINDOWS", 1)
    executor, sizes = processes.ProcessPoolExecutor, []
    monkeypatch.setattr(
        processes, "ProcessPoolExecutor", lambda n, **rest: sizes.append(n) or executor(n, **rest)
    )
    assert kabale.estimate(SCORPION, 9, strategy=wanders, workers=3).deals == 9
    assert sizes == [1]


def test_a_crashed_process_is_reported():
    with pytest.raises(kabale.KabaleError, match="worker process died"):
        kabale.estimate(SCORPION, 9, strategy=lambda view, rng: os._exit(1), workers=2)


def test_a_strategy_that_cannot_be_pickled_is_told_what_to_do():
    lock = threading.Lock()
    with pytest.raises(kabale.InputError, match="workers=1"):
        kabale.estimate(SCORPION, 9, strategy=lambda view, rng: lock and None, workers=2)


@pytest.mark.parametrize(
    ("source", "name", "cause"),
    [
        ("", "absent.py:f", "No such file"),
        ("", "absent_module:f", "No module named"),
        ("", "my.py:f", "nothing is called f"),
        ("", "my.py", "file.py:name"),
        ("def f(:", "my.py:f", "SyntaxError"),
        ("f = 3", "my.py:f", "(view, rng)"),
        ("def f(view): pass", "my.py:f", "(view, rng)"),
    ],
)
def test_a_strategy_that_cannot_be_loaded(source, name, cause, here, run):
    (here / "my.py").write_text(source)
    output = run(f"estimate scorpion --strategy {name}")
    assert output.exit_code == 2
    assert cause in output.stderr


def test_a_closure_may_have_a_variable_that_was_never_set(here):
    def draws(view, rng):
        return never_set if view.is_won else only_draws(view, rng)

    for deals in 1, 2:
        assert kabale.estimate(KLONDIKE, deals, strategy=draws, out="run", workers=1).lost == deals
    never_set = None
