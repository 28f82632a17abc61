"""From a file, however it was saved, to clean lines of text."""

import json
import os
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO, NamedTuple

from kabale._errors import InputError

Source = str | os.PathLike[str]
"""Text itself, or a `Path` to a file that holds it."""

MAX_BYTES = 1_000_000
_MOST_LINES = 50_000
_MOST_TITLES, _ROOM_FOR_TITLES = 200, 20_000

_PLAIN = (
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-")
    | dict.fromkeys("\u201c\u201d\u201e", '"')
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\x1a\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff", "")
    | {"\u2764": "♥"}
)
"""What a word processor or a phone puts in, and characters that cannot be seen."""
_ILLEGIBLE = {
    r"(?<=\?)\ufffd(?=[0-9]++\b)|(?<=\b[0-9])\ufffd(?=\?\?)": "x",
    r"(?i)(?<=[cdhs]) ?\ufffd{1,3}(?=>? ?([1-7]|f|col\w*+|foundation)\b)|(?m:^\ufffd$)": "-",
    r"\ufffd(\w[\w ]*+|\?\?)\ufffd(?=\s*+[,:\]}])": r'"\1"',
    r"\ufffd": " ",
}
"""A character that could not be decoded is, by where it stands, a times, dash, quote or space."""
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")
_COMMENT = re.compile(r'("##")|(?:#|//(?!(?:www\.)?greenfelt\.net)).*', re.IGNORECASE)
_DECORATION = re.compile(r"""[\s,;"']*|[=_*~-]{4,}|[=_*~]{3}|```\w*|(\|[ :]*-{3,}+[ :]*+){2,}+\|""")


class Line(NamedTuple):
    """A line with something on it."""

    number: int
    """Counted from 1, as an editor does."""
    spaced: str
    """With the blanks around it, which in a table may stand for empty places."""

    @property
    def text(self) -> str:
        return self.spaced.strip()

    def error(self, message: str) -> InputError:
        return InputError(f"line {self.number}: {message}")


def lines_of(source: Source) -> list[Line]:
    """The lines, without comments, blank lines and rules drawn across the page."""
    if isinstance(source, os.PathLike):
        source = read_file(Path(source))
    if not isinstance(source, str):
        raise InputError(f"expected text or a Path, not {quoted(repr(source))}")
    _check_size(len(source))
    texts = _COMMENT.sub(r"\1", _plain(source)).split("\n")
    if sum(map(bool, map(str.strip, texts))) > _MOST_LINES:
        raise InputError(f"the input has over {_MOST_LINES:,} lines, far more than any game needs")
    lines = (Line(number, text) for number, text in enumerate(texts, start=1) if text.strip())
    return [line for line in lines if not _DECORATION.fullmatch(line.text)]


def _plain(text: str) -> str:
    """The text with one spelling for each character, and one kind of line end."""
    # One character at a time, since normalising a long run of accents takes quadratic time.
    forms = {ord(each): unicodedata.normalize("NFKC", each)[:3] for each in set(text)}
    text = _COLOUR_CODE.sub("", text).translate(forms).translate(str.maketrans(_PLAIN))
    _check_size(len(text))
    text = "\n".join(text.splitlines())
    for pattern, meaning in _ILLEGIBLE.items():
        text = re.sub(pattern, meaning, text) if "\ufffd" in text else text
    return text


def joined(lines: list[Line]) -> str:
    """One text, in which each line has its number still."""
    texts = dict(lines)
    return "\n".join(texts.get(number, "") for number in range(1, max(texts, default=0) + 1))


def split_titles(
    lines: list[Line], is_title: Callable[[Line], bool]
) -> tuple[list[Line], list[Line]]:
    """The titles at the top, and the lines below them."""
    length = 0
    for count, line in enumerate(lines):
        length += len(line.text)
        if count == _MOST_TITLES or length > _ROOM_FOR_TITLES or not is_title(line):
            return lines[:count], lines[count:]
    return lines, []


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return read_stream(file)
    except OSError as error:
        reason = "it is a folder" if path.is_dir() else error.strerror
        raise InputError(f"cannot read {path}: {reason}") from None


def read_stream(stream: BinaryIO) -> str:
    data = stream.read(MAX_BYTES + 1)
    _check_size(len(data))
    text = data.decode(json.detect_encoding(data), "replace")
    if "\0" in text:
        raise InputError("the input is not text: save it as plain text")
    return text


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError("the input is over 1 MB, which is far more than any deal or list of moves")


def quoted(token: str) -> str:
    """A piece of the user's text, short enough for a message."""
    return repr(token if len(token) <= 40 else token[:40] + "...")
