"""Read a list of moves in any notation, and tell the moves from what stands above them."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import dropwhile, pairwise
from typing import NamedTuple, TypeVar

from kabale._errors import IllegalMoveError, InputError
from kabale._formats.other_formats import parse_json
from kabale._formats.spelling import CARD, FLAGS, RANK_WORD, SUIT_WORD, cards_in, read_card
from kabale._formats.text import Line, Source, joined, lines_of, quoted, text_of
from kabale._rules.cards import SUITS, UNSEEN, Card
from kabale._rules.game import Position
from kabale._rules.moves import DRAW, REDEAL, RESERVE, TO_COLUMN, TO_FOUNDATION, Move

MAX_MOVES = 50_000
BLANK = "__"
"""What `solve` writes where the player is to name a card."""
ASK_AGAIN = "ask again with:"
"""How the comment ends that stands above the last line of such an answer."""
NOTHING_TO_UNDO = (
    "undo finds no move to take back, and kabale cannot see before the board that it was given"
)


class Turn(NamedTuple):
    """A move, and the cards that the player says it showed."""

    move: Move | None
    """None takes back the last move that stands."""
    shown: tuple[Card, ...] = ()


UNDO = Turn(None)

Step = TypeVar("Step")
Meaning = Callable[[Step, Position], list[Turn]]


class PileMoves(NamedTuple):
    words: list[str]
    meanings: Sequence[Meaning[str]]
    """What a word stands for in each program that writes such words, the likeliest first."""
    names_its_program: bool


_HEADLINE = (
    r"(?:Won|Lost|Unknown|Still open)"
    r"(?::|, however the unknown| in [0-9]| by \S++ (?:in|after) [0-9])"
)
_VERDICT = r"(?:Minimal solution|Solved) in "
_ABOVE_THE_MOVES = re.compile(
    rf"\A(?>(?={_VERDICT})|(?s:.*?)^ *+(?:0|WASTE|Talon|Reserve|Foundations|Deal) *+:)(?s:.*)"
    rf"^ *+(?:(?:{_VERDICT}|{_HEADLINE}|Took [0-9]|Minimum Moves).*+|Moves:|Solution:|(?=1\. ))"
    r"|^Done [0-9:.]++$",
    re.MULTILINE,
)
"""What a solver prints besides the moves: the deal, its verdict, and perhaps a replay."""
_BELOW_THE_MOVES = re.compile(rf'(?m)(?<={ASK_AGAIN}\n)--after ".*"$')
_NAMES_THE_GAME = re.compile(
    r"\b(klondike|scorpion|wasp|kabale|solitaire|ksolve|minimalklondike|game|solution|won)\b"
    r"|\b(moves|line)\b(?! (the|an?|it|them|up)\b)|^deal [0-9][0-9:]"
    r"|(^|[,;\t])\W?move( list)?\W*+$",
    FLAGS,
)
_MAY_BE_A_MOVE = re.compile(
    rf"\b(?!(?-i:[Aa]s|St) (?!to |up|home)|a [cdhs]\b){CARD}|[@→♣♦♥♠]|\b[1-7] ?(->?|to|on) ?[1-7]\b"
    rf"|\b(?<!draw )({RANK_WORD})s?\b|\b{SUIT_WORD}\b|\bdraws?\b(?![ :=-]*+([0-9]++|one|three)\b)"
    r"|\b(onto|redeal|reserve|stock|talon|waste|foundation|column|pile|flip|recycle|home)\b"
    r"|^(moves|solution): *+\S|^[\W0-9]*+undo\b",
    FLAGS,
)


def read_moves(source: Source) -> list[Move]:
    """Read a list of moves from text or a `Path`, without those that `undo` takes back.

    Words in round brackets are notes.
    """
    turns = read_move_list(text_of(source))
    if isinstance(turns, PileMoves):
        raise InputError("these moves name piles, so they need the position: use kabale.check")
    moves: list[Move] = []
    for turn in turns:
        if turn.move:
            moves.append(turn.move)
        elif moves:
            moves.pop()
        else:
            raise InputError(NOTHING_TO_UNDO)
    return moves


def read_move_list(text: str) -> list[Turn] | PileMoves:
    """From what `text_of` gives."""
    lines = lines_of(_BELOW_THE_MOVES.sub("", text))
    if lines and lines[0].text[0] in "{[":
        lines = [_from_json(lines)]
    elif lines:
        lines = _lines_with_moves(lines)
    return _read_piles(lines, text) or _read_typed(lines)


def read_words(words: list[str]) -> list[Turn] | PileMoves:
    """From a program's list, which has one move in each string."""
    try:
        return [turn for word in words for turn in _turns_of_word(word)]
    except InputError:
        turns = read_move_list(" ".join(words))
        if isinstance(turns, PileMoves):
            return turns
        raise


