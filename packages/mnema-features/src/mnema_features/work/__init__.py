"""Tasks, runs and handoffs: work that outlasts a session."""
