"""Skills: ways of working, adopted only through the evaluation gate."""
