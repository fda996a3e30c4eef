"""A rule's effect before it is accepted: on today's files, and on recent commits."""
