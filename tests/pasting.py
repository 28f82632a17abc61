"""A player at a real table, who only pastes what `kabale solve` prints and names cards."""

import shlex

import kabale


def as_seen(position, move):
    """The move as a player at the real table would type it."""
    after, (undealt, waste, _, _) = position.play(move), position._others
    shown = list(undealt[: max(len(undealt) - len(after._others.undealt), 0)])
    if move.card in waste[-1:]:
        shown += waste[-2:-1]
    for index in sorted(range(7), key=lambda index: index + 1 == move.column):
        shown += position.tableau[index][after.face_down[index] : position.face_down[index]]
    return f"{move}={'/'.join(shown)}" if shown else move


def paste_and_name(run, start, flags="", view=None):
    """Ask with one board until nothing is left to name. Returns the moves, and every answer."""
    board, after, answers = f"{start.game}\n{view or start.view()}", "", []
    while True:
        result = run(f"solve {start.game.name} {flags}", board, "--after", after)
        # Whichever test first needs a kernel that the cache lacks hears of its compiling.
        notes = [line for line in result.stderr.splitlines() if not line.startswith("Compiling")]
        assert (result.exit_code, notes) == (0, []), result.stderr
        answers.append(result.stdout)
        last_line = result.stdout.splitlines()[-1]
        if not last_line.startswith("--after "):
            return after, answers
        _, after = shlex.split(last_line)
        if "__" not in after:
            return after, answers
        before, _, last = after.rpartition(" ")
        move, _, blanks = last.partition("=")
        seen = as_seen(kabale.check(start, before).position, kabale.Move(move))
        names = seen.partition("=")[2].split("/")
        for blank, name in zip(blanks.split("/"), names, strict=False):
            after = after.replace("__", name, 1) if blank == "__" else after
        # A card of the reserve may finish a suit, and so turn up more than there are blanks for.
        after = "/".join([after, *names[blanks.count("/") + 1 :]])
