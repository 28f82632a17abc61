"""Ways to play a deal: the solver, which sees every card, and players that do not."""
