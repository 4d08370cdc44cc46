"""What Weka's classifiers mean here: the flags of each, and its model text.

These modules import learners for their types alone, so that a mistyped flag is reported without
waiting for scikit-learn and Numba to load.
"""
