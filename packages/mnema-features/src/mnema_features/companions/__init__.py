"""Companions: parts of a project that a rule says must change together."""

CHANGES_WITH = "changes-with"
