"""A stored run resumes only on its own version of a search, so a version fixes its node counts.

When a change alters them, raise that search's version in `_solving/searches.py`, and put the new
version and counts here together.
"""

import pytest

from kabale import Klondike, Scorpion
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.searches import SEARCHES, search_for, solver_for

DEALS = {"klondike": 500, "scorpion": 5000}
VERSION_AND_NODES = {
    Klondike(): (3, 548_115),
    Klondike(draw=1): (3, 99_741),
    Klondike(worry_back=False): (4, 902_124),
    Klondike(passes=3): (5, 1_465_011),
    Klondike(draw=1, passes=2): (5, 1_034_356),
    Scorpion(): (3, 73_686),
    Scorpion(reserve="stuck"): (3, 51_473),
    Scorpion(hidden=(0, 0), keep_suits=True): (3, 207_469),
}
UNDER_HOUSE_RULES = {
    Klondike(spaces="any"): (5, 71_922),
    Klondike(build="suit", passes=3): (5, 35_924),
    Klondike(1, None, False, spaces="any", build="suit"): (5, 18_849),
    Scorpion(spaces="any"): (2, 31_738),
    Scorpion(spaces="any", reserve="stuck"): (2, 247_267),
}


def version_and_nodes(game, first, count):
    _, nodes = solver_for(game).solve_packed(deal(game, numbered_decks(first, count)))
    return search_for(game).version, nodes.sum()


@pytest.mark.parametrize("game", VERSION_AND_NODES, ids=str)
def test_node_counts_are_those_of_the_version(game):
    assert version_and_nodes(game, 0, DEALS[game.name]) == VERSION_AND_NODES[game]


@pytest.mark.parametrize("game", UNDER_HOUSE_RULES, ids=str)
def test_node_counts_under_house_rules(game):
    assert version_and_nodes(game, 1000, 500) == UNDER_HOUSE_RULES[game]


def test_every_search_is_pinned():
    assert set(map(search_for, VERSION_AND_NODES | UNDER_HOUSE_RULES)) == set(SEARCHES)
