"""Every kind of rule, and positions small enough for a naive search."""

from functools import cache
from itertools import islice, pairwise, product

from kabale import Klondike, Scorpion, estimate, solve
from kabale._rules.cards import FULL_SUITS, KING, SUITS, UNSEEN, card_of
from kabale._rules.game import played_out, turned_up
from kabale._rules.games.klondike import KlondikePosition
from kabale._rules.games.scorpion import ScorpionPosition

KLONDIKE_VARIANTS = [
    Klondike(draw, passes, worry_back)
    for draw, passes in [*product((1, 2, 3), (None, 1, 2)), (3, 3), (5, None), (7, 3), (13, None)]
    for worry_back in (True, False)
]
SCORPION_VARIANTS = [
    Scorpion(keep_suits=keep_suits, reserve=reserve)
    for keep_suits in (False, True)
    for reserve in ("anytime", "stuck")
]
HOUSE_GAMES = [
    Klondike(spaces="any"),
    Klondike(draw=1, passes=2, build="suit"),
    Klondike(draw=2, worry_back=False, spaces="any", build="suit"),
    Scorpion(spaces="any"),
    Scorpion(hidden=(1, 1), keep_suits=True, reserve="stuck", spaces="any"),
]


def endgame(game, rng, sizes=(9, 17)):
    """So many cards off the foundations, most of them in a few deep columns."""
    foundations = [13] * 4
    for _ in range(rng.randint(*sizes)):
        foundations[rng.choice([suit for suit in range(4) if foundations[suit]])] -= 1
    cards = [
        card_of(rank, suit)
        for suit, height in zip(SUITS, foundations, strict=True)
        for rank in range(height + 1, 14)
    ]
    cards.sort(key=lambda card: -card.rank + rng.gauss(0, 2))  # low cards tend to lie deep
    talon = [cards.pop(rng.randrange(len(cards))) for _ in range(rng.randint(0, 7))]
    columns = [[] for _ in range(7)]
    while cards:
        open_columns = [index for index in range(7) if len(columns[index]) <= index]
        columns[rng.choice(open_columns[-2:])].append(cards.pop())
    waste = rng.randint(0, len(talon))
    return KlondikePosition(
        game,
        tableau=tuple(map(tuple, columns)),
        face_down=tuple(max(len(column) - 1, 0) for column in columns),
        stock=tuple(talon[waste:]),
        waste=tuple(talon[:waste]),
        foundations=tuple(foundations),
        redeals=rng.randrange(game.passes or 1),
    )


def played_on(position, rng, length):
    """The position after some careless moves that favour making progress."""
    for _ in range(length):
        moves = position.legal_moves()
        if not moves or position.is_won:
            break
        weights = [5 if move.to_foundation else 1 for move in moves]
        position = position.play(rng.choices(moves, weights)[0])
    return position


def scattered(game, rng, cuts):
    """A position that no deal need lead to: suits cut into runs, and the runs piled up anyhow."""
    suits = rng.sample(sorted(FULL_SUITS), 4 if game.keep_suits else rng.choice([1, 2, 3, 4, 4]))
    cards = [card for suit in suits for card in suit]
    reserve = rng.sample(cards, rng.choice([0, 3, 3]))
    breaks = {*rng.sample(cards, min(cuts, len(cards))), *reserve}
    runs = [[cards[0]]]
    for upper, card in pairwise(cards):
        if card.rank == KING or card in breaks or upper in reserve:
            runs.append([])
        runs[-1].append(card)
    runs = [run for run in runs if run[0] not in reserve]
    rng.shuffle(runs)
    columns, hidden = [()] * 7, [0] * 7
    order = rng.sample(range(7), rng.choice([3, 6, 7, 7, 7, 7, 7, 7]))
    for number, run in enumerate(runs):
        index = order[number] if number < len(order) else rng.choice(order)
        if len(columns[index]) == hidden[index] + 1 and rng.random() < 0.5:
            hidden[index] += 1
        columns[index] += tuple(run)
    for index, column in enumerate(columns):
        while not game.keep_suits and column[hidden[index] :][-KING:] in FULL_SUITS:
            column = column[:-KING]
        columns[index], hidden[index] = column, turned_up(column, hidden[index])
    return ScorpionPosition(game, tuple(columns), tuple(hidden), tuple(reserve))


@cache
def won_deals(game):
    table = estimate(game, 2000 if game.name == "scorpion" else 400, progress=False).to_pandas()
    return [game.deal(number) for number in table["deal"][table["verdict"] == "won"].tolist()]


def all_late_views(game, unknown):
    """On the way to the solver's wins."""
    for start in won_deals(game):
        views = (each.view() for each in played_out(start, solve(start).moves))
        yield from islice((view for view in views if view._cards.count(UNSEEN) == unknown), 1)
