"""A SQLite view of each tree, checked against the files on every read. It can always be deleted."""
