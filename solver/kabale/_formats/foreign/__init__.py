"""The files and move lists that belong to one other program. No reader here knows of another."""
