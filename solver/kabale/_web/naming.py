"""Give a card of a followed game its name, or put a name right, and keep all the moves."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from kabale._errors import InputError
from kabale._formats.checking import check
from kabale._render.frames import key_of
from kabale._render.tables import counted
from kabale._rules.cards import KING, UNSEEN, Card
from kabale._rules.game import Position
from kabale._rules.moves import Move
from kabale._rules.reachable import check_reachable
from kabale._rules.showing import check_unplaced, unseen_places
from kabale._web.earlier_boards import with_talon_known
from kabale._web.played_game import PlayedGame, resized

Noted = tuple[PlayedGame, list[str]]
"""A game, and sentences that tell what has changed in it."""


def named(game: PlayedGame, key: str, card: Card) -> Noted:
    """Say which card the one with this key really is. One that was asked for needs no note.

    It holds for the whole game, so the moves that have been undone are kept too.
    """
    if key.startswith(UNSEEN) or Card(key) in game.start._cards:
        renamed, notes = _renamed(game, _index_at_start(game, key), card)
    else:
        renamed, notes = _with_foundation_corrected(game, Card(key), card)
    check_reachable(renamed.start)
    if key != card and key not in game.awaiting_names:
        notes.insert(0, change_in_words(key, card, is_swap=card in game.position._cards))
    count = sum(old != new for old, new in zip(game.line, renamed.line, strict=True))
    if count:
        notes.append(f"That changes {counted(count, 'move')}.")
    renamed = _with_what_follows(replace(renamed, ways_past=()))
    return _as_far_as_possible(renamed), notes


def change_in_words(key: str, right: Card, is_swap: bool) -> str:
    if key.startswith(UNSEEN):
        return f"That card is now {right}."
    if is_swap:
        return f"{key} and {right} have changed places."
    return f"{key} is now {right}."


def without_first_set_aside(game: PlayedGame) -> Noted:
    """Go on with the others, as if that move had never been made."""
    if not game.set_aside:
        raise InputError("no move has been set aside")
    legal = len(game.moves)
    named_at = {card: n - 1 if n > legal else n for card, n in game.named_at.items()}
    shorter = replace(game, set_aside=game.set_aside[1:], named_at=named_at)
    return _as_far_as_possible(shorter), [f"Move {legal + 1} is left out."]


def returned_to(game: PlayedGame, replaced: PlayedGame) -> PlayedGame:
    """The game as it was before a move replaced some others, with what has been learned since."""
    back = replace(replaced.go_to(len(replaced.moves)), can_undo=game.can_undo)
    if back.start == game.start:
        return replace(back, ways_past=game.ways_past)
    if len(back.start._cards) != len(game.start._cards):  # a foundation has been corrected
        return back
    for index, right in enumerate(game.start._cards):
        wrong = back.start._cards[index]
        if right in (wrong, UNSEEN) or (wrong is UNSEEN and not game.can_undo):
            continue
        with suppress(InputError):  # those moves have shown that card to lie elsewhere
            renamed, _ = _renamed(back, index, right)
            check_reachable(renamed.start)
            back = _as_far_as_possible(replace(renamed, ways_past=()))
    return back.go_to(len(back.moves))


def _index_at_start(game: PlayedGame, key: str) -> int:
    """Where the card with this key is in `start._cards`."""
    start = game.without_later_names(game.start, game.at)
    indices = {str(card): n for n, card in enumerate(start._cards) if card is not UNSEEN}
    for index, place in unseen_places(start, game.position).items():
        indices[key_of(UNSEEN, *place)] = index
    if key not in indices:
        raise InputError("no such card lies on the table")
    return indices[key]


def _renamed(game: PlayedGame, index: int, right: Card) -> Noted:
    """A card that has the right name, or gets it later, gets the wrong one in exchange."""
    wrong = game.start._cards[index]
    later = game.named_after(game.at)
    is_nameless = wrong is UNSEEN or wrong in later
    if is_nameless or right is UNSEEN or right not in game.start._cards:
        check_unplaced(game.position, right)

    cards = [wrong if card is right else card for card in game.start._cards]
    cards[index] = right
    start = game.start._with_cards(lambda _: cards.pop(0))
    exchange = {wrong: right, right: wrong}
    named_at = {exchange.get(card, card): count for card, count in game.named_at.items()}
    named_at.pop(UNSEEN, None)
    if is_nameless:
        named_at[right] = game.at
    if wrong is not UNSEEN:
        game = _with_moves_of(game, exchange)
    return replace(game, start=start, named_at=named_at), _on_later_names(wrong, right, later)


def _on_later_names(wrong: Card, right: Card, later: Mapping[Card, int]) -> list[str]:
    notes = []
    if wrong in later and wrong is not right:
        notes.append(f"That card had been named {wrong} at move {later[wrong]}.")
    if right in later and wrong is not right:
        outcome = "will be asked for again" if wrong is UNSEEN else f"is taken to be {wrong}"
        notes.append(f"The card that was named {right} at move {later[right]} {outcome}.")
    return notes


def _with_foundation_corrected(game: PlayedGame, wrong: Card, right: Card) -> Noted:
    """For a card that had gone up before the table was entered."""
    heights = game.start._others.heights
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
    heights[wrong.suit] = heights[right.suit]
    heights[right.suit] = height
    start = game.start._with_others(foundations=tuple(heights.values()))
    freed = game.start._score - start._score
    if freed:
        start, note = _with_more_in_talon(start, freed, game.is_stock_counted)
        notes.append(note)
    return replace(_with_moves_of(game, {wrong: right}), start=start), notes


def _with_more_in_talon(start: Position, more: int, is_stock_counted: bool) -> tuple[Position, str]:
    """The pile that the player did not count makes up the difference, at its far end."""
    stock, waste, _, _ = start._others
    if not is_stock_counted:
        new_stock = resized(stock[::-1], len(stock) + more)[::-1]
        note = f"So the stock began with {counted(len(new_stock), 'card')}, not {len(stock)}."
        return start._with_others(undealt=new_stock), note
    new_waste = resized(waste, len(waste) + more)
    if not waste or len(new_waste) != len(waste) + more:
        raise InputError(
            f"that does not fit a stock of {counted(len(stock), 'card')} and this waste: "
            "change the table itself"
        )
    note = f"So the waste began with {counted(len(new_waste), 'card')}, not {len(waste)}."
    return start._with_others(waste=new_waste), note


def _with_moves_of(game: PlayedGame, exchange: Mapping[Card, Card]) -> PlayedGame:
    """The moves that were made with a wrong card become those of the right one."""

    def corrected(move: Move) -> Move:
        if move.card is None or move.card not in exchange:
            return move
        return Move(move.replace(move.card, exchange[move.card]))

    return replace(game, moves=tuple(map(corrected, game.line)), set_aside=())


def _with_what_follows(game: PlayedGame) -> PlayedGame:
    """A name may settle where other cards lie, whose order is known from a later board."""
    if game.later_board is None:
        return game
    start = with_talon_known(game.start, game.later_board)
    settled = set(start._talon) - set(game.start._talon)
    return replace(game, start=start, named_at={**game.named_at, **dict.fromkeys(settled, game.at)})


def _as_far_as_possible(game: PlayedGame) -> PlayedGame:
    """Set the moves aside from the first that is illegal, or waits for a card to be named."""
    legal = replace(game, moves=tuple(check(game.start, game.line).moves), set_aside=())
    unnamed = (n for n in range(len(legal.moves)) if legal.as_known(n)._shows_unseen)
    count = next(unnamed, len(legal.moves))
    return replace(game, moves=game.line[:count], set_aside=game.line[count:]).go_to(game.at)
