"""Answering a host's hook: from a payload to a reply."""
