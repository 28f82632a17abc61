"""The checker accepts the proofs of lost games, and nothing for a game that can be won."""

import ast
import json
import random
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, count, islice
from pathlib import Path

import pytest

import kabale
from endgames import KLONDIKE_VARIANTS, SCORPION_VARIANTS, endgame, played_on, scattered
from kabale import Klondike, Scorpion
from kabale._losses import checker, compiled_checker
from kabale._losses.checker import HEAD_LINES, Rejected, check
from kabale._losses.proofs import Prover, head_of
from kabale._solving.searches import solver_for
from kabale._stopping import StopFlag


def prover(game):
    return Prover(game, 4000, StopFlag())


def positions(game, rng):
    while True:
        if game.name == "scorpion":
            yield scattered(game, rng, rng.randrange(2, 20))
        else:
            start = endgame(game, rng) if rng.random() < 0.5 else game.deal(rng.getrandbits(64))
            yield played_on(start, rng, rng.choice([0, 5, 30]))


def is_accepted(lines):
    """The compiled checker must agree."""
    needed = [None, None]
    for index, test in enumerate((checker.check_dead_ends, compiled_checker.check_dead_ends)):
        with suppress(Rejected):
            needed[index] = check(lines, test=test)
    assert needed[0] == needed[1]
    return needed[0] is not None


@pytest.mark.parametrize("game", [*KLONDIKE_VARIANTS, *SCORPION_VARIANTS], ids=str)
def test_losses_are_proved_and_wins_are_not(game):
    solver, maker, proved = solver_for(game), prover(game), []
    for position in islice(positions(game, random.Random(str(game))), 50):
        if not solver.can_win(position):
            proof = maker.prove(position)
            proved.append(bool(proof) and is_accepted(proof))
        elif game.name == "scorpion":
            assert not is_accepted(head_of(position))
        else:
            assert maker.prove(position) is None
    assert any(proved)
    if game.rules.get("worry_back", True):  # which the checker always allows
        assert sum(proved) >= 0.6 * len(proved)


@pytest.mark.parametrize("game", [Klondike(), Klondike(1, 1), Klondike(3, 2)], ids=str)
def test_dead_ends_never_prove_a_nearby_game_that_can_be_won(game):
    """Every dead end of the search is offered, under other rules or with two cards exchanged."""
    rng, maker, tried = random.Random(1), prover(game), 0
    for deal in map(game.deal, count()):
        if not (body := maker._dead_ends.lines(deal, 3000)):
            continue
        nearby = [replace(deal, game=other) for other in (Klondike(1), Klondike(2), Klondike())]
        for _ in range(12):
            a, b = rng.sample(deal._cards, 2)
            nearby.append(deal._with_cards(lambda card, swap={a: b, b: a}: swap.get(card, card)))
        for other in nearby:
            if kabale.solve(other, max_nodes=5000).verdict == "won":
                assert not is_accepted(head_of(other) + body)
                tried += 1
        if tried > 100:
            break


def test_made_up_dead_ends_prove_no_win():
    """Claim that every way to have cards left is a dead end. Some claim must be found false."""
    game, rng = Klondike(), random.Random(0)
    small = (each for each in positions(game, rng) if 0 < len(each._cards) < 14)
    for position in islice(filter(solver_for(game).can_win, small), 15):
        columns = zip(position.tableau, position.face_down, strict=True)
        claims = [0]
        for pile in (*(column[: hidden + 1] for column, hidden in columns), position._talon):
            parts = accumulate((1 << checker.CARDS[card] for card in pile), initial=0)
            claims = [claim | part for part in parts for claim in claims]
        assert not is_accepted(head_of(position) + [f"{claim:x} 0" for claim in claims if claim])
        assert not is_accepted(head_of(position) + [f"{claim:x} 0" for claim in claims])


def test_a_proof_fails_without_a_line_or_with_a_wider_claim():
    proof = prover(Klondike()).prove(Klondike().deal(12))
    lines = range(HEAD_LINES, len(proof))
    assert len(lines) > 10
    without = [is_accepted(proof[:n] + proof[n + 1 :]) for n in lines]
    assert sum(without) <= len(lines) // 4  # now and then another line can stand in
    assert not any(is_accepted(proof[:n] + proof[n + 1 :]) for n in range(HEAD_LINES))
    assert not is_accepted(
        [*proof[:HEAD_LINES], *(f"{line.split()[0]} 0" for line in proof[HEAD_LINES:])]
    )


