"""Mermaid diagrams of decisions: their history, their successors and their links."""
