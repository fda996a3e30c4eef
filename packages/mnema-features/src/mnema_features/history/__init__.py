"""Reading one entry, and the events behind it."""
