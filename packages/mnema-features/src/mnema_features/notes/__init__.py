"""Notes: what is worth knowing again, without being a decision."""
