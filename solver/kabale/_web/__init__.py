"""The table of `kabale play`. The page keeps the game, and asks the server what each act does."""
