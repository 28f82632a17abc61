"""Samples that are solved together with their sequels, against each line on its own."""

import random

import numpy as np
import pytest

from endgames import played_on
from kabale._solving.packing import pack
from kabale._solving.samples import Samples
from kabale._solving.searches import solver_for
from kabale._solving.sequels import SequelSolver
from kabale._stopping import LOST, StopFlag
from playing import GAMES, HOUSE_GAMES, wasp_loss_in_doubt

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
    position = wasp_loss_in_doubt()
    packed = pack([position])
    verdicts = SequelSolver(position.game, NODES, StopFlag()).solve(packed, [packed])
    assert np.array_equal(verdicts, [[LOST], [LOST]])
