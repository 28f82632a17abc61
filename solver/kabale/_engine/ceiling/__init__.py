"""The most that a player who does not peek can win. docs/internals/ceiling.md has the argument.

tree      decisions, their steps and plans, and orders of the unseen cards
steps     what a game must supply, and how the players' table does so under any rules
klondike  how Klondike does so much faster, dealt by rows and with the stock known
plans     lists every plan that a best player may need
trials    finds the orders that a plan loses
toll      an upper bound on the chance of any position
exact     the chance itself, when few cards are unseen
"""
