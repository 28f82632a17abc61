"""The Klondike solver for any card on a space, and for building by suit."""

from kabale._engine.klondike.house.search import find_line, solve_all
from kabale._engine.klondike.house.tableau import HouseSearch
from kabale._engine.klondike.state import PRUNING_RULES, STRICTER_GAME
from kabale._solving.klondike import KlondikeSolver

_RULES = {name: bit for name, bit in PRUNING_RULES.items() if bit != STRICTER_GAME}


class HouseKlondikeSolver(KlondikeSolver):
    title = "the Klondike search for house rules"
    struct = HouseSearch
    solve_all = solve_all
    find_line = find_line
    pruning_rules = _RULES
