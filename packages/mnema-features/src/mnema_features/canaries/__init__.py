"""Canaries: what a prompt, a path or a command must keep bringing back."""

CANARIES = ("canary-prompt", "canary-path", "canary-command")
