"""Install skills, subagents and rules that someone else publishes."""

ADOPTED, REMOVED = "stack.adopted", "stack.removed"
# The relation from a decision to the file of a stack that it was proposed from.
FROM_STACK = "from-stack"
