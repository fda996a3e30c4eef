"""Registers `mnema stack`."""
