"""The command, and what its server refuses."""

import json
import signal
import socket
import subprocess
import sys
from threading import BoundedSemaphore
from urllib.request import ProxyHandler, build_opener

import pytest

from kabale import Klondike
from kabale._web import server
from kabale._web.played_game import MAX_MOVES


def test_the_command_prints_its_address_serves_the_deal_and_ends_on_ctrl_c():
    words = "-m kabale play scorpion 1 --after 9H-5 --port 0 --no-browser"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, *words.split()], **pipes) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            with build_opener(ProxyHandler({})).open(address, timeout=30) as page:
                assert '"moves": ["9H-5"]' in page.read().decode()
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 0 and "Traceback" not in process.stderr.read()
        finally:
            process.kill()


def test_bad_input_opens_no_table(run):
    with socket.create_server((server.HOST, 0)) as taken:
        in_use = f"--port {taken.getsockname()[1]}"
        causes = {in_use: "already in use", "--after draw": "need a DEAL", "klondike x": "'x'"}
        for words, cause in causes.items():
            result = run(f"play {words} --no-browser")
            assert (result.exit_code, result.stdout) == (2, "") and cause in result.stderr


def test_it_listens_on_loopback_only(table):
    with server.listen(table.client.application, 0) as listener:
        assert listener.socket.getsockname()[0] == "127.0.0.1"


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:5252", "Origin": "http://127.0.0.1:5252"}, 200),
        ({"Host": "localhost:5252", "Origin": "http://localhost:5252"}, 200),
        ({"Host": "cards.example:5252"}, 400),
        ({"Host": "cards.example", "Origin": "http://cards.example"}, 400),
        ({"Host": "127.0.0.1:5252", "Origin": "http://cards.example"}, 403),
        ({"Host": "127.0.0.1:5252", "Origin": "http://127.0.0.1:8000"}, 403),
        ({"Host": "127.0.0.1:5252", "Origin": "null"}, 403),
    ],
)
def test_only_its_own_names_and_page_are_served(table, headers, status):
    assert table.client.get("/", headers=headers).status_code == status
    assert table.client.post("/progress", headers=headers).status_code == status


def test_the_size_and_the_work_of_requests_are_capped(table, monkeypatch):
    round_the_stock = (["draw"] * 8 + ["redeal"]) * MAX_MOVES
    table.paste(Klondike(), 42, " ".join(round_the_stock[:MAX_MOVES]))
    assert "at most 2,000 moves" in table.refusal("/talon")
    assert "200,000 bytes" in table.ask("/new/pasted", 413, deal=" " * server.MAX_BYTES)["error"]
    monkeypatch.setattr(server, "_searches", BoundedSemaphore(0))
    assert "busy" in table.ask("/hint", 429)["error"]
    assert table.do("/go", to=1)["saved"]["at"] == 1


@pytest.mark.parametrize("junk", [None, -1, 1e99, "KS", ["KS"], [[]], {"KS": "x"}], ids=json.dumps)
def test_a_damaged_game_gets_a_message_and_no_traceback(table, junk):
    for scene in table.paste(Klondike(), 42, "draw"), table.new("begun", Klondike()):
        saved = scene["saved"]
        damaged = [junk, *(saved | {key: junk} for key in saved)]
        answers = [table.client.post("/open", json={"saved": each}) for each in damaged]
        assert {answer.status_code for answer in answers} <= {200, 400}
        assert answers[0].json["error"]
