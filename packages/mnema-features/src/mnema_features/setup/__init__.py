"""First steps: the tour, starting a record, and its status."""
