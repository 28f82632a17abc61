"""The expert, for both games and every rule. It plays on the table of `_engine/table/`.

plans   the ways to the next unknown card
race    compares them on samples, which the solver of the rules in force settles
game    plays the best, and thinks again
"""
