"""Cumulative link regression: effects with their standard errors, and tests of the model."""

from ordframe.analysis.regress.pipeline import regress
from ordframe.analysis.regress.result import Regression

__all__ = ["Regression", "regress"]
