"""The senses: importing WordNet and other lexicons, and their shape as arrays in memory."""
