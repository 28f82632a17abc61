"""The Klondike search. docs/internals/klondike-search.md explains it. Read in this order:

cards        sets of cards as bit masks
board        the deal, and a position as the cards that are loose
stock        which stock cards can be reached, without ever searching a draw
tableau      how loose cards can lie, and what a move needs of them; with a glossary
state        everything that a search keeps, and the switches of its pruning rules
moves        a position's moves, and the order in which to try them
search       the depth-first search itself
refuted      why a position is lost, which often settles the one before it; the table of those
relaxation   games with a nearly free stock, whose losses prune the search
memo         what they remember
last_pass    a game in which the stock keeps its order, and new loose cards need no room
fuller_stock losses that carry over to other stocks, at draw 1 with limited passes
goal         lesser goals than a win: enough cards up, or a move of some card
proofs       the cards that doom a game, and the search behind a proof
line         from the order in which cards came loose to a line of real moves
house        other answers, for any card on a space and for building by suit
by_rows      the search with face-down cards dealt by rows, for many orders of them
view         a game as it lies on the table, for the two folders below
shortest/    short and shortest lines, to a win or a lesser goal
master/      the learned player, which does not peek
"""
