"""Importing decisions from ADR folders and instruction files, and exporting them."""

CLAIMS_DATE = "claims-date"
