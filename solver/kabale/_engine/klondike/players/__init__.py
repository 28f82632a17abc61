"""Klondike players that do not peek. docs/klondike-players.md describes how each one plays.

hidden_cards  a game in progress: the one place that holds the cards nobody has seen
simple        random, greedy and tips, which choose one move at a time
tips          the usual advice, as scores
plans         the ways to get to the next unseen card
expert        tries those plans on sampled deals
"""
