"""Skills: ways of working, adopted only through the evaluation gate."""

DREAMT, PROMOTED = "dreamt-on", "promoted-from"
# How many corrections of a kind make a skill.
MIN_CORRECTIONS = 3
