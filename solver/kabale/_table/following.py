"""Follow a game that lies elsewhere: name the cards as they show, and put a wrong name right."""

from dataclasses import replace
from itertools import takewhile

from kabale._errors import InputError
from kabale._render.frames import key_of
from kabale._render.geometry import FANNED
from kabale._rules.cards import KING, UNSEEN, Card
from kabale._rules.moves import Move
from kabale._rules.reachable import check_reachable
from kabale._rules.showing import check_unplaced, unnamed_shown, unseen_places
from kabale._table.entering import resized
from kabale._table.played_game import PlayedGame


def awaiting_names(game: PlayedGame) -> list[str]:
    """The keys of the `??` that have just shown, in that order. The last must be named."""
    if not game.at or not game.position._shows_unseen:
        return []
    before = game.without_later_names(game.positions[game.at - 1], game.at)
    # Of a draw, the cards under one that has been named were passed over.
    waste = game.position._others.waste
    on_top = takewhile(lambda card: card is UNSEEN, reversed(waste[-FANNED:]))
    lowest = len(waste) - len(list(on_top))
    return [
        key_of(UNSEEN, pile, depth)
        for pile, depth in unnamed_shown(before, game.played[-1])
        if pile != "waste" or depth >= lowest
    ]


def name(game: PlayedGame, key: str, card: Card) -> tuple[PlayedGame, list[str]]:
    """Say which card the one with this key really is. The notes tell what else that changes.

    It holds for the whole game, so the moves that have been undone are kept too.
    """
    if key.startswith(UNSEEN) or Card(key) in game.start._cards:
        renamed, notes = _rename(game, _index_at_start(game, key), card)
    else:
        renamed, notes = _correct_foundation(game, Card(key), card)
    check_reachable(renamed.start)
    return renamed.as_far_as_possible(), notes


def _index_at_start(game: PlayedGame, key: str) -> int:
    """Where the card with this key is in `game.start._cards`."""
    start = game.without_later_names(game.start, game.at)
    indices = {str(card): index for index, card in enumerate(start._cards) if card is not UNSEEN}
    for index, place in unseen_places(start, game.position).items():
        indices[key_of(UNSEEN, *place)] = index
    if key not in indices:
        raise InputError("no such card lies on the table")
    return indices[key]


def _rename(game: PlayedGame, index: int, right: Card) -> tuple[PlayedGame, list[str]]:
    """A card that got the right name later in the game gets the wrong one in exchange."""
    check_unplaced(game.position, right)
    wrong = game.start._cards[index]
    cards = iter(
        right if each == index else wrong if card is right else card
        for each, card in enumerate(game.start._cards)
    )
    start = game.start._with_cards(lambda _: next(cards))
    exchange = {wrong: right, right: wrong}
    named_at = {exchange.get(card, card): count for card, count in game.named_at.items()}
    named_at.pop(UNSEEN, None)
    if wrong is UNSEEN or game.named_at.get(wrong, 0) > game.at:
        named_at[right] = game.at
    moved = game if wrong is UNSEEN else _with_moves_of(exchange, game)
    return replace(moved, start=start, named_at=named_at), _later_names_changed(game, wrong, right)


def _later_names_changed(game: PlayedGame, wrong: Card, right: Card) -> list[str]:
    later = {card: n for card, n in game.named_at.items() if n > game.at and wrong is not right}
    notes = []
    if wrong in later:
        notes.append(f"That card had been named {wrong} at move {later[wrong]}.")
    if right in later:
        outcome = "will be asked for again" if wrong is UNSEEN else f"is taken to be {wrong}"
        notes.append(f"The card that was named {right} at move {later[right]} {outcome}.")
    return notes


def _correct_foundation(game: PlayedGame, wrong: Card, right: Card) -> tuple[PlayedGame, list[str]]:
    """For a card that had gone up before the table was entered. The stock has the other cards."""
    start, others = game.start, game.start._others
    heights = others.heights
    if wrong.rank > heights[wrong.suit]:
        raise InputError(f"{wrong} has not been entered: change the table itself")
    if right is UNSEEN or right.suit != wrong.suit or right.rank >= wrong.rank:
        check_unplaced(game.position, right)
    height = heights[wrong.suit] + right.rank - wrong.rank
    if height > KING:
        raise InputError(f"{wrong} lay under other cards of its foundation, and {right} cannot")
    notes = []
    if right.suit != wrong.suit:
        notes.append(f"The foundations of {wrong} and {right} have changed places.")
    heights |= {wrong.suit: heights[right.suit], right.suit: height}
    size = len(others.undealt) + sum(others.foundations) - sum(heights.values())
    stock = resized(others.undealt[::-1], size)[::-1]  # at its far end, which is drawn last
    if len(stock) != len(others.undealt):
        notes.append(f"So the stock began with {len(stock)} cards, not {len(others.undealt)}.")
    start = start._with_others(undealt=stock, foundations=tuple(heights.values()))
    return replace(_with_moves_of({wrong: right}, game), start=start), notes


def _with_moves_of(exchange: dict[Card, Card], game: PlayedGame) -> PlayedGame:
    """The moves that were made with a wrong card become those of the right one."""

    def exchanged(move: Move) -> Move:
        if move.card is None or move.card not in exchange:
            return move
        return Move(move.replace(move.card, exchange[move.card]))

    moves, set_aside = (tuple(map(exchanged, each)) for each in (game.moves, game.set_aside))
    return replace(game, moves=moves, set_aside=set_aside)
