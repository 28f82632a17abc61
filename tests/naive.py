"""A slow, obvious search over the plain rules, against which the engine is checked."""

from dataclasses import replace

from kabale import Klondike


def can_win(position, limit):
    """Try every legal move from every position. None if that takes over `limit` positions."""
    seen, stack = {_identity(position)}, [position]
    while stack:
        position = stack.pop()
        if position.is_won:
            return True
        for move in reversed(position.legal_moves()):
            child = position.play(move)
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


def _identity(position):
    """Forget only what no rule reads: the order of the columns, and unlimited redeals."""
    if isinstance(position.game, Klondike):
        if position.game.passes is None:
            position = replace(position, redeals=0)
    elif position.reserve:
        return position
    columns = sorted(zip(position.tableau, position.face_down, strict=True))
    return tuple(columns), replace(position, tableau=(), face_down=())
