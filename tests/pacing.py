"""Klondike solvers whose late parts join in early, so that small searches test them too."""

from kabale._solving.klondike import KlondikeSolver


def paced(solver=KlondikeSolver, **fields):
    """The solver, with these fields of its search overwritten."""

    class Paced(solver):
        @classmethod
        def configure(cls, search):
            super().configure(search)
            for name, value in fields.items():
                search[name] = value

    return Paced


Eager = paced(first_run_length=1)
"""Restarts, and so asks the relaxation, even in a search of a few nodes."""
Strict = paced(Eager, tighter_after=0, short_after=0)
"""Asks its other two forms as well."""
