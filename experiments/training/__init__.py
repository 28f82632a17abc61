"""How the master's weights are made. docs/internals/training.md has the method; train.py runs it.

klondike     trains Klondike's two nets, with JAX
scorpion     learns Scorpion's few weights
checkpoints  what either goes on from
luck         takes most of the luck out of the Klondike master's results
calibration  fits the master's estimates to its results
"""
