"""A run on disk: its folder, with a manifest and parts, and its CSV file."""
