"""The learned Klondike player. docs/internals/master.md explains it. Read in this order:

hidden_cards  a game in progress: the one place that holds the cards nobody has seen
plan_tree     the ways to get to the next unseen card, as a tree
plans         every way to the next unseen card that is worth rating
prospects     what the known cards could do if no move spoilt another
features      a position, as rows of the net's tables
net           the small net: from those rows to the chance of winning
judge         the same with a deep net, for the best few plans
reveals       the table if this card or that were to show
choice        the best plan, by the nets and a look at the cards that may show
game          plays the plans out
played        rates a move that somebody else chose, for a review
"""
