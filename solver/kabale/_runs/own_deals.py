"""Read the user's own deals. All are checked before any is played, and they wait in a file."""

import hashlib
import os
import re
import tempfile
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from kabale._engine.memory import Array
from kabale._errors import InputError, KabaleError
from kabale._formats.deal_files import DealFile, Entry
from kabale._formats.decks import DECK_DIGITS, orders_for, places
from kabale._formats.notation import Notation
from kabale._formats.table_rows import Shuffle
from kabale._formats.text import quoted
from kabale._rules.cards import CARD_NUMBERS, DECK, KING, LAST_DEAL
from kabale._rules.checks import check_position
from kabale._rules.deals.numberings import without_decimals
from kabale._rules.game import Game, Position
from kabale._rules.openings import deck_of, is_opening
from kabale._rules.unseen import completed
from kabale._runs.deals import NUMBERING_NAMES, RECORD, UNSHUFFLED, OwnDeals
from kabale._runs.kept_columns import CellSpool, Headers
from kabale._solving.packing import Decks, deal, decks_of, pack, packer_of, unpack
from kabale._solving.samples import orders_of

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
    """A temporary file with a `RECORD` for each deal, and the `cells` of a table's rows."""

    def __init__(self, headers: Headers) -> None:
        self.cells = CellSpool(headers)
        self.file = tempfile.TemporaryFile()  # noqa: SIM115
        self._lock = threading.Lock()
        weakref.finalize(self, self.file.close)

    def read(self, offsets: range) -> bytes:
        with self._lock:
            self.file.seek(offsets.start * RECORD.itemsize)
            return self.file.read(len(offsets) * RECORD.itemsize)


class CheckedDeals:
    """The user's deals that have one set of rules."""

    def __init__(self, game: Game, source: Any, name: str, headers: Headers) -> None:
        self.game = game
        self.source = source
        self.spool = Spool(headers)
        self._name = name
        self._digest = hashlib.sha256()
        self._keys: list[Array] = []

    def add(self, entries: Sequence[Entry], notation: Notation, allow_under_way: bool) -> None:
        lines, items, _, cells = zip(*entries, strict=True)
        records, unshuffled = _records(self.game, notation, lines, items)
        under_way = records[records["is_under_way"]]
        if len(under_way) and not allow_under_way:
            raise InputError(
                f"line {under_way['origin'][0, -1]}: this is a game under way, or was dealt "
                "by other rules, and --features describes only fresh deals"
            )
        self.spool.file.write(records.data)
        self._digest.update(records["origin"].tobytes() + records["start"]["cards"].tobytes())
        starts = structured_to_unstructured(records["start"], np.uint8)
        self._digest.update(starts[records["is_under_way"]].tobytes())
        self._keys.append(repeat_keys(starts, unshuffled))
        if cells[0]:
            self.spool.cells.headers.learn(cells, records["origin"])
            self.spool.cells.add(cells)

    def for_a_run(self, its_columns: Iterable[str]) -> OwnDeals:
        count = sum(map(len, self._keys))
        deals = OwnDeals(self._name, count, self._digest.hexdigest(), too_alike(self._keys))
        cells = self.spool.cells
        kept = cells.headers.names(its_columns)
        return replace(deals, kept=kept, kept_digest=cells.digest.hexdigest())

    def positions(self, count: int) -> Iterator[Position]:
        """The first so many."""
        return unpack(self.game, np.frombuffer(self.spool.read(range(count)), RECORD)["start"])


