"""Klondike's expert and master, on the search's masks.

hidden_cards  a game in progress: the one place that holds the cards nobody has seen
plan_tree     the ways to get to the next unseen card, as a tree
plans         the expert's list of them
expert        tries those plans on sampled deals
master/       rates its own list with a learned net
"""
