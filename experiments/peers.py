"""Run another solver for the benchmark, and read what it prints."""

import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence

from kabale import Game

FIRST = 300_000_000  # far from every deal that was used in tuning or testing
_LINE = r"\s*{deal}\s+({answer})\s+(\d+)\s+(\d+\.?\d*(?:e[-+]?\d+)?)\s*"


def ask_peer(command: str, game: Game, deals: Sequence[int], answer: str) -> list[tuple[str, ...]]:
    """Its answers, which must match this pattern, its positions, and its microseconds."""
    numbers = ",".join(map(str, deals))
    filled = command.format(
        first=deals[0], count=len(deals), deals=numbers, draw=game.rules.get("draw")
    )
    output = subprocess.run(shlex.split(filled), stdout=subprocess.PIPE, text=True, check=True)
    return list(zip(*_rows(output.stdout.splitlines(), deals, answer), strict=True))


def _rows(lines: list[str], deals: Sequence[int], answer: str) -> Iterator[tuple[str, ...]]:
    """An answer that is not understood could never disagree, so anything odd ends the benchmark."""
    if len(lines) != len(deals):
        raise SystemExit(f"the peer printed {len(lines)} lines for {len(deals)} deals")
    for number, line in zip(deals, lines, strict=True):
        if not (row := re.fullmatch(_LINE.format(deal=number, answer=answer), line)):
            raise SystemExit(f"cannot read the peer's line for deal {number}: {line!r}")
        yield row.groups()
