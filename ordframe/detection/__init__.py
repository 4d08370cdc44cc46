"""Find out whether the classes are ordered, and in which order."""

from ordframe.detection.pipeline import detect
from ordframe.detection.result import Detection, FeatureTrend, OrderCheck, Swap, Violation

__all__ = ["Detection", "FeatureTrend", "OrderCheck", "Swap", "Violation", "detect"]
