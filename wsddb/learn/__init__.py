"""Adding documents to the database and taking them out, with every count kept exact."""
