"""`kabale solve`, `check` and `deal`, as a user runs them."""

import json
import os
import subprocess
import sys

import pytest

import kabale
from kabale import Klondike, Scorpion
from playing import SCORPION_WIN, easy_deal

EASY = str(easy_deal(Scorpion(hidden=(0, 0))))
ENDGAME = """\
Foundations: QC 9D KH QS
Talon: TD JD QD KD
Passes used: 0
1: KC
2: KS
3:
4:
5:
6:
7:
"""


def test_the_reported_cases(shared, run):
    causes = {
        "short-deck-string": "31 of 52 (93 digits of 156)",
        "unknown-cards": "53 cards where 52 are needed",
        "empty-file": "the input is empty",
        "json-four-piles": "4 tableau piles where 7 are needed",
    }
    for case in json.loads((shared / "cases" / "cases.json").read_text()):
        words = f"{case['game']} - --json {' '.join(case['flags'])}"
        words += " --order dealt" * (case["game"] == "scorpion")  # these are bare lists
        solved = run(f"solve {words}", input=case["input"])
        if case["expect"] == "error":
            assert (solved.exit_code, solved.stdout) == (2, "")
            assert causes[case["id"]] in solved.stderr
        else:
            dealt = json.loads(run(f"deal {words}", input=case["input"]).stdout)
            assert all(dealt[key] == case[key] for key in dealt.keys() - {"rules"}), case["id"]
            assert json.loads(solved.stdout)["verdict"] == case["expect"], case["id"]


@pytest.mark.parametrize("file", ["readings.json", "more-readings.json"])
def test_the_cases_of_misreading(shared, run, file):
    for case in json.loads((shared / "cases" / file).read_text("utf-8")):
        words = f"deal {case['game']} - --json {' '.join(case['flags'])} --after"
        result = run(words, case.get("after", ""), input=case["input"])
        if case["expect"] == "refused":
            assert result.exit_code == 2
            assert "Talon:" in result.stderr and "--order" not in result.stderr
        elif result.exit_code:
            assert (result.exit_code, case["expect"][:7]) == (2, "read-or"), case["id"]
        elif "same_as" in case:
            assert result.stdout == run(words, case["same_as"], input=case["input"]).stdout
        else:
            dealt = json.loads(result.stdout)
            assert all(dealt[key] == case[key] for key in dealt.keys() & case), case["id"]


def test_a_result_of_ksolve_at_draw_3_wins(shared, run):
    result = shared / "cases" / "ksolve-draw3.txt"
    assert run("check klondike", result, result).exit_code == 0
    assert (
        run("check klondike shootme:1407222", result.read_text().strip().split("\n")[-1]).exit_code
        == 0
    )


def test_a_refusal_names_the_option_that_settles_it(run):
    rows = "\n".join(" ".join(row) for row in zip(*Scorpion().deal(1).tableau, strict=True))
    text = f"Reserve: {' '.join(Scorpion().deal(1).reserve)}\n{rows}"
    result = run("deal scorpion", text)
    assert (result.exit_code, result.stdout, "--order rows" in result.stderr) == (2, "", True)
    result = run("deal scorpion --order rows", text)
    assert (result.stdout, result.stderr) == (f"{Scorpion().deal(1)}\n", "")


@pytest.mark.parametrize("start", ["https://", "http://www.", ""])
def test_a_green_felt_address_is_no_file(run, start):
    result = run("deal klondike", f"{start}greenfelt.net/klondike?game=815")
    assert result.stdout == f"{Klondike().deal('greenfelt:815')}\n"


def test_deal_gives_every_reference_vector(shared, run):
    for vector in json.loads((shared / "reference" / "numberings.json").read_text()):
        dealt = json.loads(run("deal --json", vector["game"], vector["deal"]).stdout)
        assert dealt | {"deal": vector["deal"]} == vector | {"rules": dealt["rules"]}


@pytest.mark.parametrize("game", ["klondike", "7er", "SYVER"])
def test_deal_prints_the_board(run, game):
    assert run(f"deal {game} 42").stdout == f"{Klondike().deal(42)}\n"


