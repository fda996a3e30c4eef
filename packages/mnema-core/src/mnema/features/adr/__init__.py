"""Decisions in and out of Markdown decision records."""
