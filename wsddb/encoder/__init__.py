"""The transformer that gives a word in context a vector, and the senses' vectors to compare."""

from wsddb.encoder.encoding import Encoder
from wsddb.encoder.shipped import StartingVectors

__all__ = ["Encoder", "StartingVectors"]
