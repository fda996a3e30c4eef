"""Install skills, subagents and rules that someone else publishes."""
