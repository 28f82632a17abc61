"""Samples that are solved together with their sequels, against each line on its own."""

import random

import numpy as np
import pytest

from endgames import played_on
from kabale import Scorpion
from kabale._rules.games.scorpion import ScorpionPosition
from kabale._solving.packing import pack
from kabale._solving.samples import Samples
from kabale._solving.searches import solver_for
from kabale._solving.sequels import SequelSolver
from kabale._stopping import LOST, StopFlag
from playing import GAMES, HOUSE_GAMES, cards

NODES = 50_000


@pytest.mark.parametrize("game", [*GAMES, *HOUSE_GAMES], ids=str)
def test_lines_fare_together_as_they_do_apart(game):
    rng = random.Random(str(game))
    together = SequelSolver(game, NODES, StopFlag())
    for moves in (0, 4, 12):
        view = played_on(game.deal(rng.getrandbits(32)), rng, moves).view()
        lines = [[move] for move in view.legal_moves()[:3]]
        samples = Samples(view, 24, 0, solver_for(game, NODES))
        compared = samples.compared(lines, together)
        for tally, line in zip(compared, [(), *lines], strict=True):
            apart = samples.tally(line)
            assert tally.samples == apart.samples
            assert -tally.unknown <= tally.won - apart.won <= apart.unknown
        again = samples.compared(lines, SequelSolver(game, NODES, StopFlag()))
        assert [tally[:3] for tally in again] == [tally[:3] for tally in compared]


def test_a_wasp_loss_that_is_in_doubt_is_settled():
    game = Scorpion(spaces="any")
    columns = "6C QC 3C 2C|8D QD 5C 9C|6D JC AD 4S 3S 2S AS|5D 7C 9D AC|3D 4D KD|4C 8C"
    tableau = (*map(cards, columns.split("|")), cards("2D TD 7D KS QS JS TS 9S 8S 7S 6S 5S"))
    packed = pack([ScorpionPosition(game, tableau, (3, 3, 2, 3, 0, 1, 2), cards("JD TC KC"))])
    verdicts = SequelSolver(game, NODES, StopFlag()).solve(packed, [packed])
    assert np.array_equal(verdicts, [[LOST], [LOST]])
