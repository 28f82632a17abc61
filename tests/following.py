"""Steps of a player who follows a game, through the server's addresses."""

import kabale
from kabale import Klondike
from kabale._render.frames import frame

MOVES = "5S-7=8H draw=4H/9H/3C draw=5H/TD/TH TH-1 draw=5D/4C/8C"


def on_view(spots):
    return {(pile, depth): key for key, (_, _, depth, face_up, pile) in spots.items() if face_up}


def shown(table):
    return on_view(table.scene["frames"][-1]["spots"])


def seen(table, game):
    return kabale.read_position(game, table.ask("/text")["seen"], order="columns")


def enter_deal(table, real):
    table.new("fresh", real.game)
    for column, hidden in zip(real.tableau, real.face_down, strict=True):
        for card in column[hidden:]:
            table.do("/entry/add", card=card)


def name_what_shows(table, real):
    while asked := table.scene["asked"]:
        pile, depth = asked[0].removeprefix("??").split(":")
        table.do("/name", key=asked[0], card=on_view(frame(real)["spots"])[pile, int(depth)])


def follow(table, moves=MOVES):
    return table.paste(Klondike(), Klondike().deal(42).view(), moves)["saved"]


def begin_midway(table, game, *counts, **piles):
    table.new("begun", game)
    for pile, card in [
        *zip("1234567", ["JS", "6C", "7S", "5S", "3D", "7D", "6H"], strict=True),
        *piles.items(),
    ]:
        table.do("/entry/pile", pile=pile)
        table.do("/entry/add", card=card)
    for name, value in counts:
        table.do("/entry/pile", pile="stock")
        table.do("/entry/count", name=name, value=value)
    table.do("/entry/begin")
