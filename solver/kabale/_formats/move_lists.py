"""Recognise the notation of a list of moves, and tell the moves from what stands above them."""

import re
from itertools import dropwhile

from kabale._errors import InputError
from kabale._formats import pile_moves, typed_moves
from kabale._formats.json_deals import parse_json
from kabale._formats.pile_moves import PileMoves
from kabale._formats.spelling import CARD, FLAGS, RANK_WORD, SUIT_WORD
from kabale._formats.text import Line, Source, joined, lines_of, text_of
from kabale._formats.typed_moves import Turn
from kabale._rules.moves import Move

_HEADLINE = r"(?:Won|Lost|Unknown)(?::| in [0-9]| by \S++ (?:in|after) [0-9])"
_VERDICT = r"(?:Minimal solution|Solved) in "
_ABOVE_THE_MOVES = re.compile(
    rf"\A(?>(?={_VERDICT})|(?s:.*?)^ *+(?:0|WASTE|Talon|Reserve|Foundations|Deal) *+:)(?s:.*)"
    rf"^ *+(?:(?:{_VERDICT}|{_HEADLINE}|Took [0-9]|Minimum Moves).*+|Moves:|Solution:|(?=1\. ))"
    r"|^Done [0-9:.]++$",
    re.MULTILINE,
)
"""What a solver prints besides the moves: the deal, its verdict, and perhaps a replay."""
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
    r"|^(moves|solution): *+\S",
    FLAGS,
)


def read_moves(source: Source) -> list[Move]:
    """Read a list of moves from text or a `Path`. Words in round brackets are notes."""
    turns = read_move_list(text_of(source))
    if isinstance(turns, PileMoves):
        raise InputError("these moves name piles, so they need the position: use kabale.check")
    return [turn.move for turn in turns]


def read_move_list(text: str) -> list[Turn] | PileMoves:
    """From what `text_of` gives."""
    lines = lines_of(text)
    if lines and lines[0].text[0] in "{[":
        lines = [_from_json(lines)]
    elif lines and (lines := lines_of(typed_moves.without_notes(joined(lines)), lines[0].number)):
        lines = _without_report(list(dropwhile(_is_title, lines)) or lines)
    return pile_moves.read(lines, text) or typed_moves.read(lines)


def _from_json(lines: list[Line]) -> Line:
    if lines[0].text.startswith("['"):  # as Python prints a list
        lines = [line.saying(line.text.replace("'", '"')) for line in lines]
    value = parse_json(lines)
    moves = value.get("moves") if isinstance(value, dict) else value
    if not isinstance(moves, list) or not all(isinstance(move, str) for move in moves):
        raise InputError('moves in JSON are a list of strings, alone or under the key "moves"')
    return lines[0].saying(" ".join(" ".join(moves).split()))


def _without_report(lines: list[Line]) -> list[Line]:
    text = _ABOVE_THE_MOVES.sub(lambda report: "\n" * report[0].count("\n"), whole := joined(lines))
    if text != whole and (len(re.findall(f"{_VERDICT}|Solution:", whole)) > 1 or not text.strip()):
        raise InputError("give one result, with its list of moves (from Klondike-Solver's /MVS)")
    return lines_of(text, lines[0].number)


def _is_title(line: Line) -> bool:
    """Only kabale's headline, or a line that names the game and has none of the words of a move."""
    is_title = _NAMES_THE_GAME.search(line.text) and not _MAY_BE_A_MOVE.search(line.text)
    return bool(is_title or re.match(_HEADLINE, line.text))
