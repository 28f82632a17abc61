"""A stored run resumes only on its own version of a search, so a version fixes its node counts.

When a change alters them, raise that search's version in `_solving/searches.py`, and add the
new counts under it. The counts of an old version are never edited.
"""

import pytest

from kabale import Klondike, Scorpion
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import SEARCHES, search_for, solver_for

DEALS = {"klondike": 500, "scorpion": 5000}
NODES_BY_VERSION = {
    Klondike(): {1: 710_553, 2: 548_115, 3: 548_115},
    Klondike(draw=1): {1: 138_431, 2: 129_121, 3: 99_741},
    Klondike(worry_back=False): {1: 1_153_161, 2: 693_643, 3: 693_643, 4: 902_124},
    Klondike(passes=3): {1: 3_221_385, 2: 2_290_533, 3: 2_131_165},
    Scorpion(): {1: 79_247, 2: 80_775, 3: 73_686},
    Scorpion(reserve="stuck"): {1: 47_879, 2: 50_700, 3: 51_473},
    Scorpion(hidden=(0, 0), keep_suits=True): {1: 227_017, 2: 216_013, 3: 207_469},
}
HOUSE_NODES_BY_VERSION = {
    Klondike(spaces="any"): {1: 69_873, 2: 61_944, 3: 61_944, 4: 61_944},
    Klondike(build="suit", passes=3): {1: 66_749, 2: 42_441, 3: 42_441, 4: 42_441},
    Klondike(1, None, False, spaces="any", build="suit"): {1: 41_953, 3: 14_132, 4: 19_050},
    Scorpion(spaces="any"): {1: 31_855, 2: 31_738},
    Scorpion(spaces="any", reserve="stuck"): {1: 247_267, 2: 247_267},
}


@pytest.mark.parametrize("game", NODES_BY_VERSION, ids=str)
def test_node_counts_are_those_of_the_version(game):
    _, nodes = solver_for(game).solve_packed(deal(game, numbered_decks(0, DEALS[game.name])))
    assert nodes.sum() == NODES_BY_VERSION[game].get(search_for(game).version)


@pytest.mark.parametrize("game", HOUSE_NODES_BY_VERSION, ids=str)
def test_node_counts_under_house_rules(game):
    _, nodes = solver_for(game).solve_packed(deal(game, numbered_decks(1000, 500)))
    assert nodes.sum() == HOUSE_NODES_BY_VERSION[game].get(search_for(game).version)


def test_every_search_is_pinned():
    assert set(map(search_for, NODES_BY_VERSION | HOUSE_NODES_BY_VERSION)) == set(SEARCHES)
