"""Positions and moves as people and other programs write them."""

import json
from itertools import groupby, pairwise, zip_longest

from kabale import write_position
from kabale._rules.cards import DECK

SYMBOLS = dict(zip("CDHS", "♣♦♥♠", strict=True))
SUIT_WORDS = {"C": "clubs", "D": "diamonds", "H": "hearts", "S": "spades"}
_WORDS = "ace two three four five six seven eight nine ten jack queen king"
RANK_WORDS = dict(zip("A23456789TJQK", _WORDS.split(), strict=True))
SPELLINGS = [
    str,
    lambda card: card.replace("T", "10"),
    lambda card: card[0] + SYMBOLS[card[1]],
    lambda card: f"{SYMBOLS[card[1]]} {card[0]}",
    lambda card: card[::-1],
    " ".join,
    lambda card: f"{RANK_WORDS[card[0]]} of {SUIT_WORDS[card[1]]}",
    lambda card: f"{SUIT_WORDS[card[1]]} {RANK_WORDS[card[0]]}".title(),
]
SAVED = {
    "as it is": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "utf-16 unmarked": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "blank lines": lambda text: f"\n{text}\n".replace("\n", " \n\n").encode(),
    "windows title": lambda text: (
        "Kabale på lørdag\n\n".encode("cp1252") + text.encode() + b"\n\x1a"
    ),
    "comments": lambda text: f"# 9C\n{text}\n".replace("\n", "  # note\n\n").encode(),
    "indented": lambda text: "".join(f"\t {line}\n" for line in text.split("\n")).encode(),
    "hard spaces": lambda text: text.replace(" ", "\xa0").encode(),
}


def foundation(position, suit):
    height = position.foundations["CDHS".index(suit)]
    return [card for card in DECK if card.suit == suit and card.rank <= height]


def halves(position):
    """The face-down and the face-up cards of each column."""
    columns = zip(position.tableau, position.face_down, strict=True)
    return [(column[:hidden], column[hidden:]) for column, hidden in columns]


def as_rows(columns, gap, width=0, between=" "):
    rows = zip_longest(*columns, fillvalue=gap)
    return [between.join(cell.rjust(width) for cell in row) for row in rows]


def diagram(position, ksolve=False):
    def pile(down, up):
        return "".join([*(f"{card} " for card in up[::-1]), *(f"-{card}" for card in down[::-1])])

    stock = position.stock[::-1]
    piles = [pile((), position.waste), *(pile(*column) for column in halves(position))]
    piles += [pile(stock, ()) if ksolve else pile((), stock)]
    piles += [pile((), foundation(position, suit)) for suit in "CDSH"]
    names = ["WASTE", *(f"TABLEAU {n}" for n in range(1, 8)), "STOCK"]
    names += ["CLUBS", "DIAMONDS", "SPADES", "HEARTS"]
    labels = [f"{name:9}" if ksolve else f"{number:2}" for number, name in enumerate(names)]
    lines = [f"{label}: {cards}" for label, cards in zip(labels, piles, strict=True)]
    return "\n".join([*lines, "Minimum Moves: 60" if ksolve else "Minimum Moves Needed: 60"])


def replayed(position, moves):
    """What Klondike-Solver prints with /R and /MVS."""
    parts = [diagram(position), "Solved in 99 moves. Took 12 ms."]
    line = solver_moves(position, moves)
    for move in moves:
        position = position.play(move)
        sentence = f"Move {move.card} on to its pile" if move.card else "Draw 1 time"
        parts += ["-" * 40, sentence, diagram(position)]
    return "\n".join([*parts, "-" * 40, line])


def dealbreaker(position):
    piles = {
        "foundation": [foundation(position, suit) for suit in "HSCD"],
        "stock": [[f"~{card}" for card in position.stock[::-1]]],
        "tableau": [[*(f"~{card}" for card in down), *up] for down, up in halves(position)],
        "waste": [position.waste],
    }
    return json.dumps({"piles": piles, "redeals_used": position.redeals}).replace("T", "10")


def boxed(card):
    return "[###]" if card == "??" else f"[{SPELLINGS[2](card).replace('T', '10'):>3}]"


def soliterm(view):
    """A screen with a tag over each pile."""

    def block(piles, first):
        piles = [
            [f"{tag}#{n}", *(cells or ["[   ]"])] for n, (tag, cells) in enumerate(piles, first)
        ]
        piles = [[cell.rjust(max(map(len, pile))) for cell in pile] for pile in piles]
        return [
            " ".join(cell or " " * len(pile[0]) for cell, pile in zip(row, piles, strict=True))
            for row in zip_longest(*piles)
        ]

    undealt, waste, _, _ = view._others
    top = [("stk", ["[###]" if undealt else "[   ]", f"({len(undealt)})"])]
    columns = [("", list(map(boxed, column))) for column in view.tableau]
    if view.game.name == "scorpion":
        rows = block(top + columns, 0)
    else:
        top += [("wst", [" ".join(map(boxed, waste[-4:])) or "[   ]"])]
        top += [("fnd", list(map(boxed, foundation(view, suit)[-1:]))) for suit in "SHDC"]
        rows = block(top, 0) + block(columns, 6)
    return "\n".join(["=== Patience ===", *rows, f"score=0 moves=0 | Stock: {len(undealt)}"])


