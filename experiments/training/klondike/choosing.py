"""Move each game on by the judge's chances, and make lessons of those that end."""

import math
from typing import NamedTuple

from kabale._engine.bits import lowest_index
from kabale._engine.compiler import entry, inlined, kernel, overwrite
from kabale._engine.klondike.master.choice import log_odds
from kabale._engine.memory import Array
from training.klondike.games import Game, Listing, Tally
from training.klondike.sheets import RIVALS

_TRACE = 0.5  # the lambda of TD(lambda)
_HOPELESS = 0.003
_SURE = 0.99


class Judged(NamedTuple):
    """Each is indexed by slot."""

    plans: Array
    sheets: Array
    chances: Array  # for each card that may show
    means: Array  # of those


@entry
def choose_all(
    games: Array,
    plans: Array,
    sheets: Array,
    chances: Array,
    means: Array,
    tallies: Array,
    lessons: Array,
) -> int:
    """Returns how many lessons it has written."""
    judged = Judged(plans, sheets, chances, means)
    written = 0
    for index in range(len(games)):
        game = games[index]
        if not game.is_listed:
            continue
        game.is_listed = False
        _score_listings(game, judged)
        if not _is_over(game):
            _play(game, judged)
            continue
        _finish(game, tallies[game.tally])
        for number in range(game.lesson_count):
            overwrite(lessons[written], game.lessons[number])
            written += 1
    return written


@inlined
def _score_listings(game: Game, judged: Judged) -> None:
    """The target of each plan that was followed is the chance of the best one after it."""
    for rank in range(game.followed_count):
        listing = game.listings[rank]
        for slot in range(listing.first, listing.first + listing.size):
            plan = judged.plans[slot]
            plan.score = log_odds(judged.means[slot]) - plan.penalty
        if listing.size:
            listing.chance = judged.means[_best(listing, judged.plans)]
        if game.lesson_count:
            game.lessons[game.lesson_count - 1].targets[rank] = listing.chance


@kernel
def _best(listing: Listing, plans: Array) -> int:
    best = listing.first
    for slot in range(listing.first, listing.first + listing.size):
        if plans[slot].score > plans[best].score:
            best = slot
    return best


@inlined
def _is_over(game: Game) -> bool:
    listing = game.listings[0]
    is_open = _HOPELESS < listing.chance < _SURE
    return listing.size == 0 or (game.may_stop and not is_open)


@inlined
def _play(game: Game, judged: Judged) -> None:
    listing = game.listings[0]
    last = listing.first + listing.size - 1
    game.shown = game.next_shown
    if game.blunders:
        game.blunders -= 1
        overwrite(game.followed[0], judged.plans[last].node)
        return

    for slot in range(listing.first, last + 1):
        judged.plans[slot].score += judged.plans[slot].noise
    game.followed_count = min(listing.size, RIVALS)
    for rank in range(game.followed_count):
        slot = _best(listing, judged.plans)
        if rank == 1 and listing.has_stray and judged.plans[last].score > -math.inf:
            slot = last
        judged.plans[slot].score = -math.inf  # it is taken
        _follow(game, rank, slot, judged)
    game.lesson_count += 1


@inlined
def _follow(game: Game, rank: int, slot: int, judged: Judged) -> None:
    overwrite(game.followed[rank], judged.plans[slot].node)
    lesson = game.lessons[game.lesson_count]
    overwrite(lesson.sheets[rank], judged.sheets[slot])
    lesson.size = rank + 1
    if rank == 0:
        bit = lowest_index(game.shown)
        lesson.shown = 13 * (bit // 16) + bit % 16
        lesson.expected = judged.chances[slot, lesson.shown]
        game.luck += lesson.expected - judged.means[slot]


@inlined
def _finish(game: Game, tally: Tally) -> None:
    """Pass each lesson's error back to the one before.

    The error is taken given the card that showed, so it has none of that card's luck. A rival gets
    the error of the plan that was played, but less of it if its own result is more certain.
    """
    game.is_under_way = False
    if game.counts:
        tally.games += 1
        tally.won += game.listings[0].chance - game.luck
    for number in range(game.lesson_count - 2, -1, -1):
        lesson = game.lessons[number]
        later = game.lessons[number + 1]
        error = later.targets[0] - later.expected
        doubt_of_played = _doubt(lesson.targets[0])
        for rank in range(lesson.size):
            share = min(_doubt(lesson.targets[rank]) / doubt_of_played, 1.0)
            lesson.targets[rank] += _TRACE * share * error


@inlined
def _doubt(chance: float) -> float:
    return chance * (1 - chance) + 1e-9
