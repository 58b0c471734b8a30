"""Every guess about a table. Each gives its reason, and the option that would state it outright."""
