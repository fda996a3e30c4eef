"""The command line as a person meets it: help, suggestions, colour, tables and the pager."""
