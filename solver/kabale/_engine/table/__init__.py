"""The players' table: real piles, in either game and under any rules.

table     what a player sees, and how a card is shown
moves     every legal move, and how one is made: it stops when a card is about to show
dealer    who says which card that is, in a game
samples   and in a guess at the unseen cards
offer     the moves that get somewhere, for players that score moves
features  what such a player is told of a move, and an agent of the table
describe  how each feature is found
play      whole games by weights
many      many games a move at a time, for a function or an agent in Python
"""
