"""Listing a tree's tails, and taking whole tails out of it."""
