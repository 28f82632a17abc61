"""The strategies of the run `played`, which keeps a digest of this text."""


def goes_up(view, rng):
    moves = view.legal_moves()
    return next((move for move in moves if move.endswith("-F")), moves[-1])


def wanders(view, rng):
    return rng.choice(view.legal_moves()) if rng.random() < 0.95 else None
