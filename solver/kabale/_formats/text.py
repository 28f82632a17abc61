"""From a file, however it was saved, to clean lines of text."""

import io
import json
import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TextIO

from kabale._errors import InputError

Source = str | os.PathLike[str]
"""Text itself, or a `Path` to a file that holds it."""

MAX_SIZE = 1_000_000
_MAX_LINES = 50_000
NOT_TEXT = "the input is not text: save it as plain text"

_PLAIN = str.maketrans(
    dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212\udc96\udc97", "-")
    | dict.fromkeys(map(chr, range(0x2500, 0x2580)), "-")  # the lines of boxes
    | dict.fromkeys("│┃║", "|")
    | dict.fromkeys("\u201c\u201d\u201e\udc84\udc93\udc94", '"')
    | dict.fromkeys("\u2018\u2019\udc91\udc92", "'")
    | dict.fromkeys("\x1a\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0e\ufe0f\ufeff", "")
    | dict.fromkeys("\u00d7\udcd7", "x")
    | {"\u2764": "♥", "\udca0": " "}
)
"""What a word processor or a phone puts in. U+DCxx is the byte xx of a Windows-1252 file."""
_WINDOWS = {0xDC00 + byte: bytes([byte]).decode("cp1252", "replace") for byte in range(0x80, 0x100)}
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*+m")
FAILED_CELL = r"#(?:N/A|(?:REF|VALUE|DIV/0|NUM|NULL)!|NAME\?)"
_NO_COMMENT = rf'{FAILED_CELL}|"##"|[\[<(|] ?#++ ?(?=[\]>)|])|^(?: *+[a-z]*+#[0-9]++){{3,}}+ *+$'
"""A spreadsheet's error, the back of a card, and a heading such as `#1 #2 #3`."""
_COMMENT = re.compile(rf"(?m)({_NO_COMMENT})|(?:#|//(?!(?i:(?:www\.)?greenfelt\.net))).*")
_DECORATION = re.compile(r"""[\s,;"']*+|```\w*|(?!---$)(?=.*[-=_*~]{3})[-=_*~+|: ]++|\|[ |]*+""")


class Line(NamedTuple):
    """A line with something on it."""

    number: int
    """Counted from 1, as an editor does."""
    spaced: str
    """With the blanks around it, which in a table may stand for empty places."""

    @property
    def text(self) -> str:
        return self.spaced.strip()

    def saying(self, text: str) -> "Line":
        return Line(self.number, text)

    def error(self, message: str) -> InputError:
        return InputError(f"line {self.number}: {message}")


def text_of(source: Source) -> str:
    """The text with one spelling for each character, and one kind of line end."""
    if isinstance(source, os.PathLike):
        source = read_file(str(Path(source).absolute()))
    if not isinstance(source, str):
        raise InputError(f"expected text or a Path, not {quoted(repr(source))}")
    if len(source) > MAX_SIZE:
        raise InputError("the input is over 1 MB, which is far more than any deal or list of moves")
    if "\0" in source:
        raise InputError(NOT_TEXT)
    if not source.isascii():
        # One character at a time, since normalising a long run of accents takes quadratic time.
        forms = {ord(each): unicodedata.normalize("NFKC", each)[:3] for each in set(source)}
        source = source.translate(forms)
    return "\n".join(_COLOUR_CODE.sub("", source).translate(_PLAIN).splitlines())


def readable(text: str) -> str:
    """Text from `opened` that is to be written again, with Windows-1252's bytes as characters."""
    return text if text.isascii() else text.translate(_WINDOWS)


def read_file(name: str) -> str:
    with opened(name) as text:
        return text.read(MAX_SIZE + 1)


@contextmanager
def opened(name: str) -> Iterator[TextIO]:
    """The text of a file, or of standard input for `-`."""
    path = Path(name)
    what = "standard input" if name == "-" else name
    if name == "-" and sys.stdin is None:
        raise InputError("cannot read standard input: it is closed")
    try:
        stream: Any = sys.stdin.buffer if name == "-" else path.open("rb", buffering=0)
        with io.BufferedReader(stream) as data:
            yield io.TextIOWrapper(data, json.detect_encoding(data.peek(4)[:4]), "surrogateescape")
    except OSError as error:
        reason = "it is a folder" if path.is_dir() else error.strerror
        raise InputError(f"cannot read {what}: {reason}") from None
    except UnicodeError:
        raise InputError(NOT_TEXT) from None


def without_comments(text: str) -> str:
    return _COMMENT.sub(r"\1", text)


def lines_of(text: str, first: int = 1) -> list[Line]:
    """The lines, without comments, blank lines and rules drawn across the page."""
    numbered = enumerate(without_comments(text).split("\n"), start=first)
    lines = [Line(number, spaced) for number, spaced in numbered if spaced.strip()]
    if len(lines) > _MAX_LINES:
        raise InputError(f"the input has over {_MAX_LINES:,} lines, far more than any game needs")
    return [line for line in lines if not _DECORATION.fullmatch(line.text)]


def joined(lines: list[Line]) -> str:
    """One text, in which each line is as far below the first as it was."""
    texts = dict(lines)
    return "\n".join(texts.get(n, "") for n in range(lines[0].number, lines[-1].number + 1))


def quoted(token: str) -> str:
    """A piece of the user's text, short enough for a message."""
    return repr(token if len(token) <= 40 else token[:40] + "...")
