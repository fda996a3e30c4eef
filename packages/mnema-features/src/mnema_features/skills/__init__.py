"""Skills: ways of working, adopted only through the evaluation gate."""

DREAMT, PROMOTED = "dreamt-on", "promoted-from"
