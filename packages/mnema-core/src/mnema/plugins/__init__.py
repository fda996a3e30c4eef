"""Finding and checking the installed plugins."""
