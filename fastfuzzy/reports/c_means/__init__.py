"""A c-means result in words, tables and figures."""
