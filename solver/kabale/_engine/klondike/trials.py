"""Which parents to bring down, so that a move of an easier game can be made.

Where a layout is short of a parent, a *trial* brings down each candidate in turn. That may leave
the layout short of another, and so open a further trial. This is `layouts.repair` with reasons: if
a loss blames none of the cards that a trial added, its other candidates would fail as well.

The open trials lie on a stack, since a call for each would cost a tenth of the whole search.
"""

from typing import Annotated, NamedTuple

from kabale._engine.bits import lowest
from kabale._engine.compiler import inlined
from kabale._engine.klondike.cards import brought_down
from kabale._engine.memory import Struct
from kabale._stopping import LOST

_MAX_TRIALS = 52 * 52  # every move makes a card loose, and each of its trials adds one


class Finding(NamedTuple):
    verdict: int
    cards: int  # if lost, the reason; if won, cards that could all be loose and spoil nothing
    blamed: int  # if lost, the cards whose being in the layout the proof relies on


class Trial(Struct):
    layout: int  # which is short of a parent
    added: int  # the candidate being tried, and what came down with it
    untried: int  # the other candidates
    reason: int  # of the failures so far
    blamed: int


class Trials(Struct):
    stack: Annotated[list[Trial], _MAX_TRIALS]
    size: int


@inlined
def begin(trials: Trials, layout: int, crowd: int, candidates: int, loose: int) -> None:
    trials.size += 1
    trial = trials.stack[trials.size - 1]
    trial.layout, trial.untried, trial.blamed = layout, candidates, crowd
    trial.reason = crowd | candidates & loose  # had a parent stayed a top, it would cost nothing


@inlined
def next_layout(trials: Trials, loose: int) -> int:
    """That of the newest trial, with its next candidate. A loose one is less of a burden."""
    trial = trials.stack[trials.size - 1]
    parent = lowest(trial.untried & loose or trial.untried)
    trial.untried ^= parent
    trial.added = brought_down(parent, loose) & ~trial.layout
    return trial.layout | trial.added


@inlined
def back_up(trials: Trials, first: int, found: Finding, skips_blameless: bool) -> Finding:
    """Close the trials that a finding settles, down to `first` at most, and say what they found."""
    if found.verdict != LOST:
        trials.size = first
    while trials.size > first:
        trial = trials.stack[trials.size - 1]
        if found.blamed & trial.added or not skips_blameless:
            trial.reason |= found.cards
            trial.blamed |= found.blamed & ~trial.added
            found = Finding(LOST, trial.reason, trial.blamed)
            if trial.untried:
                break
        trials.size -= 1
    return found
