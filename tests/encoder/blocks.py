from wsddb.document import Block, Document, Sentence, Word


def block_of(*sentences):
    """A block of sentences whose tokens are parted by spaces."""
    parsed = [Sentence([Word(token, 0, 0) for token in text.split()]) for text in sentences]
    return Block(Document("test"), 0, "", parsed)


def every_word(block):
    return [(s, w) for s, one in enumerate(block.sentences) for w in range(len(one.words))]
