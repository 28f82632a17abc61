"""Other programs' boards, KPatience's XML and JSON, each rewritten as our text board."""

import json
import re
from itertools import accumulate, pairwise
from typing import Any
from xml.etree import ElementTree

from kabale._errors import InputError
from kabale._formats.decks import whole_deck
from kabale._formats.spelling import FLAGS, read_card, read_cards, words_of
from kabale._formats.text import Line, joined, quoted
from kabale._rules.game import Game
from kabale._rules.moves import COLUMN_NAMES
from kabale._rules.openings import dealt_heights

_SUITS = ["clubs", "diamonds", "spades", "hearts"]
_KSOLVE = ["waste", *(f"tableau {number}" for number in COLUMN_NAMES), "stock", *_SUITS]
_DIAGRAM = {key: name for number, name in enumerate(_KSOLVE) for key in (str(number), name)}
"""The piles that KSolve names, and that Klondike-Solver numbers from 0."""
_UNDER_FACE_UP = re.compile(r"(?:tableau )?[1-7] *+:\s*+(?:\w\w++\s++)++-\w\w", FLAGS)
_SIGODEN = re.compile(r"drawcount *+:|tableau[1-7]:[^|]*+\|", FLAGS)
_PATIENCEPILOT = re.compile(r"variant klondike|foundations h=", FLAGS)
_REDEALS_USED = re.compile(r"variant .*\bredeals_used=([0-9]++)", FLAGS)
_NALOT = re.compile(r"n(?:alo|ola)t\b", FLAGS)
_SOLITERM = {"stk": "stock", "wst": "waste", "fnd": "foundation", "": ""}
_KPATIENCE = {"talon": "stock", "pile": "waste"} | {f"play{n}": str(n + 1) for n in range(7)}
_KPATIENCE |= {f"target{n}": "foundation" for n in range(4)}


def from_diagram(lines: list[Line]) -> list[Line]:
    """Lines of no such format are left as they are."""
    names = {_name(line) for line in lines} & _DIAGRAM.keys()
    if len(names) == len(_KSOLVE) or any(_UNDER_FACE_UP.match(line.text) for line in lines):
        return _diagram(lines)
    if any(_SIGODEN.match(line.text) for line in lines):
        return _sigoden(lines)
    if "t0" in map(_name, lines) and any(_PATIENCEPILOT.match(line.text) for line in lines):
        return _patiencepilot(lines)
    if _NALOT.match(lines[0].text):
        return _nalot(lines)
    return _soliterm(lines) if lines[0].text.startswith("stk#") else lines


def _name(line: Line) -> str:
    return " ".join(line.text.partition(":")[0].lower().split()) if ":" in line.text else ""


def _diagram(lines: list[Line]) -> list[Line]:
    """Klondike-Solver and KSolve list each pile from its top, with - before a face-down card."""
    piles: list[Line] = []
    for line in lines:
        if piles and not _name(line):  # it was wrapped
            piles[-1] = piles[-1].saying(f"{piles[-1].text} {line.text}")
        else:
            piles.append(line)
    for index, line in enumerate(piles):
        if name := _DIAGRAM.get(_name(line)):
            cards = re.sub(r"-(\w++|\?++)", r" <\1> ", line.text.partition(":")[2]).split()
            if name != "stock":
                cards.reverse()
            piles[index] = line.saying(f"{name}: {' '.join(cards)}")
    return piles


def _sigoden(lines: list[Line]) -> list[Line]:
    """The stock is drawn from its end, | follows face-down cards, and empty piles are left out."""
    names = list(map(_name, lines))
    if "drawcount" not in names or not all(names):
        raise InputError(
            "this looks like a board of sigoden/klondike, which draws the last card of its stock "
            "first: if so, give it whole, with 'DrawCount:'; if not, label the columns 1: to 7:"
        )
    piles = [Line(0, f"tableau{n}:") for n in COLUMN_NAMES if f"tableau{n}" not in names]
    for name, line in zip(names, lines, strict=True):
        down, _, up = re.sub("(?<=[♣♦♥♠])", " ", line.text.partition(":")[2]).rpartition("|")
        if name == "stock":
            text = " ".join(reversed(words_of(down + up)))
        elif name == "passes used":
            text = up
        else:
            text = f"<{down}> {up}"
        piles.append(line.saying(f"{name}: {text}"))
    return sorted(piles, key=_name)


