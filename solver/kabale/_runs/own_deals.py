"""Read the user's own deals. All are checked before any is played, and they wait in a file."""

import hashlib
import os
import re
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from kabale._engine.memory import Array
from kabale._errors import InputError, KabaleError
from kabale._formats.deal_files import DealFile
from kabale._formats.decks import DECK_DIGITS, orders_for, places
from kabale._formats.reading import read_deal
from kabale._formats.text import quoted, text_of
from kabale._rules.cards import CARD_NUMBERS, DECK, KING, LAST_DEAL
from kabale._rules.checks import check_position
from kabale._rules.deals.numberings import without_decimals
from kabale._rules.game import Game, Position
from kabale._rules.openings import deck_of, is_opening
from kabale._runs.deals import NUMBERING_NAMES, RECORD, UNSHUFFLED, OwnDeals
from kabale._solving.packing import Decks, deal, decks_of, pack

AT_ONCE = 8192
"""The digest of a list, which stored runs keep, depends on this."""
_NAME = re.compile(r"""["']?(?:([a-z]+(?::ms)?):?)?([0-9]{1,20})["',;\s]*(#.*)?""")
_GRADED = re.compile(r'(?:Deal |"deal": ")([0-9]{1,19})[:"].{0,200}\brating\b')
_UNSHUFFLED_NAME = re.compile(rf"({'|'.join(UNSHUFFLED)})\s*:[\s#+]*[0-9]", re.IGNORECASE)
_NO_CARD = 63
_DEALS_FOR_A_PAIR = 50
"""With one pair of equal deals in so many, a rate's variance is 4% larger than its interval
supposes, and the interval's 95% is 94.5%."""


class Spool:
    """A temporary file with a `RECORD` for each deal."""

    def __init__(self) -> None:
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self.file.close)

    def read(self, offsets: range) -> bytes:
        with self._lock:
            self.file.seek(offsets.start * RECORD.itemsize)
            return self.file.read(len(offsets) * RECORD.itemsize)


def read_deals(
    game: Game, source: Any, order: str | None, allow_under_way: bool
) -> tuple[OwnDeals, Spool]:
    """From a path, `-` for standard input, or numbers, texts and positions."""
    if isinstance(source, str | os.PathLike):
        file = source if isinstance(source, DealFile) else DealFile(Path(source).expanduser())
        name = "standard input" if file == "-" else Path(file).name
    elif isinstance(source, Iterable):
        file = None
        name = "a list"
    else:
        raise InputError(f"expected a file or a list of deals, not {quoted(repr(source))}")
    digest = hashlib.sha256()
    keys = []
    try:
        spool = Spool()
        items = _listed(source) if file is None else file.entries(game)
        while batch := list(islice(items, AT_ONCE)):
            records, unshuffled = _records(game, order, *zip(*batch, strict=True))
            under_way = records[records["is_under_way"]]
            if len(under_way) and not allow_under_way:
                raise InputError(
                    f"line {under_way['origin'][0, -1]}: this is a game under way, or was dealt "
                    "by other rules, and --features describes only fresh deals"
                )
            spool.file.write(records.data)
            digest.update(records["origin"].tobytes() + records["start"]["cards"].tobytes())
            starts = structured_to_unstructured(records["start"], np.uint8)
            digest.update(starts[records["is_under_way"]].tobytes())
            keys.append(repeat_keys(starts, unshuffled))
    except InputError as error:
        if file is None:
            raise InputError(re.sub("^line", "item", str(error))) from None
        raise InputError(f"{name if file == '-' else file}: {error}") from None
    except OSError as error:
        raise KabaleError(f"cannot keep the deals in a temporary file: {error}") from error
    return OwnDeals(name, sum(map(len, keys)), digest.hexdigest(), too_alike(keys)), spool


def _listed(items: Iterable[Any]) -> Iterator[tuple[int, Any]]:
    for place, item in enumerate(items, start=1):
        yield place, without_decimals(str(item)) if isinstance(item, Real) else item


def _records(
    game: Game, order: str | None, lines: Sequence[int], items: Sequence[Any]
) -> tuple[Array, list[int]]:
    """A `RECORD` for each item, and the rows of those that an unshuffled numbering names."""
    records = np.zeros(len(items), RECORD)
    decks = np.zeros((len(items), len(DECK)), np.uint8)
    numberings, numbers, line_numbers = records["origin"].T
    line_numbers[:] = lines
    numbers[:] = lines  # a deal that has no number goes by its line
    texts = [item if isinstance(item, str) else "" for item in items]

    # Bare numbers are read in bulk, and so are plain decks.
    is_number = np.array([len(text) < 20 and text.isascii() and text.isdigit() for text in texts])
    numbers[is_number] = [int(texts[row]) for row in np.flatnonzero(is_number).tolist()]
    numberings[is_number] = NUMBERING_NAMES.index("kabale")
    decks[is_number] = decks_of(numbers[is_number])
    others = np.flatnonzero(~is_number)
    decks[others], is_deck = plain_decks(game, [texts[row] for row in others.tolist()], order)

    # The rest go through the reader of one deal.
    rest = others[~is_deck].tolist()
    under_way = []
    for row in rest:
        position = _position(game, order, lines[row], items[row])
        numberings[row], numbers[row] = _name_in(texts[row], position) or (0, lines[row])
        if is_opening(position):
            decks[row] = [CARD_NUMBERS[card] for card in deck_of(position)]
        else:
            records["is_under_way"][row] = True
            under_way.append(position)
    records["start"] = deal(game, decks)
    records["start"][records["is_under_way"]] = pack(under_way)
    return records, [row for row in rest if _UNSHUFFLED_NAME.search(texts[row])]


