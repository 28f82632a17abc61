"""Scorpion's expert, which is also its master. It plays on the table of `_engine/table/`.

plans        the ways to the next unseen card
plan_choice  compares them on samples
plan_worth   what the master has learned to add to that
expert       plays the best, and thinks again
"""
