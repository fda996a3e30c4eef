"""The check after a shell command, for changes that its text did not show."""
