"""The switch of each pruning rule. A rule's argument stands beside its code."""

TRANSPOSITIONS = 1 << 0  # memo.py
DEADLOCK = 1 << 1  # deadlock.py
SCARCE_SPACES = 1 << 2  # deadlock.py
EARLIER_MOVES = 1 << 3  # deadlock.py
CARDS_AT_RISK = 1 << 4  # risks.py
RESTARTS = 1 << 5  # search.py
SLEEP = 1 << 6  # sleep.py
LASTING_SLEEP = 1 << 7  # deadlock.py
NEVER_STUCK = 1 << 8  # deadlock.py
EASIER_GAME = 1 << 9  # search.py
FAILURES_FIRST = 1 << 10  # ordering.py

RULES = {
    "transpositions": TRANSPOSITIONS,
    "deadlock": DEADLOCK,
    "scarce-spaces": SCARCE_SPACES,
    "earlier-moves": EARLIER_MOVES,
    "cards-at-risk": CARDS_AT_RISK,
    "sleep": SLEEP,
    "lasting-sleep": LASTING_SLEEP,
    "never-stuck": NEVER_STUCK,
    "easier-game": EASIER_GAME,
    "failures-first": FAILURES_FIRST,
    "restarts": RESTARTS,
}