def _position(game: Game, order: str | None, line: int, item: Any) -> Position:
    try:
        if isinstance(item, str):
            item = read_deal(game, text_of(item), order, line)
        if not isinstance(item, Position):
            raise InputError(f"{quoted(repr(item))} is no deal number, text or position")
        check_position(item, "a run")
        if item.game != game and not (item.game.name == game.name and is_opening(item)):
            raise InputError(f"it is a position of {item.game}, not of {game}")
    except InputError as error:
        where = "" if re.match("line [0-9]", str(error)) else f"line {line}: "
        raise InputError(f"{where}{error}") from None
    return item


def _name_in(text: str, position: Position) -> tuple[int, int] | None:
    """The numbering and the number of a deal such as `pysol:24`, or of one that `generate` gave."""
    graded = _GRADED.search(text)
    if graded and position.game.deal(graded[1]) == position:
        text = graded[1]
    match = _NAME.fullmatch(text.lower())
    if not match:
        return None
    numbering = match[1] or "kabale"
    number = int(match[2])
    if numbering not in NUMBERING_NAMES or number > LAST_DEAL:
        return None
    return NUMBERING_NAMES.index(numbering), number


def plain_decks(game: Game, texts: Iterable[str], order: str | None) -> tuple[Decks, Array]:
    """The decks of deck strings and of lists such as `9S 7S ...`, and which texts are just that."""
    fitted = ((text if len(text) <= DECK_DIGITS else "").ljust(DECK_DIGITS) for text in texts)
    data = "".join(fitted).encode("ascii", "replace")
    cells = np.frombuffer(data, [("pair", "<u2"), ("last", "u1")]).reshape(-1, len(DECK))
    pairs, last = cells["pair"], cells["last"]
    decks = _look_up(pairs, DECK)
    decks[(last != ord(" ")) & (last != ord(","))] = _NO_CARD
    if order not in orders_for(game, [len(DECK)]):
        decks[:] = _NO_CARD
    elif order != "dealt":
        decks = decks[:, places(game, order)]
    rows = decks[:, 0] == _NO_CARD
    ranks = _look_up(pairs[rows], [f"{rank + 1:02}" for rank in range(KING)])
    decks[rows] = np.minimum(ranks + _look_up(last[rows], "1234", step=KING), _NO_CARD)
    cards_held = np.bitwise_or.reduce(np.int64(1) << decks, axis=1)
    return decks, cards_held == (1 << len(DECK)) - 1


def _look_up(codes: Array, words: Sequence[str], step: int = 1) -> Array:
    """For the bytes of each word, `step` times its index; for any others, `_NO_CARD`."""
    table = np.full(1 << 16, _NO_CARD, np.uint8)
    table[np.frombuffer("".join(words).encode(), codes.dtype)] = step * np.arange(len(words))
    return table.take(codes)


def repeat_keys(rows: Array, unshuffled: Any) -> Array:
    """A hash of each row. The unshuffled are so nearly the same deal that they share one."""
    keys = rows @ np.random.default_rng(0).integers(2**64, size=rows.shape[1], dtype=np.uint64)
    keys[unshuffled] = 0
    return keys


def too_alike(batches: Sequence[Array]) -> range:
    """From the fewest to the most first deals whose keys repeat too often for an interval."""
    found = range(0)
    ordered = np.concatenate([np.zeros(0, np.uint64), *batches])
    ordered.sort()
    if not (ordered[1:] == ordered[:-1]).any():
        return found
    seen = np.zeros(len(ordered), np.uint32)  # at the first place of each key in `ordered`
    deals = 0
    pairs = 0
    for keys in batches:
        order = keys.argsort(kind="stable")
        firsts = ordered.searchsorted(keys[order])
        earlier_copies = np.empty(len(keys), np.int64)
        earlier_copies[order] = seen[firsts] + np.arange(len(keys)) - firsts.searchsorted(firsts)
        np.add.at(seen, firsts, np.uint32(1))
        lengths = deals + 1 + np.arange(len(keys))
        pairs_so_far = pairs + earlier_copies.cumsum()
        unfit = lengths[pairs_so_far > lengths // _DEALS_FOR_A_PAIR]
        if unfit.size:
            found = range(found.start or int(unfit[0]), int(unfit[-1]) + 1)
        deals = lengths[-1]
        pairs = pairs_so_far[-1]
    return found
