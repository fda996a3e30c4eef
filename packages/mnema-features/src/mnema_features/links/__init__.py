"""Giving a rule its addresses, and relating entries."""

SUPERSEDES = "supersedes"
