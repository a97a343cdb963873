"""Finding or fetching WordNet, NLTK's corpora and the parser."""

from wsddb.resources.cache import cache_folder, data_folder
from wsddb.resources.corpora import nltk_corpus
from wsddb.resources.nltk_readers import open_nltk_corpus, open_wordnet
from wsddb.resources.parser import parser_model

__all__ = [
    "cache_folder",
    "data_folder",
    "nltk_corpus",
    "open_nltk_corpus",
    "open_wordnet",
    "parser_model",
]
