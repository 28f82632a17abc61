"""The cards that doom a game of Klondike, and their story."""

from __future__ import annotations

from kabale._losses.shrinking import fewest
from kabale._rules.cards import DECK, KING, PARENTS, Card
from kabale._rules.game import Position
from kabale._solving.methods import load
from kabale._stopping import StopFlag

_TRIES, _FEW_ENOUGH = 12, 4
_FIRST_NODES, _TRIAL_NODES, _ENOUGH_NODES = 2_000_000, 2000, 200_000
_RANKS = (
    "ace",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "jack",
    "queen",
    "king",
)


def doomed_cards(position: Position, stop: StopFlag) -> list[Card]:
    """The smallest core that is found (see proofs.py), or none."""
    cores = load("_losses.klondike_searches:Cores")(position, stop)
    if not cores.is_core(DECK, _FIRST_NODES):
        return []
    limit = _TRIAL_NODES + 2 * cores.nodes
    best = fewest(
        DECK,
        dooms=lambda cards: cores.is_core(cards, limit),
        tries=_TRIES,
        will_do=lambda cards: len(cards) <= _FEW_ENOUGH or cores.nodes > _ENOUGH_NODES,
    )
    return best if len(best) < len(DECK) else []


def story(position: Position, cards: list[Card]) -> str:
    """Where the cards lie, and what follows."""
    columns = zip(position.tableau, position.face_down, strict=True)
    dealt = [[card for card in column[: hidden + 1] if card in cards] for column, hidden in columns]
    front = [card for card in _front_pile(position) if card in cards]
    under = {pile[-1]: pile[-2::-1] for pile in (*dealt, front) if pile[1:]}
    told = {*under, *(card for pile in under.values() for card in pile)}
    free = [card for card in cards if card in position._talon and card not in told]
    lone = [card for pile in dealt for card in pile if card not in told]
    played = [card for card in cards if card not in (*told, *free, *lone)]

    facts = []
    for top, pile in under.items():
        start = f"In the stock, the {top} always lies" if top in front else f"The {top} lies"
        facts.append(f"{start} on {_listed(pile, 'on ')}")
    stuck = _stuck(under, free)
    if len(stuck) == len(facts) == 1 and not free:
        return f"{facts[0]}, so it can never move."
    facts = [
        fact + (f", so it needs {_place(top)}" if _is_above_lower(top, pile) and not stuck else "")
        for fact, (top, pile) in zip(facts, under.items(), strict=True)
    ]
    for group in _with_twins(free):
        verbs = "is in the stock, and needs" if len(group) == 1 else "are in the stock, and need"
        facts.append(f"{_sentence(_listed(group))} {verbs} {_place(group[0])}")
    for others, where in (lone, "still in a column"), (played, "already played"):
        if others:
            facts.append(f"{_sentence(_listed(others))} {'are' if others[1:] else 'is'} {where}")
    if not stuck:
        facts.append("However these cards are played, one of them is left with nowhere to go")
    elif stuck[1:]:
        facts.append(f"So neither the {' nor the '.join(stuck)} can ever move")
    else:
        facts.append(f"So the {stuck[0]} can never move")
    return " ".join(f"{fact}." for fact in facts)


def _front_pile(position: Position) -> tuple[Card, ...]:
    """The talon up to the first card that can be played."""
    draw, waste = position.game._traits.draw, len(position._others.waste)
    can_redeal = position._redeals_left != 0
    return position._talon[: min(waste, draw) if waste and can_redeal else waste or draw]


def _stuck(under: dict[Card, list[Card]], free: list[Card]) -> list[Card]:
    """The covering cards that can neither go up nor find a parent, while the others stay."""
    buried = [card for pile in under.values() for card in pile]

    def has_place(card: Card) -> bool:
        parents = PARENTS["alternate"][card].difference(buried)
        return card.rank == KING or any(each not in free or has_place(each) for each in parents)

    stuck = {
        t: pile for t, pile in under.items() if _is_above_lower(t, buried) and not has_place(t)
    }
    return list(stuck) if len(stuck) == len(under) else _stuck(stuck, free)


def _is_above_lower(card: Card, cards: list[Card]) -> bool:
    return any(each.suit == card.suit and each.rank < card.rank for each in cards)


def _place(card: Card) -> str:
    if card.rank == KING:
        return "a space"
    return f"a {'black' if card.is_red else 'red'} {_RANKS[card.rank]}"


def _with_twins(cards: list[Card]) -> list[list[Card]]:
    """Each pair of twins, and then each other card by itself."""
    groups: dict[tuple[int, bool], list[Card]] = {}
    for card in cards:
        groups.setdefault((card.rank, card.is_red), []).append(card)
    return sorted(groups.values(), key=len, reverse=True)


def _listed(cards: list[Card], before_last: str = "") -> str:
    names = []
    for card, *twin in _with_twins(cards):
        rank = _RANKS[card.rank - 1]
        ranks = "sixes" if rank == "six" else f"{rank}s"
        names.append(f"both {'red' if card.is_red else 'black'} {ranks}" if twin else f"the {card}")
    return f"{', '.join(names[:-1])} and {before_last}{names[-1]}" if names[1:] else names[0]


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:]
