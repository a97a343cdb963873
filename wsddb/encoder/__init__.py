"""The transformer that gives a word in context a vector, and the model that it belongs to."""
