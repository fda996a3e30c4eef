"""A project: its three trees read as one, and the one way to write to them."""
