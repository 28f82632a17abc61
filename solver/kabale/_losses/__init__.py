"""Why a position is lost: a reason for people, and a proof for a small program."""
