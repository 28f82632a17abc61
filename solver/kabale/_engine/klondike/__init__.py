"""The Klondike search. docs/klondike-search.md explains it; the modules read best in this order:

cards            sets of cards as bit masks
board            the deal, and a position as the cards that are loose
stock            which stock cards can be reached, without ever searching a draw
state            everything that a search keeps, and the switches of its pruning rules
layouts          how loose cards can lie on the tableau, and what a move needs of them
tableau          what the search asks about building and spaces, and which cards might move
moves            a position's moves, and the order in which to try them
search           the depth-first search itself
refuted          its table of lost positions
reasons          why a position is lost, which often settles the one before it
free_stock       an easier game with a nearly free stock, whose losses prune the search
piles            the part of the stock that is not free
trials           how the easier game finds a layout for a move
memo             what the easier game remembers
pins, one_way    a stricter game for hard deals, with worrying back and without
goal             lesser goals than a win: so many cards up, or a move of some card
cores            which cards doom a game, wherever the others lie
dead_ends        the search behind a proof
line             from the order in which cards came loose to a line of real moves
house/           other answers, for any card on a space and for building by suit
view             a game as it lies on the table, for the two folders below
shortest/        short and shortest wins
players/         the players that do not peek
"""
