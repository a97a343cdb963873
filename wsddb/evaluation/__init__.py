"""Scoring a method, or another system's answers, against gold senses."""
