"""Edits to files that are not ours: each touches our own entries and keeps every other byte."""
