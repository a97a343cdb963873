import io
from dataclasses import replace

import pytest

from wsddb.document import Tag
from wsddb.errors import InputError
from wsddb.formats import ReadOptions, find_sources, read, write_tags


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Save text or bytes under a name, and read the file's blocks."""
    folder = tmp_path_factory.mktemp("inputs")

    def load(name, content, **options):
        file = folder / name
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        [source] = find_sources([file])
        return list(read(source, ReadOptions(**options)))

    return load


@pytest.fixture(scope="session")
def words(load):
    def words(*args, **options):
        blocks = load(*args, **options)
        return [word for block in blocks for each in block.sentences for word in each.words]

    return words


@pytest.fixture(scope="session")
def refusal(load):
    """The message with which a file is refused, from its name on."""

    def refusal(name, content, **options):
        with pytest.raises(InputError) as caught:
            load(name, content, **options)
        message = str(caught.value)
        return message[message.index(name) :]

    return refusal


@pytest.fixture(scope="session")
def tag():
    """Tag the words that a dictionary has keys for."""

    def tag(blocks, senses):
        tagged, number = [], 0
        for block in blocks:
            number = number if block.start else 0
            tags = [
                Tag(
                    *(block.document.name, index, word.start, word.end, word.text, "lemma", "n"),
                    *(senses[word.text], "owl.n.01", 7, 'a "bird" <of prey>', 0.75),
                    spans=((word.start, word.end),),
                    position=position,
                )
                for index, sentence in enumerate(block.sentences, number)
                for position, word in enumerate(sentence.words)
                if word.text in senses
            ]
            tagged.append(replace(block, first_sentence=number, tags=tags))
            number += len(block.sentences)
        return tagged

    return tag


@pytest.fixture(scope="session")
def written():
    def written(tagged, format):
        out = io.StringIO()
        write_tags(tagged, format, out)
        return out.getvalue()

    return written


@pytest.fixture
def terminal(monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    monkeypatch.setenv("COLUMNS", "60")
    return Terminal()