@pytest.mark.parametrize("format", ["board", "solvitaire", "lonelybot", "deck", "exact"])
def test_what_deal_writes_can_be_given_as_text_a_file_or_input(run, tmp_path, format):
    text = run(f"deal klondike 42 --format {format}").stdout
    (tmp_path / "my deal.txt").write_text(text, encoding="utf-16")
    for argument in text.strip(), tmp_path / "my deal.txt", "-":
        assert run("deal klondike", argument, input=text).stdout == f"{Klondike().deal(42)}\n"


def test_the_json_of_a_game_under_way(run):
    result = run("deal klondike pysol:1 --draw 13 --json --after", "AH-F draw draw redeal draw")
    keys = json.loads(result.stdout)
    assert (keys["foundations"], keys["passes_used"]) == ([[], [], ["AH"], []], 1)
    assert (keys["waste"][0], keys["waste"][-1], keys["stock"][0]) == ("4H", "6D", "8S")
    assert run("deal klondike - --draw 13 --json", input=result.stdout).stdout == result.stdout


@pytest.mark.parametrize("game", [Klondike(), Scorpion(hidden=(0, 0))], ids=str)
@pytest.mark.parametrize("as_json", [[], ["--json"]])
def test_what_solve_prints_is_a_win_for_check(run, game, as_json):
    arguments = game.name, str(easy_deal(game)), *game._flags()
    solved = run("solve", *arguments, *as_json)
    checked = run("check", *arguments, "-", input=solved.stdout)
    assert (solved.exit_code, checked.exit_code) == (0, 0)
    assert "Legal, and won" in checked.stdout


def test_check_tells_an_illegal_line_from_an_unfinished_one(run):
    def check(moves):
        result = run("check scorpion --hidden 0x0 --json", EASY, moves)
        keys = json.loads(result.stdout)
        return result.exit_code, keys["legal"], keys["won"], keys["error"]

    assert check(SCORPION_WIN) == (0, True, True, None)
    assert check("6C-1") == check("") == (1, True, False, None)
    assert check("6C-1 6C-2") == (1, False, False, "move 2: 6C-2 is illegal: 6C is not in play")


def test_solve_names_the_move_that_lost(run):
    # With one pass, TD is buried for good once JD is drawn onto it.
    words = "solve klondike --draw 1 --passes 1 --no-worry-back --after"
    result = run(words, "KC-F draw draw draw", ENDGAME)
    assert result.exit_code == 0
    assert "Lost: " in result.stdout
    assert "Move 3, draw, lost the game. As move 3, " in result.stdout
    mistake = json.loads(run(words, "KC-F draw draw draw", ENDGAME, "--json").stdout)["mistake"]
    assert (mistake["number"], mistake["earliest"], mistake["move"]) == (3, 3, "draw")


def test_a_mistake_is_found_among_another_solvers_moves():
    position = kabale.read_position(Klondike(draw=1, passes=1, worry_back=False), ENDGAME)
    assert kabale.find_mistake(position, "1C DR3").number == 3
    view = kabale.read_position(position.game, ENDGAME.replace("TD JD QD KD", "??x4"))
    assert kabale.find_mistake(view, "KC-F draw=TD draw=JD draw=QD draw=KD").number == 3


def test_no_move_is_blamed_for_a_lost_deal(run):
    assert "lost before the first move" in run("solve scorpion 3 --after reserve").stdout


def test_a_spent_budget_is_unknown_and_says_how_to_raise_it(run):
    result = run("solve klondike 42 --max-nodes 1")
    assert (result.exit_code, "Unknown: " in result.stdout) == (0, True)
    assert "--max-nodes 10" in result.stdout
    result = run("solve klondike 42 --max-nodes 1 --json")
    keys = json.loads(result.stdout)
    assert (keys["verdict"], keys["moves"], "--max-nodes" in result.stderr) == ("unknown", [], True)


SEEN = str(Klondike().deal(42).view())


