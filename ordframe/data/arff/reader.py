"""Read an ARFF file."""

import numpy as np

from ordframe.data.arff.header import parse_header
from ordframe.data.arff.rows import RowParser, split_lines
from ordframe.data.dataset import Dataset
from ordframe.data.limits import check_cells


def parse_arff(text: str) -> Dataset:
    """Return the data that ARFF text holds."""
    header = parse_header(text)
    parser = RowParser(header.attributes)
    lines = split_lines(text[header.end :])
    check_cells(len(lines), len(header.attributes))
    values, weights = np.zeros((len(lines), len(header.attributes))), np.ones(len(lines))
    count = parser.fill(lines, header.last_line, values, weights)
    return parser.dataset(header.relation, values[:count], weights[:count])
