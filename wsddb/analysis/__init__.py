"""From text to words, lemmas, multiwords and relations. Nothing here reads the database."""
