"""Scores for a word's senses and matrices for its relations, from what the database holds."""
