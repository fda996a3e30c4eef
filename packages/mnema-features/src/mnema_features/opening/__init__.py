"""The opening of a session: the decisions in force."""
