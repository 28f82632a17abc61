"""The compiled searches and players. Of kabale, they import only `_errors` and `_stopping`.

Shared parts sit in this folder. Each game has a folder of its own, and the players' table has one.
To read a search, start at that game's `search.py`.
"""
