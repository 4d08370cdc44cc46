"""Find out whether the classes are ordered, and in which order."""

from ordframe.detection.result import Detection as Detection
