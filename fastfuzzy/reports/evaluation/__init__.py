"""The reports of a comprehensive evaluation, and of pairwise comparisons."""
