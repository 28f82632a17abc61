"""The Scorpion search. docs/internals/scorpion-search.md explains it; start at `search.py`."""
