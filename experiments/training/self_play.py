"""Play deals, and turn them into lessons: positions, each with what it turned out to be worth.

A lesson has the plan that was played and its closest *rivals*. The same card shows after each,
so that luck cannot hide the difference between them.
"""

import math
from typing import Annotated

from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.klondike.players.hidden_cards import begin_game, seen_deal, sit_down
from kabale._engine.klondike.players.master.choice import (
    Moment,
    Thinker,
    any_of,
    choose,
    keep_best,
    level_at,
    moment_at,
    rate,
    show,
)
from kabale._engine.klondike.players.master.features import Description
from kabale._engine.klondike.players.master.net import Worth, worth_of
from kabale._engine.klondike.players.simple import GREEDY, RANDOM, TIPS, SimplePlayer, play_on
from kabale._engine.klondike.stock import set_draw_size
from kabale._engine.klondike.view import View
from kabale._engine.memory import Array, Floats, Struct
from kabale._engine.packed import PackedPosition
from kabale._engine.random import Random, below

MOST_RIVALS = 3
MOST_LESSONS = 45  # in a game: one for each card that is dealt face down

_WEAK_PLAYERS = (GREEDY, GREEDY, TIPS, RANDOM)
_MOST_WEAK_MOVES = 48
_SETTLED = 0.01


class Lesson(Struct):
    size: int  # the plans; the one that was played is first
    shown: int  # the card that showed
    positions: Annotated[Description, MOST_RIVALS]
    chances: Annotated[Floats, MOST_RIVALS]  # the targets for the two parts of a Worth
    cards: Annotated[Floats, MOST_RIVALS]
    expected_chance: float  # what the net made of the first plan, given the card that showed
    expected_cards: float


class Pupil(Struct):
    # Set by Python.
    thinker: Thinker
    weak: SimplePlayer
    rivals: int
    noise: float  # added to the scores, so that plans near the best get played too
    trace: float  # lambda: how much of each later surprise is carried back a step
    weak_share: float  # of the games, which a weak player begins
    blind_share: float  # of the games, which do not begin with a look through the stock
    random: Random

    chances: float  # the sum of the games' last chances, a sign of progress


@entry
def practise(pupil: Pupil, openings: Array, lessons: Array) -> int:
    """Play the deals, and return how many lessons they gave."""
    search, size = pupil.thinker.search, 0
    set_draw_size(search.draws, search.rules.draw)
    for index in range(len(openings)):
        size += _play(pupil, _start(pupil, openings[index]), lessons[size:])
    return size


@inlined
def _uniform(random: Random) -> float:
    return (below(random, 1 << 30) + 0.5) / (1 << 30)


@kernel
def _start(pupil: Pupil, opening: PackedPosition) -> View:
    weak, random = pupil.weak, pupil.random
    if _uniform(random) < pupil.blind_share:
        view = sit_down(weak.hidden, opening)
    else:
        view = begin_game(weak.hidden, opening)
    if _uniform(random) >= pupil.weak_share:
        return view
    weak.kind = _WEAK_PLAYERS[below(random, len(_WEAK_PLAYERS))]
    return play_on(weak, view, 1 + below(random, 1 + below(random, _MOST_WEAK_MOVES)))


@kernel
def _play(pupil: Pupil, view: View, lessons: Array) -> int:
    """Three games in four end as soon as their result is all but certain."""
    thinker, size, may_stop = pupil.thinker, 0, below(pupil.random, 4) != 0
    unseen = seen_deal(pupil.weak.hidden, view, thinker.search.deal)
    while True:
        worth = choose(thinker, view, unseen, 0, 1).worth
        if size:
            lessons[size - 1].chances[0], lessons[size - 1].cards[0] = worth
        value = worth.chance + thinker.card_value * worth.cards
        is_over = not level_at(thinker, 0).planner.plans.total
        if is_over or (may_stop and not _SETTLED < value < 1 - _SETTLED):
            pupil.chances += worth.chance
            _carry_surprises_back(lessons, size, pupil.trace)
            return size
        view, unseen = _take_a_lesson(pupil, lessons[size], unseen)
        size += 1


@inlined
def _take_a_lesson(pupil: Pupil, lesson: Lesson, unseen: int) -> tuple[View, int]:
    """Describe the best few plans, and follow the rivals one card on. Returns the next view."""
    thinker, here = pupil.thinker, level_at(pupil.thinker, 0)
    plans = here.planner.plans
    for index in range(plans.total):
        here.scores[plans.ends[index]] -= pupil.noise * math.log(-math.log(_uniform(pupil.random)))
    lesson.size = keep_best(here, plans.total, pupil.rivals, math.inf)
    lesson.shown = any_of(pupil.random, unseen)
    for rival in range(1, lesson.size):
        moment = moment_at(here, plans.ends[rival], unseen)
        _describe(thinker, lesson, rival, moment)
        view, still_unseen = show(thinker, moment, lesson.shown)
        worth = choose(thinker, view, still_unseen, 1, 1).worth
        lesson.chances[rival], lesson.cards[rival] = worth
    moment = moment_at(here, plans.ends[0], unseen)
    lesson.expected_chance, lesson.expected_cards = _describe(thinker, lesson, 0, moment)
    return show(thinker, moment, lesson.shown)


@kernel
def _describe(thinker: Thinker, lesson: Lesson, rival: int, moment: Moment) -> Worth:
    rate(thinker, moment)
    lesson.positions[rival] = thinker.description  # type: ignore[index]
    return worth_of(thinker.net.weights, thinker.activations, lesson.shown)


@inlined
def _carry_surprises_back(lessons: Array, size: int, trace: float) -> None:
    """TD(lambda). A rival shares the surprise of the plan that was played, as far as it can."""
    for index in range(size - 2, -1, -1):
        lesson, later = lessons[index], lessons[index + 1]
        spread = lesson.chances[0] * (1 - lesson.chances[0]) + 1e-9
        for rival in range(lesson.size):
            share = min((lesson.chances[rival] * (1 - lesson.chances[rival]) + 1e-9) / spread, 1.0)
            weight = trace * share if rival else trace
            lesson.chances[rival] += weight * (later.chances[0] - later.expected_chance)
            lesson.cards[rival] += weight * (later.cards[0] - later.expected_cards)
