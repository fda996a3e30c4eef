"""Fuzz targets for mnema's own parsers."""
