"""How the master's weights are made. docs/internals/master.md has the method; train.py runs it.

schedule     trains a Klondike net, in rounds of the next two
self_play    plays deals, and notes what each position turned out to be worth
learning     moves the weights towards those notes
scorpion     learns Scorpion's few weights
calibration  fits the master's estimates to its results
"""
