"""Why a position is lost, for people: a few cards that doom it, and their story.

Importing this loads no numba.
"""

import random
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from kabale._losses.checker import CARDS, SUIT_BITS, Blockade, Column, ScorpionTable
from kabale._render.terminal import spell
from kabale._rules.cards import DECK, KING, PARENTS, UNSEEN, Card, card_of
from kabale._rules.checks import check_position
from kabale._rules.game import Game, Position
from kabale._rules.unseen import completed, unseen_cards
from kabale._solving.borrowing import stoppably
from kabale._solving.methods import load
from kabale._solving.searches import KLONDIKE_RULES, SCORPION_RULES
from kabale._solving.solution import solve
from kabale._stopping import StopFlag

MAX_TOLD = 8
_NODES_TO_BLAME = 1_000_000
_FIRST_NODES = 2_000_000
_TRIAL_NODES = 2000
_ENOUGH_NODES = 200_000
_HANDFULS = (12, 4, 1)
_RANKS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
_BLANK = {card: SUIT_BITS * (4 + index) + 14 for index, card in enumerate(CARDS)}
"""For each card, a number that is no card of the checker's and has no successor."""

Test = Callable[[list[Card]], object]


class Finder(NamedTuple):
    """What finds the cards that doom a game, and what tells their story."""

    cards: Callable[[Position, StopFlag, bool], list[Card]]
    story: Callable[[Position, list[Card]], str]


@dataclass(frozen=True)
class Reason:
    """With these cards where they are, the game is lost wherever the other cards lie."""

    cards: list[Card]
    """The fewest that were found, which need not be the fewest that there are."""
    text: str
    """The story of up to eight cards. Of more, it says only how many."""
    _plain: str = field(repr=False, compare=False)

    def __str__(self) -> str:
        return self.text


def finder_for(game: Game) -> Finder | None:
    if KLONDIKE_RULES.covers(game._traits):
        return Finder(_klondike_cards, _klondike_story)
    if SCORPION_RULES.covers(game._traits):
        return Finder(_scorpion_cards, _scorpion_story)
    return None


def explain(position: Position) -> Reason | None:
    """A few cards that doom a game. None if it can be won, or if no such cards are found.

    In a position with `??`, they are among the cards that it names. None are sought with any card
    on a space, or in Klondike when building by suit.
    """
    check_position(position, "explain", may_be_view=True)
    finder = finder_for(position.game)
    if finder is None or position.is_won:
        return None
    stop = StopFlag()
    cards = sorted(stoppably(lambda: finder.cards(position, stop, True), stop), key=DECK.index)
    if not 0 < len(cards) < len(DECK):
        return None
    text = f"These {len(cards)} cards doom the game, wherever the others lie."
    if len(cards) <= MAX_TOLD:
        text = finder.story(position, cards)
    return Reason(cards, spell(text), text)


def is_doomed(view: Position, stop: StopFlag) -> bool:
    """Whether the cards that are known lose the game, wherever the others lie."""
    finder = finder_for(view.game)
    return bool(finder and finder.cards(view, stop, False))


def rule_to_blame(position: Position) -> str | None:
    """For a loss with no reason: how it could be won under easier rules, if it could."""
    for game, words in position.game._easier_games():
        easier = replace(position, game=game)
        if game != position.game and solve(easier, max_nodes=_NODES_TO_BLAME).verdict == "won":
            return words
    return None


def _fewest(cards: Sequence[Card], dooms: Test, tries: int, will_do: Test) -> list[Card]:
    """The smallest set of so many tries, each in a new order, or the first that will do."""
    rng = random.Random(0)
    best = list(cards)
    for _ in range(tries):
        best = min(best, _shrunk(rng.sample(cards, len(cards)), dooms), key=len)
        if will_do(best):
            break
    return best


def _shrunk(kept: list[Card], dooms: Test) -> list[Card]:
    """Leave out each handful that the others can do without, and at last each single card."""
    for size in _HANDFULS:
        start = 0
        while start < len(kept):
            fewer = kept[:start] + kept[start + size :]
            if fewer and dooms(fewer):
                kept = fewer
            else:
                start += size
    return kept


# Klondike.


