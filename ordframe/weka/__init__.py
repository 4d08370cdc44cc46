"""Weka's class names, flags and report layout."""