def _patiencepilot(lines: list[Line]) -> list[Line]:
    """The stock is drawn from its end, and the first line has the rules and the redeals used."""
    variant = _REDEALS_USED.match(lines[0].text)
    if not variant:
        raise InputError(
            "this looks like a board of patiencepilot, which draws the last card of its stock "
            "first: if so, give it whole, from 'VARIANT'; if not, label the columns 1: to 7:"
        )
    piles = [lines[0].saying(f"passes used: {variant[1]}")]
    for line in lines[1:]:
        if _name(line) == "stock":
            cards = words_of(line.text.partition(":")[2])
            line = line.saying(f"stock: {' '.join(reversed(cards))}")
        piles.append(line)
    return piles


def _nalot(lines: list[Line]) -> list[Line]:
    """KSolve's reversed board: the stock, and each column from its exposed card."""
    bare = (line.saying(re.sub("[<>:-]", " ", _NALOT.sub("", line.text))) for line in lines)
    piles = list(map(read_cards, bare))
    cards = whole_deck([written.card for pile in piles for written in pile])
    heights = list(map(int, COLUMN_NAMES))
    last = [len(pile) for pile in piles[-len(heights) :]]
    if sum(last) == sum(heights) and last != heights:
        raise InputError("under naloT:, column 1 has one card, column 2 has two, and so on")
    starts = list(accumulate(heights, initial=len(cards) - sum(heights)))
    columns = [": " + " ".join(cards[start:end][::-1]) for start, end in pairwise(starts)]
    return list(map(lines[0].saying, ["stock: " + " ".join(cards[: starts[0]]), *columns]))


def _soliterm(lines: list[Line]) -> list[Line]:
    """Each pile stands under a tag such as `stk#0` or `#7`, and ends where the tag ends."""
    piles: list[Line] = []
    ends: list[int] = []
    for line in lines:
        if tags := list(re.finditer(r"(stk|wst|fnd|)#[0-9]++", line.spaced)):
            piles += [line.saying(f"{_SOLITERM[tag[1]]}:") for tag in tags]
            ends = [0, *(tag.end() for tag in tags[:-1]), 1000]
        elif not line.text.startswith(("[", "(")):
            piles.insert(0, line)
        else:
            for index, (start, end) in enumerate(pairwise(ends), start=1 - len(ends)):
                piles[index] = piles[index].saying(f"{piles[index].text} {line.spaced[start:end]}")
    return piles


def from_kpatience(lines: list[Line]) -> list[str]:
    """A saved game: XML with the deal, and then each change of the table."""
    places: dict[str, tuple[str, int]] = {}
    face_up: dict[str, bool] = {}
    redeals = 0
    for state in _saved_game(joined(lines)).iterfind("state"):
        waste = {card for card, (pile, _) in places.items() if pile == "pile"}
        for move in state.iterfind("move"):
            pile = move.get("pile", "")
            start = move.get("position", "")
            if pile not in _KPATIENCE or not re.fullmatch("[0-9]{1,2}", start):
                raise InputError(f"there is no position {quoted(start)} in a pile {quoted(pile)}")
            for place, tag in enumerate(move.iterfind("card"), start=int(start)):
                card = read_card(f"{tag.get('rank')} of {tag.get('suit')}").card
                places[card] = pile, place
                if "turn" in tag.attrib:
                    face_up[card] = tag.get("turn") == "face-up"
        if any(places[card][0] == "talon" for card in waste):
            redeals += 1
        if state.get("current") == "true":  # the states after it were undone
            break
    piles: dict[str, list[str]] = {pile: [] for pile in _KPATIENCE}
    for name in sorted(places, key=places.__getitem__):
        piles[places[name][0]].append(name if face_up.get(name) else f"<{name}>")
    piles["talon"].reverse()
    board = [f"{_KPATIENCE[pile]}: {' '.join(cards)}" for pile, cards in piles.items()]
    return [*board, f"passes used: {redeals}"]


def _saved_game(text: str) -> ElementTree.Element:
    if "<!ENTITY" in text:
        raise InputError("this XML defines entities, which no saved game does")
    try:
        root = ElementTree.fromstring(text.strip())
    except (ElementTree.ParseError, UnicodeError) as error:
        raise InputError(f"this is not valid XML ({str(error).partition(':')[0]})") from None
    kind = root.get("game-type", root.tag)
    if kind != "klondike":
        raise InputError(f"this XML holds {quoted(kind)}, and not KPatience's Klondike")
    return root


# JSON: kabale's, Solvitaire's, lonelybot's or dealbreaker's.

