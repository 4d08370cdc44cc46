"""Cross-validation, metrics, significance tests and experiments.

Every command loads `plugin`, and so this file, which therefore imports nothing.
"""
