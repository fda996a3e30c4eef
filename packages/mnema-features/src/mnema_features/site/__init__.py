"""The record as a web page that verifies itself."""
