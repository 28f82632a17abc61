"""Short and shortest wins. docs/internals/shortest.md explains them. Read in this order:

nodes    a position in the detail that counting moves needs, and its moves
bounds   how many moves a position still needs, at the least
layers   the positions with the same number of loose cards, best first
beam     the search itself, and the switches of its rules
to_goal  the same search for a line that brings some cards to the foundations, with its own bounds
"""
