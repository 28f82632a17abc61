"""Play whole games by weights: the move with the best score."""

from typing import Annotated

from kabale._engine.budget import Budget, stop_requested
from kabale._engine.compiler import entry, inlined, kernel
from kabale._engine.memory import Array, Floats, Struct
from kabale._engine.packed import PackedPosition, Rules
from kabale._engine.random import Random, below, scramble
from kabale._engine.table.dealer import MAX_GAME_LENGTH, Game, lay_out, look_through_stock, play
from kabale._engine.table.describe import describe
from kabale._engine.table.features import FEATURES
from kabale._engine.table.moves import Moves, masks_of, move_of
from kabale._engine.table.offer import MAX_ON_OFFER, Trail, extend, list_offer, worry_freely
from kabale._engine.table.table import cards_home
from kabale._engine.vectors import weighed_sum

NEVER = float("-inf")
_ROUNDING = 1e-9  # scores that are this close are equal, so the order of a sum does not matter
_NOISE_STEPS = 1 << 20


class Seat(Struct):
    """A game, and what its player keeps of it."""

    game: Game
    random: Random
    decisions: int
    cards: int  # that are home; many.py keeps this and the next
    chosen: int
    offer: Moves


class Scorer(Struct):
    # Set by Python.
    rules: Rules
    budget: Budget  # for its stop flag alone
    seed: int
    seed_step: int  # what `play_all` adds to the seed after each game
    wanted: int  # a bit for each feature that has a weight
    worries_freely: bool
    weights: Annotated[Floats, len(FEATURES)]
    noise: float  # the most that chance adds to a score

    scores: Annotated[Floats, MAX_ON_OFFER]
    trail: Trail
    seat: Seat


@entry
def play_all(scorer: Scorer, positions: Array, cards: Array, decisions: Array) -> None:
    for index in range(len(positions)):
        if stop_requested(scorer.budget):
            return
        play_by_weights(scorer, positions[index], MAX_GAME_LENGTH)
        cards[index] = cards_home(scorer.rules, scorer.seat.game.table)
        decisions[index] = scorer.seat.decisions
        scorer.seed += scorer.seed_step


@inlined
def play_by_weights(scorer: Scorer, start: PackedPosition, max_decisions: int) -> None:
    seat = scorer.seat
    game = scorer.seat.game
    begin(scorer, seat, start)
    scorer.trail.moved = game.table.home
    scorer.trail.length = 0
    while seat.decisions < max_decisions and game.length < MAX_GAME_LENGTH:
        _weigh_moves(scorer, seat)
        if not seat.offer.length:
            return
        word = seat.offer.words[best_of(scorer, seat) if seat.offer.length > 1 else 0]
        if scorer.worries_freely:
            extend(scorer.trail, game.table.home, word)
        play(scorer.rules, game, word)
        seat.decisions += 1


@inlined
def _weigh_moves(scorer: Scorer, seat: Seat) -> None:
    rules = scorer.rules
    table = seat.game.table
    offer = seat.offer
    masks = masks_of(rules, table)
    list_offer(rules, table, masks, offer)
    if scorer.worries_freely and (masks.face_down or table.left):
        worry_freely(rules, table, masks, scorer.trail, offer)
    if offer.length <= 1:
        return
    for index in range(offer.length):
        features = describe(rules, table, masks, move_of(offer.words[index]), scorer.wanted)
        score = 0.0
        if scorer.noise:
            score = scorer.noise * below(seat.random, _NOISE_STEPS) / _NOISE_STEPS
        scorer.scores[index] = score + weighed_sum(scorer.weights, features)


@kernel
def begin(scorer: Scorer, seat: Seat, start: PackedPosition) -> None:
    lay_out(scorer.rules, seat.game, start)
    seat.random.state = scramble(scramble(scorer.seed) ^ seat.game.table.unbuilt)
    seat.decisions = 0
    look_through_stock(scorer.rules, seat.game)


@inlined
def best_of(scorer: Scorer, seat: Seat) -> int:
    """The index of the best score. Ties go by chance."""
    scores = scorer.scores
    best = NEVER
    for index in range(seat.offer.length):
        best = max(best, scores[index])
    choice = 0
    ties = 0
    for index in range(seat.offer.length):
        if scores[index] >= min(best - _ROUNDING, best * (1 - 1e-14), best * (1 + 1e-14)):
            ties += 1
            if ties == 1 or below(seat.random, ties) == 0:
                choice = index
    return choice
