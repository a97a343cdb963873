"""Methods, each a choice of evidence and of a rule to combine it, and the tags they give."""
