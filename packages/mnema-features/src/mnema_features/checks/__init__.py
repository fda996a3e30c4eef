"""Checks: commands that must pass before work that changed some paths is finished."""

DECLARED = "check.declared"
