"""The Wasp search. docs/internals/house-rules.md explains it; the modules read best in this order:

position   a position as the cards that are still dealt, its one kind of move, and the reserve
search     the depth-first search itself
deadlock   proves most lost positions lost without making a move

Until it has a space, Wasp is Scorpion, so it shares the masks and much else with scorpion/.
"""
