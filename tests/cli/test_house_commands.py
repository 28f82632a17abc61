"""Under house rules each command works, falls back and says so, or refuses by name."""

import json

import pytest

import kabale
from kabale import Klondike, Scorpion

GAMES = {
    "wasp": Scorpion(spaces="any"),
    "klondike --spaces any --build suit": Klondike(spaces="any", build="suit"),
}
every_game = pytest.mark.parametrize("words", GAMES)
QUIETLY = "--workers 1 --no-progress"


def first_deal(words, verdict):
    return next(n for n in range(99) if kabale.solve(GAMES[words].deal(n)).verdict == verdict)


@every_game
def test_a_win_is_the_first_found_and_says_so(words, run, tmp_path):
    number, page = first_deal(words, "won"), tmp_path / "page.html"
    assert "no shorter win is sought" in run(f"solve {words} {number} --html", page).stdout
    assert str(GAMES[words]) in page.read_text()
    found = json.loads(run(f"solve {words} {number} --json").stdout)
    assert (found["shortest"], found["lower_bound"]) == (False, 0)
    assert kabale.check(GAMES[words].deal(number), found["moves"]).won


@every_game
def test_a_loss_has_its_most_cards_but_no_reason(words, run):
    text = run(f"solve {words} {first_deal(words, 'lost')} --most-cards").stdout
    assert "and none brings more" in text
    assert "does not look for the cards that lose it" in text


@every_game
@pytest.mark.parametrize(
    ("command", "refuser"),
    [
        ("solve {} 1 --shortest", "the search for the shortest win does"),
        ("solve {} 1 --proof proof.txt", "proofs do"),
    ],
)
def test_refusals(words, command, refuser, run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = run(command.format(words))
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert f"{refuser} not cover {GAMES[words]}" in result.stderr


@every_game
def test_hints_and_the_strong_players(words, run):
    number = first_deal(words, "won")
    hint = json.loads(run(f"hint {words} {number} --samples 20 --json").stdout)
    assert hint["best"] in GAMES[words].deal(number).legal_moves()
    assert hint["outlook"] == "open"
    assert (hint["win_chance"] is None) == (hint["game"] == "klondike")
    result = run(f"compare {words} expert:nodes=500 master:depth=1 --deals 8 --verify {QUIETLY}")
    assert "Every win was replayed" in result.stdout


@every_game
def test_generated_deals_are_won_by_their_solutions(words, run):
    result = run(f"generate {words} --count 2 --json {QUIETLY}")
    assert "each solution is the first found" in result.stderr
    one, other = json.loads(result.stdout)["deals"]
    assert all(
        kabale.check(GAMES[words].deal(int(d["deal"])), d["moves"]).won for d in (one, other)
    )


@every_game
def test_a_stored_run_resumes_and_has_a_report(words, run, tmp_path):
    folder, page = tmp_path / "run", tmp_path / "report.html"
    first = run(f"estimate {words} --deals 10 --verify {QUIETLY} --out", folder)
    assert "Every win was replayed" in first.output
    assert "No loss was checked" in first.output
    run(f"estimate {words} --deals 20 {QUIETLY} --out", folder)
    stored, fresh = kabale.load(folder), kabale.estimate(GAMES[words], 20, workers=1)
    assert stored.to_pandas().equals(fresh.to_pandas())
    run("report", folder, "--html", page)
    assert str(GAMES[words]) in page.read_text()
    other = run(f"estimate {GAMES[words].name} --deals 30 {QUIETLY} --out", folder)
    assert "holds a run with other settings" in other.stderr


def test_a_sweep_over_both_rules(run):
    words = f"sweep klondike --spaces kings,any --build alternate,suit --deals 30 {QUIETLY}"
    rows = [line.split() for line in run(words).stdout.splitlines()[-4:]]
    assert len({(spaces, build) for spaces, build, *_ in rows}) == 4
    for spaces, build, _, won, *_ in rows:
        assert int(won) == kabale.estimate(Klondike(spaces=spaces, build=build), 30, workers=1).won
