"""Questions about what a database holds: SQL and word sketches."""
