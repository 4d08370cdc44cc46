"""Data in and out: files and frames, the `Dataset` that holds either, and its classes."""

from ordframe.data.attribute import Attribute
from ordframe.data.dataset import Dataset, read

__all__ = ["Attribute", "Dataset", "read"]
