"""Play deals, and turn them into lessons: positions, each with what it turned out to be worth.

A lesson has the plan that was played and its closest *rivals*. The same card shows after each,
so that luck cannot hide the difference between them.
"""

import math
from typing import Annotated

from kabale._engine.compiler import entry, inlined, kernel, overwrite
from kabale._engine.klondike.master.choice import (
    BeforeReveal,
    Thinker,
    any_of,
    before_reveal,
    choose,
    keep_best,
    rate,
    show,
)
from kabale._engine.klondike.master.features import Description
from kabale._engine.klondike.master.hidden_cards import (
    TURN,
    HiddenCards,
    make_step,
    seen_deal,
    sit_down,
)
from kabale._engine.klondike.master.net import chance_of
from kabale._engine.klondike.view import View
from kabale._engine.memory import Array, Floats, Struct
from kabale._engine.packed import NO_LIMIT, PackedPosition
from kabale._engine.random import Random, below
from kabale._engine.table.dealer import pack_into
from kabale._engine.table.play import Scorer, play_by_weights

MAX_RIVALS = 3
MAX_LESSONS = 45  # in a game: one for each card that is dealt face down

_HOPELESS, _SURE = 0.003, 0.99


class Lesson(Struct):
    size: int  # the plans; the one that was played is first
    shown: int  # the card that showed
    positions: Annotated[list[Description], MAX_RIVALS]
    chances: Annotated[Floats, MAX_RIVALS]  # the targets
    expected: float  # what the net made of the first plan, given the card that showed


class Pupil(Struct):
    # Set by Python.
    thinker: Thinker
    rivals: int
    depth: int
    noise: float  # added to the scores, so that plans near the best get played too
    trace: float  # lambda: how much of each later surprise is carried back a step
    blind_share: float  # of the games, which do not begin with a look through the stock
    random: Random

    hidden: HiddenCards
    chances: float  # the sum of the games' last chances, a sign of progress


@entry
def begin_weakly(scorer: Scorer, openings: Array, decisions: Array) -> None:
    """Replace each opening by its position after so many decisions of a simple player."""
    game = scorer.seat.game
    for index in range(len(openings)):
        if decisions[index]:
            play_by_weights(scorer, openings[index], decisions[index])
            pack_into(openings[index], game.table, game.dealer)


@entry
def practise(pupil: Pupil, openings: Array, lessons: Array) -> int:
    """Play the deals, and return how many lessons they gave."""
    size = 0
    for index in range(len(openings)):
        size += _play(pupil, _start(pupil, openings[index]), lessons[size:])
    return size


@inlined
def uniform(random: Random) -> float:
    return (below(random, 1 << 30) + 0.5) / (1 << 30)


@kernel
def _start(pupil: Pupil, opening: PackedPosition) -> View:
    """Most games begin with a look through the stock, where that costs nothing."""
    view, is_blind = sit_down(pupil.hidden, opening), uniform(pupil.random) < pupil.blind_share
    is_free = view.talon.redeals == NO_LIMIT and not opening.waste_size
    while is_free and view.talon.unseen and not is_blind:
        view = make_step(pupil.hidden, view, TURN)
    return view


@kernel
def _play(pupil: Pupil, view: View, lessons: Array) -> int:
    """Three games in four end as soon as their result is all but certain."""
    thinker, size, may_stop = pupil.thinker, 0, below(pupil.random, 4) != 0
    unseen = seen_deal(pupil.hidden, view, thinker.search.deal)
    while True:
        chance = choose(thinker, view, unseen, 0, pupil.depth).chance
        if size:
            lessons[size - 1].chances[0] = chance
        is_over = not unseen or not thinker.levels[0].planner.plans.total
        if is_over or (may_stop and not _HOPELESS < chance < _SURE):
            pupil.chances += chance
            _carry_surprises_back(lessons, size, pupil.trace)
            return size
        view, unseen = _take_a_lesson(pupil, lessons[size], unseen)
        size += 1


@inlined
def _take_a_lesson(pupil: Pupil, lesson: Lesson, unseen: int) -> tuple[View, int]:
    """Describe the best few plans, and follow the rivals one card on. Returns the next view."""
    thinker, here = pupil.thinker, pupil.thinker.levels[0]
    plans = here.planner.plans
    for index in range(plans.total):
        here.scores[plans.ends[index]] -= pupil.noise * math.log(-math.log(uniform(pupil.random)))
    lesson.size = keep_best(here, plans.total, pupil.rivals, math.inf)
    lesson.shown = any_of(pupil.random, unseen)
    for rival in range(1, lesson.size):
        reveal = before_reveal(here, plans.ends[rival], unseen)
        _describe(thinker, lesson, rival, reveal)
        view, still_unseen = show(thinker, reveal, lesson.shown)
        lesson.chances[rival] = choose(thinker, view, still_unseen, 1, pupil.depth).chance
    reveal = before_reveal(here, plans.ends[0], unseen)
    lesson.expected = _describe(thinker, lesson, 0, reveal)
    return show(thinker, reveal, lesson.shown)


@kernel
def _describe(thinker: Thinker, lesson: Lesson, rival: int, reveal: BeforeReveal) -> float:
    rate(thinker, reveal)
    overwrite(lesson.positions[rival], thinker.description)
    return chance_of(thinker.net.layers, thinker.activations, lesson.shown)


@inlined
def _carry_surprises_back(lessons: Array, size: int, trace: float) -> None:
    """TD(lambda). A rival shares the surprise of the plan that was played, as far as it can."""
    for index in range(size - 2, -1, -1):
        lesson, later = lessons[index], lessons[index + 1]
        spread = lesson.chances[0] * (1 - lesson.chances[0]) + 1e-9
        for rival in range(lesson.size):
            share = min((lesson.chances[rival] * (1 - lesson.chances[rival]) + 1e-9) / spread, 1.0)
            weight = trace * share if rival else trace
            lesson.chances[rival] += weight * (later.chances[0] - later.expected)
