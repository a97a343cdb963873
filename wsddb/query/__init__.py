"""Questions about what a database holds: SQL, sketches, concordances, clusters and comparisons."""

SORTS = ("left", "right", "confidence", "unusual")
"""The orders of a concordance, other than that of the text."""

PERIODS = {"day": 10, "month": 7, "year": 4, "decade": 3}
"""How many characters of a date such as 2024-03-01 name each."""

MOST_CLUSTERS = 12
INDUCED_LEXICON = "induced"
