"""Bytes to cells, with nothing decided about what they mean."""
