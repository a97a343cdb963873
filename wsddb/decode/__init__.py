"""One traversal of parse trees, up and then down, and the rules that combine scores along it."""

from wsddb.decode.forest import Forest, sweep
from wsddb.decode.rules import BestScores, Marginals

__all__ = ["BestScores", "Forest", "Marginals", "sweep"]
