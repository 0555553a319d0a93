"""Files become plain tables, and plain tables become the graph."""
