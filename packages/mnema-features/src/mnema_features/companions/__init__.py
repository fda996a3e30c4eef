"""Companions: parts of a project that a rule says must change together."""