def _turns_of_word(word: str) -> list[Turn]:
    if word.strip().lower().startswith("undo"):
        return _read_typed(lines_of(word))
    move, sign, shown = word.partition("=")
    return [Turn(Move(move), _cards_shown(shown) if sign else ())]


def _lines_with_moves(lines: list[Line]) -> list[Line]:
    lines = lines_of(_without_notes(joined(lines)), lines[0].number)
    if not lines:
        return []
    return _without_report(list(dropwhile(_is_title, lines)) or lines)


def _from_json(lines: list[Line]) -> Line:
    if lines[0].text.startswith("['"):  # as Python prints a list
        lines = [line.saying(line.text.replace("'", '"')) for line in lines]
    value = parse_json(lines)
    moves = value.get("moves") if isinstance(value, dict) else value
    if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
        raise InputError('moves in JSON are a list of strings, alone or under the key "moves"')
    return lines[0].saying(" ".join(" ".join(moves).split()))


def _without_report(lines: list[Line]) -> list[Line]:
    whole = joined(lines)
    text = _ABOVE_THE_MOVES.sub(lambda report: "\n" * report[0].count("\n"), whole)
    results = re.findall(f"{_VERDICT}|Solution:", whole)
    if text != whole and (len(results) > 1 or not text.strip()):
        raise InputError("give one result, with its list of moves (from Klondike-Solver's /MVS)")
    return lines_of(text, lines[0].number)


def _is_title(line: Line) -> bool:
    """Only kabale's headline, or a line that names the game and has none of the words of a move."""
    is_title = _NAMES_THE_GAME.search(line.text) and not _MAY_BE_A_MOVE.search(line.text)
    return bool(is_title or re.match(_HEADLINE, line.text))


# Our own notation, as people type it and as `kabale solve` prints it.

_FLAGS = re.IGNORECASE | re.ASCII | re.VERBOSE
_TIMES = r"[1-9][0-9]{0,4} [ ]? (?: [x*] | times )"
_COUNT = rf"(?: [x*] [ ]? [1-9][0-9]{{0,4}} | {_TIMES} )"
_REPEATED = "(?: draw | undo )"
"""The words that take a count."""
_NAMED = r"""[^\s,;|."'/]*+"""
_MOVE = re.compile(
    rf"""(?: (?P<before> {_COUNT} ) [ ]*+ (?P<counted> {_REPEATED} )
           | (?P<repeated> {_REPEATED} ) (?: [ ]*+ (?P<after> {_COUNT} ) )?
           | (?P<word> {REDEAL} | {RESERVE} )
           | (?P<card> {CARD} ) \s*+ (?: --?>? | → | to\s ) \s*+
             (?: (?:column|col)? \s*+ (?P<column> [1-7] ) | (?:(?:its|the)\s++)? f(?:oundation)? )
         ) (?! [0-9a-z-] )
         (?: [ \t]*+ = [ \t]*+ (?P<shown> {_NAMED} (?: [ ]*+ / [ ]*+ {_NAMED} )*+ ) )?""",
    _FLAGS,
)
_BETWEEN = re.compile(
    rf"""(?: ^ [,;"]*+ (?! {_COUNT} [ ]*+ {_REPEATED} ) \d{{1,6}} (?= [\s,;"]++ [^\s,;"] )
           | [\s,;|."'] | \d{{1,6}} [.):]
           | ^[-*•][ ] | ^(?:moves?|solution): )*+""",
    _FLAGS | re.MULTILINE,
)
"""Separators, and what may stand before a move: its number, a bullet or a label."""
_NUMBER_OR_COUNT = re.compile(
    rf"""^ [,;"]*+ (?!1\b) (?P<before> \d++ ) [\s,;"]++ (?P<counted> {_REPEATED} )
       | (?P<repeated> {_REPEATED} ) [ ]++ (?P<after> \d++ ) \. $""",
    _FLAGS | re.MULTILINE,
)
_COUNT_OF_EITHER = re.compile(
    rf"draw [ ]++ {_TIMES} [ ]*+ undo | undo [ ]++ {_TIMES} [ ]*+ draw", _FLAGS
)
_OFTEN = rf"{_COUNT} | [0-9]++ [ ] (?: more | draws ) | twice | thrice | \w++ [ ] times"
_COUNT_IN_BRACKETS = re.compile(
    rf"(?<= {_REPEATED} ) [ ]*+ \( ({_OFTEN} | \d++) \) | \( ({_OFTEN}) \) (?= [ ]*+ {_REPEATED} )",
    _FLAGS,
)
_NAMES_PILES = re.compile(r"\b (?: w | [tf][1-7] ) \W++ (?: to[ ] )? [tf][1-7] \b", _FLAGS)


