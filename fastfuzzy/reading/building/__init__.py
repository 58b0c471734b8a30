"""A plan and its cells, to a `Table`. Nothing here guesses."""
