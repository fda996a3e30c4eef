"""Tasks, runs and handoffs: work that outlasts a session."""

# Relations: from a run to its goal, and from a task to the brief of a handoff.
GOAL, BRIEF = "goal", "handoff-brief"
