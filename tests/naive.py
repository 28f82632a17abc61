"""A slow, obvious search over the plain rules, against which the engine is checked."""

from dataclasses import replace
from fractions import Fraction
from itertools import chain, count, permutations
from math import inf

from kabale import Klondike
from kabale._rules.cards import UNSEEN
from kabale._rules.unseen import completed, unseen_cards


def can_win(position, limit, after_a_move=lambda position: position):
    """Try every legal move from every position. None if that takes over `limit` positions."""
    seen, stack = {_identity(position)}, [position]
    while stack:
        position = stack.pop()
        if position.is_won:
            return True
        for move in reversed(position.legal_moves()):
            child = after_a_move(position.play(move))
            if (identity := _identity(child)) not in seen:
                seen.add(identity)
                stack.append(child)
        if len(seen) > limit:
            return None
    return False


def wins_within(position, most, limit):
    """Breadth first: the least length of a win of at most `most` moves, or else `most` + 1.

    It drops only Klondike positions with more cards to go than moves left. None past the limit.
    """
    seen, layer = {_identity(position)}, [position]
    for length in range(most + 1):
        following = []
        for position in layer:
            if position.is_won:
                return length
            for move in position.legal_moves():
                child, spent = position.play(move), length + (move != "redeal")
                to_go = 52 - sum(child.foundations) if isinstance(child.game, Klondike) else 0
                if spent + to_go <= most and (identity := _identity(child)) not in seen:
                    seen.add(identity)
                    (layer if move == "redeal" else following).append(child)
            if len(seen) > limit:
                return None
        layer = following
    return most + 1


def lengths_to_foundations(position, limit):
    """Breadth first, dropping nothing: the fewest moves to each height of Klondike's foundations.

    Also the length up to which that is complete: infinite, unless `limit` positions came first.
    """
    seen, layer, lengths = set(), [position], {}
    for length in count():
        following = []
        for position in layer:
            if (identity := _identity(position)) in seen:
                continue
            if len(seen) == limit:
                return lengths, length - 1
            seen.add(identity)
            lengths.setdefault(position.foundations, length)
            for move in position.legal_moves():
                (layer if move == "redeal" else following).append(position.play(move))
        if not following:
            return lengths, inf
        layer = following


def most_cards(position, limit):
    """The best score among all the positions that can be reached. None past the limit."""
    seen, stack, best = {_identity(position)}, [position], 0
    while stack and best < 52:
        position = stack.pop()
        best = max(best, position._score)
        for child in map(position.play, position.legal_moves()):
            if (identity := _identity(child)) not in seen:
                seen.add(identity)
                stack.append(child)
        if len(seen) > limit:
            return None
    return best


def can_win_by_rows(start, limit):
    """As `can_win` in Klondike, where a card that turns up is the next of its row from the left."""
    piles = list(zip(start.tableau, start.face_down, strict=True))
    queues = [[pile[row] for pile, hidden in piles if hidden > row] for row in range(6)]

    def with_next_cards(position):
        """Every face-down place gets the card that would show there."""
        waiting = [sum(hidden > row for hidden in position.face_down) for row in range(6)]
        tableau = tuple(
            (*(queues[row][-waiting[row]] for row in range(hidden)), *pile[hidden:])
            for pile, hidden in zip(position.tableau, position.face_down, strict=True)
        )
        return replace(position, tableau=tableau)

    return can_win(with_next_cards(start), limit, with_next_cards)


class TooLarge(Exception):
    pass


def best_chance(view, limit):
    """Expectimax over real moves, with no bound and no solver. None past `limit` positions."""
    chances, visits = {}, iter(range(limit))

    def chance(start):
        if (key := _identity(start)) not in chances:
            chances[key] = search(start)
        return chances[key]

    def search(start):
        best, seen, stack = Fraction(0), {_identity(start)}, [start]
        while stack and best < 1:
            if next(visits, None) is None:
                raise TooLarge
            if (position := stack.pop()).is_won:
                return Fraction(1)
            for move in reversed(position.legal_moves()):
                if _is_pointless(position, move):
                    continue
                if _shows(position, child := position.play(move)):
                    outcomes = [as_seen(deal.play(move), position) for deal in deals_of(position)]
                    best = max(best, sum(map(chance, outcomes)) / len(outcomes))
                elif (identity := _identity(child)) not in seen:
                    seen.add(identity)
                    stack.append(child)
        return best

    try:
        return chance(view)
    except TooLarge:
        return None


def _is_pointless(position, move):
    """To bring a card back, when every card that could lie on it is up."""
    is_return = move.card and move.card not in position._cards
    return is_return and min(position.foundations) >= move.card.rank - 1


def _shows(position, child):
    drawn = child._others.waste[len(position._others.waste) :]
    return child._shows_unseen or UNSEEN in drawn


def deals_of(view):
    return [completed(view, order) for order in permutations(unseen_cards(view))]


def as_seen(position, before):
    """What is known of a position by a player who knew the view before it."""
    waste = position._others.waste
    known = {*before._cards, *chain(*position._face_up), *waste[-1:]}
    known.update(waste[len(before._others.waste) :])
    return position._with_cards(lambda card: card if card in known else UNSEEN)


def _identity(position):
    """Forget only what no rule reads: the order of the columns, and unlimited redeals."""
    if isinstance(position.game, Klondike):
        if position.game.passes is None:
            position = replace(position, redeals=0)
    elif position.reserve:
        return position
    columns = sorted(zip(position.tableau, position.face_down, strict=True))
    return tuple(columns), replace(position, tableau=(), face_down=())