@pytest.mark.parametrize(
    ("words", "more", "message"),
    [
        ("solve freecell 1", [], "'freecell' is not a game"),
        ("solve scorpion 1 --draw 1", [], "--draw is not a rule of Scorpion"),
        ("solve klondike 18446744073709551616", [], "a deal number must be a whole number from 0"),
        ("solve klondike 1.5", [], "'1.5' is not"),
        ("solve klondike absent.txt", [], "absent.txt"),
        ("solve klondike absent/deal", [], "cannot read absent/deal"),
        ("solve klondike ./", [], "it is a folder"),
        ("solve klondike --shortest", [SEEN], "--shortest needs every card"),
        ("solve klondike 42 --after", ["draw JS-F"], "--after: move 2: JS-F is illegal"),
        ("solve klondike 42 --html absent/page.html", [], "there is no folder absent"),
        ("deal klondike --after draw", [SEEN], "turns up a card that is given as ??"),
        ("deal klondike 42 --after draw --format deck", [], "cannot hold a game under way"),
        ("check klondike - -", [], "only one of"),
        ("check klondike 42 9C-9", [], "the moves: line 1: '9C-9' is not a move"),
        ("check klondike 42 absent.txt", [], "cannot read absent.txt"),
    ],
)
def test_bad_input_exits_with_2_and_names_the_cause(run, words, more, message):
    result = run(words, *more)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_large_file_is_refused_unread(run):
    assert "over 1 MB" in run("deal klondike -", input=b"AC " * 400_000).stderr


def test_a_page_never_replaces_the_input(run, tmp_path):
    deal = tmp_path / "deal.txt"
    deal.write_text(EASY)
    assert run("check scorpion --hidden 0x0", deal, "6C-1", "--html", deal).exit_code == 2
    assert deal.read_text() == EASY


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(
    ("environment", "symbols", "colour"),
    [
        ({}, True, True),
        ({"NO_COLOR": "1"}, True, False),
        ({"PYTHONIOENCODING": "ascii"}, False, True),
    ],
)
def test_the_board_on_a_terminal(environment, symbols, colour):
    ours, theirs = os.openpty()
    plain = {"NO_COLOR": "", "TERM": "xterm", "PYTHONIOENCODING": "utf-8"}
    command = [sys.executable, "-m", "kabale", "deal", "klondike", "42"]
    subprocess.run(command, stdout=theirs, env=os.environ | plain | environment, check=True)
    os.write(theirs, b"\0")
    shown = b""
    while not shown.endswith(b"\0"):
        shown += os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    text = shown[:-1].decode()
    assert (not text.isascii(), "\x1b[" in text) == (symbols, colour)
    assert kabale.read_position(Klondike(), text) == Klondike().deal(42)


@pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX shell")
@pytest.mark.parametrize("redirection", ["<&-", "0>/dev/null"])
def test_standard_input_that_cannot_be_read(redirection):
    command = ["sh", "-c", f'"$0" -m kabale deal klondike - {redirection}', sys.executable]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("Error: cannot read standard input: ")


STATED = [
    (Klondike(draw=1), "Draw: 1"),
    (Klondike(draw=1, passes=3, worry_back=False), None),
    (Klondike(build="suit", spaces="any"), None),
    (Scorpion(spaces="any", reserve="stuck"), None),
    (Scorpion(hidden=(3, 4), keep_suits=True), None),
]


@pytest.mark.parametrize(("game", "title"), STATED, ids=str)
def test_a_board_that_is_handed_back_keeps_the_rules_that_were_stated(run, game, title):
    deal = game.deal(3)
    move = deal.legal_moves()[-1]
    for board, after in (f"{title or game}\n{deal}", move), (deal, f"{game}\n{move}"):
        text = run("deal", game.name, board, "--after", after).stdout
        assert kabale.read_position(type(game), text) == deal.play(move)
    board = f"{title or game}\n{deal.view()}"
    keys = json.loads(run("solve --json --samples 5 --max-nodes 999", game.name, board).stdout)
    assert kabale.read_position(type(game), keys["board"]) == deal.view()


def test_a_format_that_holds_no_rules_says_which_to_give(run):
    result = run("deal klondike --format deck", f"Draw: 1\n{Klondike().deal(3)}")
    assert result.stderr == "The deck format holds no rules, so give --draw 1 with it.\n"
    assert kabale.read_position(Klondike(), result.stdout) == Klondike().deal(3)