_PILES = ("stock", "reserve", "waste", "foundations", "foundation")
_COUNTS = ("passes_used", "face_down")
_KNOWN = {*_PILES, *_COUNTS, "tableau", "tableau piles", "game", "rules", "deal", "moves", "text"}
_DEALBREAKERS = {"piles", "redeals_used", "seed", "base_rank"}


def parse_json(lines: list[Line]) -> Any:
    """The JSON value on these lines. A comma before a closing bracket is let pass."""
    try:
        return json.loads(re.sub(r",(?=\s*+[\]}])", " ", joined(lines)), object_pairs_hook=_object)
    except (ValueError, RecursionError) as error:
        line = Line(lines[0].number + getattr(error, "lineno", 1) - 1, "")
        raise line.error(f"this is not valid JSON ({str(error).partition(':')[0]})") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys = {key.lower(): value for key, value in pairs}
    if len(keys) < len(pairs):
        raise ValueError("a key is given twice")
    return keys


def _keys_of_one_deal(game: Game, lines: list[Line]) -> dict[str, Any]:
    keys: dict[str, Any] = parse_json(lines)
    if str(keys.get("game") or game.name).strip().lower() not in (game.name, game._title.lower()):
        raise InputError(f"this is a deal of {quoted(str(keys['game']))}, not of {game.name}")
    deals = keys.get("deals")
    if isinstance(deals, list):  # from `kabale generate`
        if len(deals) != 1 or not isinstance(deals[0], dict):
            raise InputError(f"this JSON holds {len(deals)} deals: give one, or use --deals-from")
        keys |= deals[0]
    if isinstance(keys.get("piles"), dict) and keys.keys() <= _DEALBREAKERS:
        keys = keys["piles"] | {"passes_used": keys.get("redeals_used")}
        keys["tableau piles"] = keys.get("tableau")
    return keys


def from_json(game: Game, lines: list[Line], order: str | None) -> list[str]:
    keys = _keys_of_one_deal(game, lines)
    is_ours = keys.keys() >= {"game", "rules"} or keys.keys() >= {"deal", "difficulty"}
    is_solvitaires = "tableau piles" in keys
    columns = _columns(keys, is_ours)
    piles = {key: _cards(keys.get(key, [])) for key in _PILES}
    stock = piles["stock"]
    is_in_order = is_ours or is_solvitaires or "passes_used" in keys or stock == stock[::-1]
    if not is_in_order and order not in ("dealt", "columns", "minimal"):
        raise InputError(
            "kabale did not write this JSON, and programs draw the stock from either end: use "
            "--order columns if its first card is drawn first, or --order minimal if its last is"
        )
    is_backwards = is_solvitaires or (order == "minimal" and not is_ours)
    piles["stock"] = (stock[::-1] if is_backwards else stock) + piles.pop("reserve")
    is_under_way = list(map(len, columns)) != dealt_heights(game) or not stock
    if (is_ours or (is_solvitaires and is_under_way)) and "<" not in str(columns):
        keys.setdefault("face_down", [column.count("??") for column in columns])
    board = [f"{key}: {','.join(cards)}" for key, cards in piles.items()]
    for key in _COUNTS:
        if keys.get(key) is not None:
            board.append(f"{key.replace('_', ' ')}: {str(keys[key]).removesuffix('.0')}")
    return board + [f": {','.join(column)}" for column in columns]


def _columns(keys: dict[str, Any], is_ours: bool) -> list[list[str]]:
    tableau = keys.get("tableau piles", keys.get("tableau"))
    unknown = keys.keys() - _KNOWN
    if not isinstance(tableau, list):
        fault = 'it has no list of columns under "tableau" or "tableau piles"'
    elif unknown and not is_ours:
        fault = f"the key {quoted(min(unknown))} is not known"
    else:
        return list(map(_cards, tableau))
    raise InputError(f"this JSON is in a format that kabale does not read: {fault}; give a board")


def _cards(pile: Any) -> list[str]:
    """From a list, or a list of lists. dealbreaker has ~ before a face-down card."""
    if not isinstance(pile, list):
        raise InputError(f"a pile must be a list of cards, not {quoted(str(pile))}")
    names = [str(n).strip() for each in pile for n in (each if isinstance(each, list) else [each])]
    cards = [read_card(name.removeprefix("~"), name.startswith("~")) for name in names]
    return [f"<{each.card}>" if each.bracketed or each.lower_case else each.card for each in cards]
