"""kabale's answers on the deals that other solvers have settled too.

A digest pins each list of answers, so that every clone checks them. Where the other solvers' files
are at hand, they are compared first, which names the deal that differs. The answers follow from
the rules, so no change may alter a digest.
"""

import hashlib
from itertools import count, islice

import pandas as pd
import pytest

import kabale
from kabale import Klondike, Scorpion
from kabale._solving.packing import deal, numbered_decks
from kabale._solving.scores import best_scores
from kabale._solving.searches import solver_for

KLONDIKE_BY_DRAW = {
    1: (500, "f7f63602a23a3eb4"),
    2: (500, "ad1fb6dcd972f867"),
    3: (10_000, "9b697c63dee00594"),
    4: (1000, "c5782bbd21dfe09a"),
    5: (1000, "cd565f5144f1f40d"),
    6: (1000, "1d594eb349c1ab5e"),
    7: (1000, "0fd6c87d7b337c26"),
}
SOLVITAIRE_S_DEALS = "c5929209a561d8ea"
KLONDIKE_BY_BUILD_AND_SPACES = {
    ("alternate", "any"): "7aaff9dbde287732",
    ("suit", "kings"): "6d51f9a66cb1ab0f",
    ("suit", "any"): "66ea793c585d5b2f",
}
SCORPION_BY_RULES = {
    "4x3": "c6a84d4622c57b98",
    "4x3 stuck": "dc0fb8165ba7b024",
    "4x3 keep": "9f33d3593d03de80",
    "4x3 keep stuck": "f1dbffc891e9ee27",
    "3x4": "49262735a3f0e8c8",
    "3x4 stuck": "287176d950a8dc88",
    "3x4 keep": "0c5f0c799fa97947",
    "3x4 keep stuck": "2afcc21d0cd12110",
    "3x3": "1098bfdbc4dee461",
    "3x3 stuck": "bf1258cb3250d0c0",
    "3x3 keep": "93c1ead50c748170",
    "3x3 keep stuck": "03c1b80632bbeb4a",
}
WASP = "9f519b1d72e628e0"
MOST_CARDS = {
    Klondike(3, 3, worry_back=True): "40208e30f9c79271",
    Klondike(1, 1, worry_back=True): "63c9204c001c4ac9",
    Klondike(3, None, worry_back=True): "1bed55914d391884",
    Klondike(3, 3, worry_back=False): "e2740dd1cd1fce5b",
    Klondike(1, 1, worry_back=False): "0e286db6bc22dee2",
    Klondike(3, None, worry_back=False): "953479a4a69ae73b",
}
SHORTEST_IN_SCORPION = "eb07a0052157a1cd"


@pytest.fixture
def check(shared_if_there):
    """Check answers, which are indexed by deal. `where` picks rows of the file by their values."""

    def check(ours, digest, file, column="verdict", **where):
        if shared_if_there:
            rows = pd.read_csv(shared_if_there / "reference" / file).fillna(0)
            for name, value in where.items():
                rows = rows[rows[name] == value]
            theirs = rows[rows.deal.isin(ours.index)].set_index("deal")[column]
            assert len(theirs) > 0.9 * len(ours)  # Solvitaire gave a few up
            assert theirs.index[ours[theirs.index] != theirs].tolist() == []
        assert hashlib.sha256(" ".join(map(str, ours)).encode()).hexdigest()[:16] == digest

    return check


def verdicts(game, deals, first=0, **options):
    run = kabale.estimate(game, deals, first=first, workers=1, progress=False, **options)
    return pd.Series(run.to_pandas().verdict.tolist(), range(first, first + deals))


@pytest.mark.parametrize("draw", KLONDIKE_BY_DRAW)
def test_klondike(check, draw):
    deals, digest = KLONDIKE_BY_DRAW[draw]
    check(verdicts(Klondike(draw), deals), digest, f"klondike-draw{draw}.csv")


def test_solvitaire_s_deals(check):
    ours = verdicts(Klondike(), 10_000, first=1, numbering="solvitaire")
    check(ours, SOLVITAIRE_S_DEALS, "klondike-draw3-solvitaire.csv")


@pytest.mark.parametrize(("build", "spaces"), KLONDIKE_BY_BUILD_AND_SPACES)
def test_klondike_under_house_rules(check, build, spaces):
    ours = verdicts(Klondike(build=build, spaces=spaces), 300, first=1, numbering="solvitaire")
    digest = KLONDIKE_BY_BUILD_AND_SPACES[build, spaces]
    check(ours, digest, "klondike-variants-solvitaire.csv", build=build, spaces=spaces)


@pytest.mark.parametrize("rules", SCORPION_BY_RULES)
def test_scorpion(check, rules):
    hidden = int(rules[0]), int(rules[2])
    game = Scorpion(hidden, "keep" in rules, "stuck" if "stuck" in rules else "anytime")
    check(verdicts(game, 25_000), SCORPION_BY_RULES[rules], "scorpion.csv.gz", rules)


def test_scorpion_under_house_rules(check):
    check(verdicts(Scorpion(spaces="any"), 5000), WASP, "wasp.csv")


@pytest.mark.parametrize("game", MOST_CARDS, ids=str)
def test_the_most_cards(check, game):
    found = best_scores(solver_for(game), deal(game, numbered_decks(0, 100)))
    assert found.cards.tolist() == found.upper_bounds.tolist()
    rules = {"draw": game.draw, "passes": game.passes or 0, "worry_back": game.worry_back}
    check(pd.Series(found.cards), MOST_CARDS[game], "most-cards.csv", "cards", **rules)


def test_the_shortest_wins_in_scorpion(check):
    solutions = ((n, kabale.solve(Scorpion().deal(n), line="shortest")) for n in count())
    wins = dict(islice(((n, each) for n, each in solutions if each.verdict == "won"), 100))
    assert all(each.shortest for each in wins.values())
    lengths = pd.Series({number: each.length for number, each in wins.items()})
    check(lengths, SHORTEST_IN_SCORPION, "shortest-scorpion.csv", "length")
