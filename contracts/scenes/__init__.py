"""Runs of a host that several contracts share."""
