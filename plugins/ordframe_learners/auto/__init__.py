"""The model with nothing to tune."""