def nalot(position):
    piles = [position.stock, *(column[::-1] for column in position.tableau)]
    return "naloT: " + "\n".join(" ".join(card[::-1].lower() for card in pile) for pile in piles)


def sigoden(position):
    def pile(cards):
        return "".join(map(SPELLINGS[2], cards))

    lines = {"Stock": pile(position.stock[::-1]), "Waste": pile(position.waste)}
    for number, suit in enumerate("SHDC", start=1):
        lines[f"Foundation{number}"] = pile(foundation(position, suit)[-1:])
    for number, (down, up) in enumerate(halves(position), start=1):
        lines[f"Tableau{number}"] = f"{pile(down)}|{pile(up)}" if up else ""
    lines["DrawCount"] = position.game.draw
    return "\n".join(f"{label}: {cards}" for label, cards in lines.items() if cards)


def patiencepilot(position):
    game = position.game
    redeals = "none" if game.passes is None else game.passes - 1
    rules = f"draw_count={game.draw} redeals={redeals}"
    homes = (f"{suit}={','.join(foundation(position, suit)) or '-'}" for suit in "HDCS")
    lines = [
        f"VARIANT klondike {rules} redeals_used={position.redeals}",
        f"FOUNDATIONS {' '.join(homes)}",
        f"STOCK: {' '.join(position.stock[::-1]) or '-'}",
        f"WASTE: {' '.join(position.waste) or '-'}",
    ]
    for number, (down, up) in enumerate(halves(position)):
        cards = [*(f"[{card}]" for card in down), *up]
        lines.append(f"T{number}: {' '.join(cards) or '-'}")
    return "\n".join(lines)


def minimal_output(position, moves=""):
    columns = [[*down, *(f"+{card}" for card in up)] for down, up in halves(position)]
    lines = [f"Deal: {write_position(position, 'deck')}", "  A        B  C  D  E"]
    lines += ["  F  G  H  I  J  K  L", *as_rows(columns, "", 3, ""), " ".join(position.stock)]
    return "\n".join([*lines, f"Moves: {moves}", "(Deal State: Minimal)", "Done 00:00:01.5"])


def kpatience(positions, current=-1):
    """A save with a state for each position, which holds the cards that are not where they were."""

    def places(position):
        piles = {"talon": (position.stock[::-1], ()), "pile": ((), position.waste)}
        piles |= {f"play{n}": column for n, column in enumerate(halves(position))}
        piles |= {f"target{n}": ((), foundation(position, suit)) for n, suit in enumerate("HSCD")}
        return {
            card: (name, index, "face-down" if card in down else "face-up")
            for name, (down, up) in piles.items()
            for index, card in enumerate([*down, *up])
        }

    lines = ['<?xml version="1.0" encoding="UTF-8"?>']
    lines += [f'<kpat-game game-type="klondike" game-type-options="{positions[0].game.draw}">']
    for number, (old, new) in enumerate(pairwise([{}, *map(places, positions)])):
        lines += ['<state current="true">' if number == current % len(positions) else "<state>"]
        for card, (name, index, turn) in new.items():
            if old.get(card) != new[card]:
                turned = "" if turn in old.get(card, ()) else f' turn="{turn}"'
                tag = f'<card suit="{SUIT_WORDS[card[1]]}" rank="{RANK_WORDS[card[0]]}"{turned}/>'
                lines += [f'<move pile="{name}" position="{index}">{tag}</move>']
        lines += ["</state>"]
    return "\n".join([*lines, "</kpat-game>"])


def _piles_of(position, move):
    """The source, the target and the number of cards of a card's move."""
    target = str(move.column or move.card.suit)
    for number, column in enumerate(position.tableau, start=1):
        if move.card in column:
            return str(number), target, len(column) - column.index(move.card)
    return "W" if move.card in position.waste else move.card.suit, target, 1


def solver_moves(position, moves, ksolve=False):
    """After DR, KSolve counts the cards and Klondike-Solver the draws."""
    words = []
    for move in moves:
        before = position
        position = position.play(move)
        if move.card is None:
            count = len(before.stock) - len(position.stock) if ksolve else 1
            words += ["DR"] * count if move == "draw" else ["NEW"]
            continue
        source, target, count = _piles_of(before, move)
        words.append(source + target + (f"-{count}" if count > 1 else ""))
        if position.face_down != before.face_down:
            words.append(f"F{source}")
    runs = [(word, len(list(run))) for word, run in groupby(words)]
    return " ".join(f"DR{n}" if word == "DR" else " ".join([word] * n) for word, n in runs)


def minimal_moves(position, moves):
    letters = str.maketrans("WCDSH1234567", "ABCDEFGHIJKL")
    text = ""
    for move in moves:
        if move.card:
            text += "".join(_piles_of(position, move)[:2]).translate(letters) + " "
        elif move == "draw":
            text += "@"
        position = position.play(move)
    return text
