"""Amending, retiring and restoring decisions, and agents' proposals to do so."""
