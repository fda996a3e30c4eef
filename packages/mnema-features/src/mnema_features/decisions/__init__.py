"""Recording, accepting, rejecting and superseding decisions."""

AGENT_ACCEPTS = "agent-accepts"
