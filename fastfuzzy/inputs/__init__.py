"""Data in memory as a `Table`. Nothing here opens a file."""
