"""Results in words, tables and figures, in both languages."""
