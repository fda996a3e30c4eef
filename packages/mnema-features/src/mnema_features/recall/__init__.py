"""Recall: bringing notes, decisions and skills back on their cues."""
