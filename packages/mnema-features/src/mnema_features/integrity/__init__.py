"""Verifying a record, and mending one that git or an editor broke."""
