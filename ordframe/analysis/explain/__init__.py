"""Which columns a model relies on, how each one acts, and whether its probabilities hold."""

from ordframe.analysis.explain.pipeline import MAX_COLUMNS, Explanation, explain

__all__ = ["MAX_COLUMNS", "Explanation", "explain"]
