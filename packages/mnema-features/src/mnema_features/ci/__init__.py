"""Judging a pull request or a commit by the rules of its base."""
