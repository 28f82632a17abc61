"""All that the search for short wins keeps, and the switches of its rules."""

from typing import Annotated

from kabale._engine.klondike.shortest.bounds import NO_WIN, Bounds
from kabale._engine.klondike.shortest.layers import Layer
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.memory import Buffer, Ints, Struct

SAFE_MOVES = 1
LAZY_PAIRING = 2
PAIRING_DOMINANCE = 4
PARKS = 8
TALON_MOVES = 16
EASIER_GAME = 32

PRUNING_RULES = {
    "safe-moves": SAFE_MOVES,  # argued in spot.py
    "lazy-pairing": LAZY_PAIRING,  # pairing.py
    "pairing-dominance": PAIRING_DOMINANCE,  # pairing.py
    "parks": PARKS,  # bounds.py
    "talon-moves": TALON_MOVES,  # bounds.py
    "easier-game": EASIER_GAME,  # beam.py
}


class Beam(Struct):
    # Set by Python.
    search: KlondikeSearch  # for its deal, its budget and its easier game
    pruning: int
    is_under_way: bool  # an earlier sweep was of the same position
    best: int  # the length to beat. A sweep lowers it

    lower_bound: int  # the sweep has proved that no win is shorter
    steps: Annotated[Ints, NO_WIN]  # of the best line, as in line.py
    line_length: int

    bounds: Bounds
    even: Layer
    odd: Layer
    trail: Buffer  # the link of each spot that was opened
    opened: int
    winning_link: int
