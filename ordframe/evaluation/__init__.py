"""Folds, metrics, significance tests and experiments."""
