"""Verb senses from untagged text, after Fukumoto and Suzuki (1999)."""
