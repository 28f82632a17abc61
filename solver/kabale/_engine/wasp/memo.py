"""Rule `transpositions`: settle each position once. It holds under every variant.

The memo is Scorpion's, with other pairs of words. After the reserve, w marks a win of the easier
game:

    [ 1 | 0 |                  | the dealt cards ]   [ what each reserve card lies on | w ]

Before it, the pair also says how the columns could be arranged, with a bit for each bottom card:

    [ 1 | 1 | turnable: 7 bits | the dealt cards ]   [ shiftable: 7 bits | the bottom cards ]
"""

from kabale._engine.bits import extract
from kabale._engine.compiler import replaces
from kabale._engine.scorpion.memo import ANY_CARDS, pair_of, reserve_supports
from kabale._engine.scorpion.position import CARDS
from kabale._engine.wasp.position import WaspPosition, dealt
from kabale._engine.wasp.state import WaspSearch
from kabale._stopping import WON

_BEFORE_RESERVE = ANY_CARDS >> 1


@replaces(pair_of)
def _pair_of(search: WaspSearch, position: WaspPosition, verdict: int) -> tuple[int, int]:
    key, bottoms = ANY_CARDS | dealt(position), position.bottoms
    if not position.reserve:
        return key, reserve_supports(search, position) << 1 | (verdict == WON)
    key |= _BEFORE_RESERVE | extract(position.turnable, bottoms) << CARDS
    return key, extract(position.shiftable, bottoms) << CARDS | bottoms
