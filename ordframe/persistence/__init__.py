"""Model files, which can be shipped: loading one runs no code from it."""

from ordframe.persistence.model_files import load, save, summary

__all__ = ["load", "save", "summary"]
