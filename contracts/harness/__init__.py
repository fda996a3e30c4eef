"""Runs a real host against the stand-in, in terms that name no host."""
