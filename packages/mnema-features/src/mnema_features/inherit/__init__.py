"""Taking rules from another repository's record."""
