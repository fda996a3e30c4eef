"""Recording, accepting, rejecting and superseding decisions."""

AGENT_ACCEPTS = "agent-accepts"
# The states of a decision that is neither rejected nor superseded.
LIVE_STATES = ("proposed", "accepted")
# Links from a superseded decision to its successor. Each speaks for the guards in its own tree:
# a person had them in view, or agreed to lift them though the successor was not in force.
GUARDS_SEEN, GUARDS_LIFTED = "guards-seen", "guards-lifted"
# From a private decision to the public copy that took its place.
SHARED_AS = "shared-as"
# The status that an imported decision's file states.
CLAIMS_STATUS = "claims-status"