def read_deals(
    game: Game,
    source: Any,
    notation: Notation,
    *,
    allow_under_way: bool = True,
    rules_may_vary: bool = False,
) -> list[CheckedDeals]:
    """From a path, `-` for standard input, or numbers, texts and positions.

    There is just one part, unless `rules_may_vary` and a table's rows have different ones.
    """
    if isinstance(source, str | os.PathLike):
        file = source if isinstance(source, DealFile) else DealFile(Path(source).expanduser())
        name = "standard input" if file == "-" else Path(file).name
    elif hasattr(source, "columns"):  # a loop over a DataFrame gives its headers
        raise InputError(
            "deals_from takes no DataFrame: give its column of deals, or to keep "
            "the other columns, save it with to_csv and give that file"
        )
    elif isinstance(source, Iterable):
        file = None
        name = "a list"
    else:
        raise InputError(f"expected a file or a list of deals, not {quoted(repr(source))}")
    parts: dict[Game, CheckedDeals] = {}
    try:
        if file is None:
            entries = _listed(game, source, notation)
        else:
            entries = file.entries(game, notation, rules_may_vary)
        headers = Headers([] if file is None else file.headers)
        while batch := list(islice(entries, AT_ONCE)):
            by_rules = _by_rules(batch) if rules_may_vary else {game: batch}
            for rules, alike in by_rules.items():
                if rules not in parts:
                    parts[rules] = CheckedDeals(rules, source, name, headers)
                parts[rules].add(alike, notation, allow_under_way)
        return list(parts.values()) or [CheckedDeals(game, source, name, headers)]
    except InputError as error:
        if file is None:
            raise InputError(re.sub("^line", "item", str(error))) from None
        raise InputError(f"{name if file == '-' else file}: {error}") from None
    except OSError as error:
        raise KabaleError(f"cannot keep the deals in a temporary file: {error}") from error


def _by_rules(entries: Iterable[Entry]) -> dict[Game, list[Entry]]:
    found: dict[Game, list[Entry]] = {}
    for entry in entries:
        found.setdefault(entry.game, []).append(entry)
    return found


def _listed(game: Game, items: Iterable[Any], notation: Notation) -> Iterator[Entry]:
    for place, item in enumerate(items, start=1):
        if isinstance(item, Real):
            item = without_decimals(str(item))
        elif isinstance(item, list | tuple | np.ndarray):
            item = " ".join(map(str, item))
        yield Entry(place, notation.named(item) if isinstance(item, str) else item, game)


def _records(
    game: Game, notation: Notation, lines: Sequence[int], items: Sequence[Any]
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
    other_texts = [texts[row] for row in others.tolist()]
    decks[others], is_deck = plain_decks(game, other_texts, notation.order)

    # The rest go through the reader of one deal, but a board's shuffles share its reading.
    rest = others[~is_deck].tolist()
    under_way = []
    shuffles: dict[str, list[int]] = {}
    for row in rest:
        if isinstance(items[row], Shuffle):
            shuffles.setdefault(items[row].view, []).append(row)
            continue
        position = _position(game, notation, lines[row], items[row])
        numberings[row], numbers[row] = _name_in(texts[row], position) or (0, lines[row])
        if is_opening(position):
            decks[row] = [CARD_NUMBERS[card] for card in deck_of(position)]
        else:
            records["is_under_way"][row] = True
            under_way.append(position)
    records["start"] = deal(game, decks)
    records["start"][records["is_under_way"]] = pack(under_way)
    for board, rows in shuffles.items():
        view = _position(game, notation, lines[rows[0]], board, may_be_view=True)
        seeds = np.array([items[row].number for row in rows], np.uint64)
        records["start"][rows] = packer_of(view)(orders_of(view, decks_of(seeds)))
        records["is_under_way"][rows] = not is_opening(completed(view))
    return records, [row for row in rest if _UNSHUFFLED_NAME.search(texts[row])]


def _position(
    game: Game, notation: Notation, line: int, item: Any, may_be_view: bool = False
) -> Position:
    try:
        if isinstance(item, str):
            item = notation.read(game, item, line)
        if not isinstance(item, Position):
            raise InputError(f"{quoted(repr(item))} is no deal number, text or position")
        check_position(item, "a run", may_be_view=may_be_view)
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
