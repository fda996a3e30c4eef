"""Canaries: what a prompt, a path or a command must keep bringing back."""
