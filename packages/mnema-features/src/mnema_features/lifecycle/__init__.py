"""Bringing an installation up to date, and taking it out again."""
