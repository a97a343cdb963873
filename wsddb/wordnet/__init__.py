"""WordNet: importing it into the database, and its shape as arrays in memory."""
