"""A run on disk: a folder with a manifest and parts."""
