"""Answers for someone at the table: hints, the move that lost a game, and graded deals."""
