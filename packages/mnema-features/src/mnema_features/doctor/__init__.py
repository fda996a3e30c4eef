"""Checking that mnema is really on, and how to mend what is not."""
