"""Scoring a method, or another system's answers, against gold senses."""

from wsddb.evaluation.protocol import Evaluation, evaluate

__all__ = ["Evaluation", "evaluate"]
