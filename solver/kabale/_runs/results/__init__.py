"""What a run has found: the tally of its rows, and the results, words and report made from it."""
