"""Errors and warnings: what they say, where they point, and how they print."""
