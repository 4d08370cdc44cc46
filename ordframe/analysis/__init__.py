"""The whole job in one call: find the order of the classes, and the model that uses it best."""

from ordframe.analysis.pipeline import analyze
from ordframe.analysis.result import Analysis, OrderTest, Settings, Standing

__all__ = ["Analysis", "OrderTest", "Settings", "Standing", "analyze"]