def _klondike_cards(view: Position, stop: StopFlag, wants_few: bool) -> list[Card]:
    """A core (see the engine's proofs.py), or none."""
    cores = load("_losses.klondike_searches:Cores")(completed(view), stop)
    known = sorted(set(DECK).difference(unseen_cards(view)), key=DECK.index)
    if not cores.is_core(known, _FIRST_NODES):
        return []
    limit = _TRIAL_NODES + 2 * cores.nodes
    return _fewest(
        known,
        dooms=lambda cards: cores.is_core(cards, limit),
        tries=12 if wants_few else 0,
        will_do=lambda cards: len(cards) <= 4 or cores.nodes > _ENOUGH_NODES,
    )


def _klondike_story(position: Position, cards: list[Card]) -> str:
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
    draw = position.game._traits.draw
    waste = len(position._others.waste)
    can_redeal = position._redeals_left != 0
    if not waste:
        return position._talon[:draw]
    return position._talon[: min(waste, draw) if can_redeal else waste]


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


# Scorpion.


def _scorpion_cards(view: Position, stop: StopFlag, wants_few: bool) -> list[Card]:
    """Cards that keep some of them blocked, or none."""
    dooms = partial(blocked_by, view)
    known = [card for card in view._cards if card is not UNSEEN]
    if not dooms(known):
        return []
    tries = 20 if wants_few else 0
    return _fewest(known, dooms, tries, will_do=lambda cards: len(cards) <= 2)


def blocked_by(position: Position, kept: Collection[Card]) -> list[Card]:
    """Those that the checker finds blocked when every other card is a blank.

    A blank might really be the successor of the card on it. But that card is then blocked only if
    it is face down, and on a face-down successor it loses the game by itself.
    """
    position = completed(position) if position._has_unseen else position
    number = (_BLANK | {card: CARDS[card] for card in kept}).__getitem__
    piles = (tuple(map(number, column)) for column in position.tableau)
    columns = tuple(map(Column, piles, position.face_down))
    reserve = tuple(map(number, position._talon))
    blocked = Blockade(ScorpionTable(columns, reserve), position.game._traits.keep_suits).cards()
    return [card for card in kept if CARDS[card] in blocked]


def _scorpion_story(position: Position, cards: list[Card]) -> str:
    """What each blocked card waits for, in the order of the chain."""
    blocked = blocked_by(position, cards)
    sentences = []
    waits = {card: _wait_of(position, card, blocked) for card in sorted(blocked, key=DECK.index)}
    holders = {holder for _, holder in waits.values()}
    untold = [card for card in waits if card in holders or not _is_face_down(position, card)]
    card = untold[0]
    while untold:
        untold.remove(card)
        sentence, holder = waits[card]
        sentences.append(sentence)
        if untold:
            card = holder if holder in untold else untold[0]
    if len(sentences) == 1:
        return f"{sentences[0]}, so it can never move."
    none = "none" if sentences[2:] else "neither"
    return f"{'. '.join(sentences)}. So {none} of them can move first."


def _wait_of(position: Position, card: Card, blocked: list[Card]) -> tuple[str, Card]:
    """Why a card cannot move, and the card that it waits for."""
    holder = _holder(position, card, blocked)
    if holder and _is_face_down(position, card):
        return f"The {card} is face down under the {holder}", holder
    if card.rank == KING:
        return f"The {card} needs a space, and no column can be emptied", card
    wanted = card_of(card.rank + 1, card.suit)
    holder = _holder(position, wanted, blocked)
    if holder is card:
        return f"The {card} needs the {wanted}, which is face down under it", card
    if holder:
        return f"The {card} needs the {wanted}, which is under the {holder}", holder
    return f"The {card} needs the {wanted}, which it carries", wanted


def _is_face_down(position: Position, card: Card) -> bool:
    return any(card in c[:n] for c, n in zip(position.tableau, position.face_down, strict=True))


def _holder(position: Position, card: Card, blocked: list[Card]) -> Card | None:
    """A blocked card that must move before this one can be the end of its column."""
    for column, hidden in zip(position.tableau, position.face_down, strict=True):
        if card in column:
            row = column.index(card) + 1
            covers = column[row : max(row, hidden) + 1]
            return next((cover for cover in reversed(covers) if cover in blocked), None)
    return None