def _without_notes(text: str) -> str:
    """Words in round brackets are notes, unless they say how many times to draw or undo."""
    text = _COUNT_IN_BRACKETS.sub(r" \1\2 ", text)
    return re.sub(r"\([^()]*+\)", lambda note: " " + "\n" * note[0].count("\n"), text)


def _read_typed(lines: list[Line]) -> list[Turn]:
    text = "\n".join(line.text for line in lines)
    turns: list[Turn] = []
    numbered: list[tuple[int, Turn]] = []
    at = 0

    def line_at(place: int) -> Line:
        return lines[text.count("\n", 0, place)]

    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        match = _MOVE.match(text, gap.end())
        if not match:
            raise _no_move(line_at(gap.end()), text[gap.end() :], len(turns) + 1)
        turns += _turns(match)
        if numbers := re.findall("[0-9]+", gap[0]):
            numbered.append((int(numbers[-1]), turns[-1]))
        _check_count(len(turns))
        at = match.end()

    doubt = _NUMBER_OR_COUNT.search(text)
    if doubt and not _is_a_numbering(numbered, len(turns)):
        word, count = _word_and_count(doubt)
        raise line_at(doubt.start()).error(
            f"{quoted(doubt[0])} may number a move or count {word}s: write '{word}' for one "
            f"{word}, or '{word} x{count}' for that many"
        )
    if doubt := _COUNT_OF_EITHER.search(text):
        raise line_at(doubt.start()).error(
            f"{quoted(doubt[0])} may count draws or undos: write 'draw x3' or 'undo x3'"
        )
    return turns


def _is_a_numbering(numbered: list[tuple[int, Turn]], moves: int) -> bool:
    """Whether the numbers rise, and stand before every move, or before one that takes no count."""
    numbers = [number for number, _ in numbered]
    is_rising = all(low < high for low, high in pairwise(numbers))
    numbers_all = numbers in ([*range(moves)], [*range(1, moves + 1)])
    numbers_others = any(turn.move not in (DRAW, None) for _, turn in numbered)
    return is_rising and (numbers_all or numbers_others)


def _word_and_count(match: re.Match[str]) -> tuple[str, str]:
    """`draw` or `undo`, and the digits of its count. Either is empty if the match has none."""
    word = match["counted"] or match["repeated"] or ""
    count = match["before"] or match["after"] or ""
    return word.lower(), re.sub("[^0-9]", "", count)


def _turns(match: re.Match[str]) -> list[Turn]:
    shown = () if match["shown"] is None else _cards_shown(match["shown"])
    word, count = _word_and_count(match)
    if word == "undo":
        if shown:
            raise InputError(f"{quoted(match[0])}: undo shows no card, so leave out the names")
        return [UNDO] * int(count or 1)
    if count:
        if shown:
            raise InputError(f"{quoted(match[0])}: name the cards of each draw by themselves")
        return [Turn(DRAW)] * int(count)
    move = word or match["word"] or f"{read_card(match['card']).card}-{match['column'] or 'F'}"
    return [Turn(Move(move), shown)]


def _cards_shown(names: str) -> tuple[Card, ...]:
    if BLANK in names:
        raise InputError(f"{BLANK} is a blank: write the card that the move showed in its place")
    try:
        return tuple(read_card(name.strip()).card for name in names.split("/", 20))
    except InputError as error:
        raise InputError(f"after = come the cards that the move showed, and {error}") from None


def _check_count(moves: int) -> None:
    if moves > MAX_MOVES:
        raise InputError(f"there are over {MAX_MOVES:,} moves, far more than any game needs")


def _no_move(line: Line, rest: str, number: int) -> InputError:
    words = re.split(r"[\n,;]", rest[:50])[0].strip()
    fault = "names piles, and no card" if _NAMES_PILES.search(words) else "is not a move"
    return line.error(
        f"{quoted(words)} {fault} (it would be move {number}): "
        "write a card and a column from 1 to 7 (9C-4), a card and F for its foundation (9C-F), or "
        "draw, redeal, reserve or undo; three draws are 'draw x3'. "
        "A title or a remark starts with #"
    )


# Klondike moves that name two piles and no card, so that only the position tells what moves.
# A pile is "W" for the waste, a column from "1" to "7", or the letter of a foundation's suit.

