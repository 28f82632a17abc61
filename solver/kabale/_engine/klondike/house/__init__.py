"""The Klondike search under the house rules: any card on a space, building by suit, or both.

It is the search of the folder above, compiled for another struct. These modules hold the functions
that it then calls in place of the usual ones, and the two rules are read as it runs.

tableau   that struct; which layouts fit, and which cards are safe
layouts   the layouts that can be reached, a step at a time
search    the entries, and lesser goals
"""
