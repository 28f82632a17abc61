"""Deal numbers, ours and other programs'."""
