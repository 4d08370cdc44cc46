"""Data in and out: ARFF, everyday tables, and the `Dataset` that holds either."""

from ordframe.data.attribute import Attribute
from ordframe.data.dataset import Dataset
from ordframe.data.formats import read
from ordframe.data.spreadsheet_text import csv_text, write_csv

__all__ = ["Attribute", "Dataset", "csv_text", "read", "write_csv"]
