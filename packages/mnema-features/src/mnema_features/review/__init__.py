"""A person's say over what agents wrote."""
