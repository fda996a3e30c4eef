"""Importing decisions from ADR folders and instruction files, and exporting them."""

from mnema_features.recall import RULE_ORIGIN as RULE_ORIGIN
from mnema_features.recall import rule_words as rule_words

CLAIMS_DATE, STAMP = "claims-date", "source-digest"