_PILE_WORD = re.compile(r"""@|[^\s,;"'@]++""")
_SOLVER_WORD = re.compile(r"(?ai)NEW|DR[1-9]\d?|[1-7]{2}(-[1-9]\d?)?|[W1-7][CDSH]|[FWCDSH][1-7]")
_WORDS = {"Klondike-Solver": _SOLVER_WORD, "MinimalKlondike": re.compile("@|[A-L][B-L]")}
_FROM_KSOLVE = re.compile(r"(?i:ksolve)|flips in|WASTE|Minimum Moves:")
_FROM_ANOTHER = re.compile(r"(?i:klondike-?solver|minimalklondike)|Moves Needed|\. Took|Deal:")
_MINIMAL_PILES = dict(zip("ABCDEFGHIJKL", "WCDSH1234567", strict=True))


def _read_piles(lines: list[Line], whole_text: str) -> PileMoves | None:
    """None unless most of the first words are one program's moves."""
    placed = [
        (line, word)
        for line in lines
        for word in _PILE_WORD.findall(line.text.removeprefix("Moves:"))
    ]
    words = [word.upper() for _, word in placed]
    first = [word for _, word in placed[:20]]
    fitting = {name: len(list(filter(form.fullmatch, first))) for name, form in _WORDS.items()}
    program = max(fitting, key=fitting.__getitem__)
    if 2 * fitting[program] <= len(first):
        return None
    _check_count(len(words))
    for line, word in placed:
        if not _WORDS[program].fullmatch(word):
            raise line.error(f"{quoted(word)} is not a move of {program}")
    is_ksolve = _FROM_KSOLVE.search(whole_text)
    is_named = bool(is_ksolve or _FROM_ANOTHER.search(whole_text))
    if not is_named and all(map(cards_in, words)):
        raise lines[0].error(
            f"{words[0]} may be a card, or {program}'s move between two piles: write where the "
            f"card goes, as in 9C-4, or start with the line '{program}'"
        )
    solvers = (_ksolve, _klondike_solver) if is_ksolve else (_klondike_solver, _ksolve)
    return PileMoves(words, [_minimal] if program == "MinimalKlondike" else solvers, is_named)


def _klondike_solver(word: str, position: Position) -> list[Turn]:
    """`DR2 W4 36-2 F3 5S NEW`, where DR counts draws."""
    if word.startswith("DR"):
        return [Turn(DRAW)] * int(word[2:])
    if word.startswith(("NEW", "F")):  # F turns a card up, which here needs no move
        return [Turn(REDEAL)] if word == "NEW" else []
    return [_pile_move(word, position, word[0], word[1], int(word[3:] or 1))]


def _ksolve(word: str, position: Position) -> list[Turn]:
    """The same words, but DR counts cards."""
    if not word.startswith("DR"):
        return _klondike_solver(word, position)
    cards = int(word[2:])
    draw = position.game._traits.draw
    if cards % draw and cards != len(position._others.undealt):
        raise IllegalMoveError(f"{word} is illegal: draws of {draw} cannot turn {cards} cards")
    return [Turn(DRAW)] * math.ceil(cards / draw)


def _minimal(word: str, position: Position) -> list[Turn]:
    """`@@AL KC`. As many cards move as end in the rank that the target column takes."""
    if word == "@":
        return [Turn(DRAW)] if position._others.undealt else [Turn(REDEAL), Turn(DRAW)]
    source, target = _MINIMAL_PILES[word[0]], _MINIMAL_PILES[word[1]]
    cards = _face_up(position, source)
    count = 1
    if cards and target.isdigit():
        onto = _face_up(position, target)
        count = min(onto[-1].rank - cards[-1].rank if onto else len(cards), len(cards))
    return [_pile_move(word, position, source, target, max(count, 1))]


def _face_up(position: Position, pile: str) -> tuple[Card, ...]:
    """The cards that can be picked up from a pile, with the top one last."""
    if pile == "W":
        return position._others.waste[-1:]
    if pile in SUITS:
        return position._others.foundation(pile)[-1:]
    return position._face_up[int(pile) - 1]


def _pile_move(word: str, position: Position, source: str, target: str, count: int) -> Turn:
    cards = _face_up(position, source)
    if len(cards) < count or cards[-count] is UNSEEN:
        other = "the waste" if source == "W" else "its foundation"
        pile = f"column {source}" if source.isdigit() else other
        raise IllegalMoveError(f"{word} is illegal: {pile} has too few face-up cards")
    card = cards[-count]
    if target.isdigit():
        return Turn(TO_COLUMN[card][int(target) - 1])
    if card.suit != target:
        raise IllegalMoveError(f"{word} is illegal: it takes {card} to another suit's foundation")
    return Turn(TO_FOUNDATION[card])
