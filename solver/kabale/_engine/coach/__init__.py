"""The coach, which plays by rules that a person can apply. docs/winning.md gives them.

counts    what its rules count of a *way*, which is a player's word for a plan
points    the ways of one position, and the points of each
klondike  plays Klondike, on the master's plans
at_table  plays Scorpion and the house rules, on the expert's
"""
