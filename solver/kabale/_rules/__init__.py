"""The games as played at a table, in plain Python.

This layer is the referee: it replays what the engine finds, and shares no code with it.
"""
