"""Switching channels on and off."""
