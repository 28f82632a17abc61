"""Rewrite every table and figure that shows a result, from the summaries in results/.

A page marks a table's place with `<!-- table: NAME -->` and `<!-- end -->`.
"""

import argparse
import re
import sys

import figures
from coach_tables import COACH_TABLES
from deal_tables import DEAL_TABLES
from player_tables import PLAYER_TABLES
from speed_tables import SPEED_TABLES
from study import ROOT
from tables import RATE_TABLES

_MAKERS = *RATE_TABLES, *PLAYER_TABLES, *DEAL_TABLES, *SPEED_TABLES, *COACH_TABLES
TABLES = {make.__name__.replace("_", "-"): make for make in _MAKERS}
PAGES = ("README.md", "results/README.md", "docs/internals/speed.md", "docs/winning.md")
_PLACE = re.compile(r"(<!-- table: ([\w-]+) -->\n).*?(<!-- end -->)", re.DOTALL)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--check", action="store_true", help="write nothing; fail if a page is stale")
options = parser.parse_args()

for name in PAGES:
    old = (ROOT / name).read_text("utf-8")
    new = _PLACE.sub(lambda place: f"{place[1]}{TABLES[place[2]]()}\n{place[3]}", old)
    if not options.check:
        (ROOT / name).write_text(new, "utf-8")
    elif new != old:
        sys.exit(f"{name} does not match results/: run experiments/publish.py")
if not options.check:
    for name, draw in figures.FIGURES.items():
        draw().savefig(ROOT / f"results/{name}.png", dpi=110)