@pytest.mark.parametrize("game", ["klondike 25", "scorpion 7"])
def test_from_the_command_line_and_alone(game, run, tmp_path):
    path = tmp_path / "proof.txt"
    assert json.loads(run(f"solve {game} --json --proof", path).stdout)["proved"]
    assert run(f"check {game} --proof", path).exit_code == 0
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b" \r\n\r\n"))
    assert json.loads(run(f"check {game} --json --proof", path).stdout)["proved"]
    alone = subprocess.run(
        [sys.executable, "-I", "-S", checker.__file__, path], capture_output=True, check=False
    )
    assert (alone.returncode, alone.stdout[:11]) == (0, b"Proved lost")

    other_rules = "--draw 1" if "klondike" in game else "--keep-suits"
    for words, cause in (f"{game}1", "another position"), (f"{game} {other_rules}", "other rules"):
        result = run(f"check {words} --proof", path)
        assert (result.exit_code, cause in result.stdout) == (1, True)


@pytest.mark.parametrize("deal", ["klondike 12", "klondike 4 --passes 2", "scorpion 7"])
def test_a_proof_that_the_first_release_wrote_is_accepted(deal, run):
    name = "_".join(deal.replace("--", "").split())
    path = Path(__file__).with_name("written_by_0_1_0") / f"{name}.txt"
    assert run(f"check {deal} --proof", path).exit_code == 0


def test_a_game_under_way_has_a_proof(run, tmp_path):
    after = "--after", "9H-5 reserve 3H-3", "--proof", tmp_path / "proof"
    run("solve scorpion 1", *after)
    assert run("check scorpion 1", *after).exit_code == 0
    assert run("check scorpion 1 --proof", tmp_path / "proof").exit_code == 1


@pytest.mark.parametrize("words", ["klondike 42", "klondike 66 --max-nodes 50"])
def test_without_a_proof_nothing_is_written(words, run, tmp_path):
    result = run(f"solve {words} --proof", tmp_path / "proof")
    assert (result.exit_code, "No proof was written" in result.stderr) == (0, True)
    assert not (tmp_path / "proof").exists()


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (lambda text: "", "does not start with"),
        (lambda text: text.replace("proof 1", "proof 2"), "does not start with"),
        (lambda text: text[:60], "mislabelled"),
        (lambda text: text + "hello world\n", "malformed"),
        (lambda text: text + "0 0\n", "no dead end"),
        (lambda text: text + f"1 {2**70:x}\n" * 4000, "no dead end"),
        (lambda text: text + "1 0 -1 0\n", "negative"),
        (lambda text: text + "1 0\n" * 1_000_001, "over 1,000,000"),
        (lambda text: text + " " * 50_000_000, "over 50,000,000 bytes"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(edit, cause, run, tmp_path):
    path = tmp_path / "proof"
    path.write_text(edit("\n".join([*prover(Klondike()).prove(Klondike().deal(44)), ""])))
    result = run("check klondike 44 --proof", path)
    assert (result.exit_code, cause in result.stdout) == (1, True)


def test_misuse(run, tmp_path):
    deal = tmp_path / "deal.txt"
    deal.write_text(str(Klondike().deal(44)))
    assert "overwrite the input" in run("solve klondike", deal, "--proof", deal).stderr
    assert "cannot read" in run("check klondike 44 --proof", tmp_path / "absent").stderr
    assert (
        run("check klondike 44").exit_code == run("check klondike 44 draw --proof x").exit_code == 2
    )


def test_the_checker_imports_only_the_standard_library():
    tree = ast.parse(Path(checker.__file__).read_text("utf-8"))
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
    names = {getattr(node, "module", node.names[0].name).split(".")[0] for node in imports}
    assert names
    assert names <= sys.stdlib_module_names


def test_verify_counts_the_certified_losses_of_a_stored_run(run, tmp_path):
    command = f"estimate klondike --draw 7 --no-worry-back --workers 1 --json --out {tmp_path}"
    assert "certified" not in json.loads(run(f"{command} --deals 10 --max-nodes 500").stdout)
    run(f"{command} --deals 20 --max-nodes 500 --verify")
    keys = json.loads(run(f"{command} --deals 60 --max-nodes 500 --verify").stdout)
    whole = kabale.estimate(
        Klondike(7, worry_back=False), 60, max_nodes=500, verify=True, workers=1
    )
    assert 0 < keys["certified"] == whole.certified == kabale.load(tmp_path).certified < whole.lost
    assert f"a proof for {whole.certified} of" in str(whole)


def test_verify_catches_a_false_loss(monkeypatch):
    from kabale._players.perfect import PerfectPlayer

    play = PerfectPlayer.play
    monkeypatch.setattr(
        PerfectPlayer, "play", lambda *given: {k: 0 * v for k, v in play(*given).items()}
    )
    with pytest.raises(AssertionError, match="can be won"):
        kabale.estimate(Scorpion(), 2, verify=True, workers=1)
