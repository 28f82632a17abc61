"""Make a proof that a position is lost, and verify one. Importing this loads no numba."""

from pathlib import Path

from kabale._errors import InputError
from kabale._losses import checker
from kabale._losses.checker import HEAD_LINES, HEADING, Rejected, Winnable
from kabale._rules.game import Game, Position
from kabale._solving.methods import load
from kabale._solving.searches import KLONDIKE_RULES, SCORPION_RULES
from kabale._stopping import StopFlag

_LINES_WORTH_COMPILING = 3000


def can_prove(game: Game) -> bool:
    return KLONDIKE_RULES.covers(game._traits) or SCORPION_RULES.covers(game._traits)


def check_provable(game: Game) -> None:
    if not can_prove(game):
        raise InputError(f"proofs do not cover {game}")


def head_of(position: Position) -> list[str]:
    """The lines that say what is proved. They leave out the rules that no proof depends on."""
    game = position.game
    traits = position.game._traits
    redeals = position._redeals_left
    check_provable(game)
    if KLONDIKE_RULES.covers(traits):
        rules = f"klondike draw {traits.draw} redeals {'unlimited' if redeals is None else redeals}"
    else:
        when = "stuck" if traits.only_when_stuck else "anytime"
        rules = f"scorpion reserve {when} suits {'stay' if traits.keep_suits else 'leave'}"
    piles = [
        *zip(range(1, 8), position.face_down, position.tableau, strict=True),
        ("talon", len(position._others.waste), position._talon),
    ]
    return [HEADING, rules, *(" ".join([f"{label} {n}", *cards]) for label, n, cards in piles)]


def _test_for(lines: list[str], is_run: bool) -> checker.Test:
    if is_run or len(lines) > _LINES_WORTH_COMPILING:
        return lambda *given: load("_losses.compiled_checker:check_dead_ends")(*given)
    return checker.check_dead_ends


class Prover:
    """Makes proofs under one set of rules, in one thread."""

    def __init__(self, game: Game, max_nodes: int, stop: StopFlag, is_run: bool = False) -> None:
        self._max_nodes = max_nodes
        self._stop = stop
        self._is_run = is_run
        self._dead_ends = None
        if KLONDIKE_RULES.covers(game._traits):
            self._dead_ends = load("_losses.klondike_searches:DeadEnds")(game, stop)

    def prove(self, lost: Position) -> list[str] | None:
        """The lines of a proof that the checker has accepted; None if none is within the limits."""
        head = head_of(lost)
        body = self._dead_ends.lines(lost, self._max_nodes) if self._dead_ends else []
        if body is None:
            return None
        try:
            needed = checker.check(head + body, self._stop.heed, _test_for(body, self._is_run))
        except Rejected as error:
            if body or isinstance(error, Winnable):
                raise AssertionError(f"the checker rejects the loss of {lost!r}: {error}") from None
            return None
        return head + [body[line] for line in sorted(needed)]


def fault_in(path: Path, position: Position) -> str | None:
    """Why this file does not prove that this position is lost; None if it does."""
    head = head_of(position)
    try:
        lines = checker.read(path)
        if lines[:1] == head[:1] and len(lines) >= HEAD_LINES:
            checker.require(lines[1] == head[1], f"it is for other rules than {head[1]!r}")
            checker.require(lines[:HEAD_LINES] == head, "it is for another position")
        checker.check(lines, test=_test_for(lines, False))
    except Rejected as error:
        return str(error)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    return None
