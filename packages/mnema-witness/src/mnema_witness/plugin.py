"""Registers `mnema witness`."""
