"""Keeping the mnema home small, and saying when it cannot be written to."""
