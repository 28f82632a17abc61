"""What an agent would observe in some positions, with the solver's and the master's answers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
from tqdm import tqdm

from kabale._advice.adviser import Adviser
from kabale._engine.memory import Array
from kabale._engine.packed import NO_LIMIT
from kabale._engine.table.features import ONTO_CARD, ONTO_SPACE, TURNING, UP
from kabale._errors import InputError, true_or_false
from kabale._players.threads import threads
from kabale._rules.cards import CARD_NUMBERS
from kabale._rules.checks import check_position, of_one_game
from kabale._rules.game import Position
from kabale._rules.unseen import as_known
from kabale._solving.methods import load
from kabale._solving.packing import pack, pack_view, packed_redeals
from kabale._solving.solution import VERDICTS
from kabale._stopping import UNKNOWN

_AT_ONCE = 512
_AT_ONCE_WITH_THE_MASTER = 32


@dataclass(frozen=True, eq=False)
class Labels:
    """Arrays with an entry for each position."""

    observations: Array
    """As the environments give them, and so too the next."""
    masks: Array
    verdicts: Array
    """The solver's `won`, `lost` or `unknown`. A position with `??` gets the last."""
    actions: Array
    """The first move of the master's plan that is an action, or -1 if there is none."""
    chances: Array
    """How often the master wins from there, or NaN if that is not known."""


def label(
    positions: Iterable[Position],
    *,
    master: bool = True,
    workers: int | None = None,
    progress: bool = True,
) -> Labels:
    """Observe and judge positions or views, which must all have the same rules, on every core.

    Args:
        master: Ask it for `actions` and `chances`, which takes nearly all of the time.
    """
    given = list(of_one_game(positions, "label"))
    if not given:
        raise InputError("label takes a list of positions, and this one is empty")
    size = _AT_ONCE_WITH_THE_MASTER if true_or_false("master", master) else _AT_ONCE
    blocks = [given[first : first + size] for first in range(0, len(given), size)]
    found = []
    is_hidden = not true_or_false("progress", progress)
    with (
        threads(workers, partial(Adviser, given[0].game, 0)) as for_each,
        tqdm(total=len(given), unit=" positions", leave=False, delay=0.5, disable=is_hidden) as bar,
    ):
        for arrays in for_each(partial(_label, asks_master=master), blocks):
            found.append(arrays)
            bar.update(len(arrays[0]))
    return Labels(*map(np.concatenate, zip(*found, strict=True)))


def _label(adviser: Adviser, given: list[Position], asks_master: bool) -> tuple[Array, ...]:
    positions = list(map(_after_a_look, given))
    games = np.arange(len(given))
    is_whole = np.array([not each._has_unseen for each in positions])
    verdicts = np.full(len(given), UNKNOWN)
    packed = np.concatenate([pack_view(p) if p._has_unseen else pack([p]) for p in positions])
    tables = load("_players.many_games:Tables")(adviser.game, len(given), 0, adviser.stop)
    tables.begin(games, packed, may_look=False)
    observations, masks = tables.observe(games)
    verdicts[is_whole] = adviser.solver.solve_packed(packed[is_whole])[0]
    actions = np.full(len(given), -1)
    chances = np.full(len(given), np.nan)
    if asks_master:
        for row, view in enumerate(map(as_known, positions)):
            actions[row] = _action(adviser, view, masks[row])
            chances[row] = adviser.chance(view, (), False)
    return observations, masks, np.array(VERDICTS)[verdicts], actions, chances


def _after_a_look(position: Position) -> Position:
    """Through the stock, if an environment would begin with one."""
    check_position(position, "label", may_be_view=True)
    stock, waste, _, redeals = position._others
    is_free = position.game._traits.has_stock and packed_redeals(position) == NO_LIMIT
    if is_free and not (waste or redeals or position._has_unseen):
        return position._with_others(undealt=(), waste=stock)
    return position


def _action(adviser: Adviser, view: Position, mask: Array) -> int:
    for move in adviser.master.advise(view):
        onto = ONTO_CARD if move.column and view.tableau[move.column - 1] else ONTO_SPACE
        kind = UP if move.to_foundation else onto
        action = kind + CARD_NUMBERS[move.card] if move.card else TURNING
        if mask[action]:
            return action
        view = view.play(move)
    return -1
