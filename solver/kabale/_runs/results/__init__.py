"""What a run has found: its rows, their tally, and the results, words and report made from it."""
