"""Lists of items: their separators, doses and synonyms."""
