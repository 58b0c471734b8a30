"""The report of a piling."""
