"""Recording, accepting, rejecting and superseding decisions."""

AGENT_ACCEPTS = "agent-accepts"
# The states of a decision that is neither rejected nor superseded.
LIVE_STATES = ("proposed", "accepted")
