"""The proof of one decision: a file of signed lines that an outsider checks without the record.

Nothing is signed anew. The lines are judged by the same reader, roster and fold as a record's.
"""
