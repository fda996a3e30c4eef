"""Importing decisions from ADR folders and instruction files, and exporting them."""
