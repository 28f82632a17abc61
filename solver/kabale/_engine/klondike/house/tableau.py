"""Building and spaces under the house rules.

A card on the tableau that finds no parent is *homeless*, and needs a space. A run can always move
from a space to a free parent and back, so it still never matters which card lies on which: a
layout fits if it has spaces enough for its homeless cards, and they are all allowed there.

If any card may go to a space, the bottom card of each column is like a bottom king of the usual
rules: it comes loose by being turned up, and its column is then a space that it fills.
"""

from typing import Annotated

from kabale._engine.bits import count, lowest
from kabale._engine.compiler import inlined, replaces
from kabale._engine.klondike import board, cards, tableau
from kabale._engine.klondike.board import Board, Deal
from kabale._engine.klondike.cards import ALL_CARDS, KINGS, next_up, runs_from_aces
from kabale._engine.klondike.layouts import Needs
from kabale._engine.klondike.state import KlondikeSearch
from kabale._engine.klondike.tableau import Screened, Shortage
from kabale._engine.memory import Bytes
from kabale._engine.rules import Rules


class HouseDeal(Deal):
    rules: Rules


class HouseSearch(KlondikeSearch):
    deal: HouseDeal
    is_listed: Annotated[Bytes, 1 << 16]  # by `cards.heights`; all 0 between uses: see layouts.py


_MAX_HELPERS = 6  # any of the crowd may be helped, so past this there are too many ways


@replaces(board.space_takers)
def _space_takers(deal: HouseDeal) -> int:
    return ALL_CARDS if deal.rules.any_on_space else KINGS


@inlined
def _homeless(deal: HouseDeal, needy: int, hosts: int) -> int:
    return needy & ~(hosts >> 1) if deal.rules.by_suit else cards.unparented(needy, hosts)


@inlined
def _rivals(deal: HouseDeal, some: int) -> int:
    """These cards, and those that want the same parents."""
    return some if deal.rules.by_suit else some | cards.twins(some)


@inlined
def _parents(deal: HouseDeal, some: int) -> int:
    return (some & ~KINGS) << 1 if deal.rules.by_suit else cards.accepting(some)


@inlined
def _crowd(deal: HouseDeal, needy: int, hosts: int, spaces: int) -> int:
    """Cards of `needy` that cannot all have a place; 0 if it fits."""
    homeless = _homeless(deal, needy, hosts)
    barred = homeless & ~board.space_takers(deal)
    if barred:
        return needy & _rivals(deal, lowest(barred))
    return needy & _rivals(deal, homeless) if count(homeless) > spaces else 0


@replaces(tableau.is_step)
def _is_step(deal: HouseDeal, at: Board, layout: int, card: int, goes_up: bool) -> bool:
    """Whether a card can go up, or to the tableau.

    A loose card must be bare before it gives up its place, so what lies on it cannot have that
    place. A step down is the same step backwards, and has the same test.
    """
    hosts = (layout | at.tops) & ~card if goes_up else layout | at.tops
    return not _crowd(deal, layout if goes_up else layout | card, hosts, at.spaces)


@replaces(tableau.shortage)
def _shortage(deal: HouseDeal, needs: Needs, layout: int, loose: int) -> Shortage:
    """One of the crowd must get a parent."""
    needy, hosts = layout | needs.newcomer, layout | needs.tops
    crowd = _crowd(deal, needy, hosts, needs.spaces)
    if not crowd:
        return Shortage(0, 0)
    hopeless = _crowd(deal, needy, hosts | needs.spare, needs.spaces)
    if hopeless:
        return Shortage(hopeless, 0)
    if deal.rules.any_on_space:
        # A smallest layout has no free card that was taken as a parent and is homeless itself,
        # for the card on it might as well have had that space.
        taken = crowd & layout & ~loose
        if taken:
            crowd &= _rivals(deal, lowest(taken))
        elif count(layout & needs.spare) >= _MAX_HELPERS:
            return Shortage(0, 0)  # calling it a fit makes the game easier, which is always sound
    return Shortage(crowd, _parents(deal, crowd) & needs.spare & ~layout)


@replaces(tableau.screened)
def _screened(deal: HouseDeal, at: Board, free: int, candidates: int) -> Screened:
    return Screened(candidates, 0)


@replaces(tableau.safe_cards)
def _safe_cards(deal: HouseDeal, foundations: int) -> int:
    """Pruning rule *safe-moves*, for all variants.

    The argument at `cards.safe_up` only takes cards off the tableau, so it holds whatever may go
    to a space. When building by suit every card is safe, for the one that could lie on it is up.
    """
    return next_up(foundations) if deal.rules.by_suit else cards.safe_up(foundations)


@inlined
def up_for_good(deal: HouseDeal, loose: int) -> int:
    """The loose cards that are safe, once the safe ones below them have gone up."""
    risen = runs_from_aces(loose)
    return risen if deal.rules.by_suit else risen & cards.unwanted(risen)
