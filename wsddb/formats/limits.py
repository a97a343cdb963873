"""How large an input may be. Each limit is far above real use."""

TOKEN_CHARACTERS = 4_000
SENTENCE_WORDS = 5_000
SENTENCE_CHARACTERS = 200_000
NESTING = 300
"""Of Penn brackets and of XML elements."""
LINE_CHARACTERS = 10_000_000
"""Of a JSON Lines or CSV row, which is read whole. Plain text has no such limit."""
COLUMNS = 20_000
MARKUP_CHARACTERS = 1_000_000
"""Of one XML tag or comment, or one sentence's CoNLL-U lines."""

LONG_TOKEN = f"a token is longer than the limit of {TOKEN_CHARACTERS:,} characters"
LONG_SENTENCE = (
    f"a sentence is longer than the limit of {SENTENCE_WORDS:,} words"
    f" or {SENTENCE_CHARACTERS:,} characters"
)
DEEP_NESTING = f"the nesting is deeper than the limit of {NESTING} levels"
LONG_MARKUP = f"a tag or its text is longer than the limit of {MARKUP_CHARACTERS:,} characters"
