"""From text to words, lemmas, multiwords and relations. Nothing here reads the database."""

from wsddb.analysis.analyser import ANALYSER_VERSION, Analyser
from wsddb.analysis.lexicon import Lexicon

__all__ = ["ANALYSER_VERSION", "Analyser", "Lexicon"]
