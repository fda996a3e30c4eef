"""Committing the record by itself, whatever else is staged."""
