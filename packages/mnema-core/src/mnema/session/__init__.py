"""A host's session: its moments, the answers to them, and what is remembered between them."""
