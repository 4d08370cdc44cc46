"""Read ARFF text, block by block and on all cores."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ordframe.data.arff.header import parse_header
from ordframe.data.arff.rows import RowParser, split_lines
from ordframe.data.dataset import Dataset
from ordframe.data.limits import check_cells
from ordframe.parallel import thread_map

BULK_FROM = 250_000
"""Below this many characters the tokenizer is done before PyArrow is imported."""
BLOCK_SIZE = 2_000_000

_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class _Block:
    """Whole lines of the text. Each has a row of the result set aside, which it may not need."""

    characters: slice
    lines: slice


def parse_arff(text: str) -> Dataset:
    """Return the data that ARFF text holds."""
    header = parse_header(text)
    blocks = list(_blocks(text, header.end))
    n_lines, width = blocks[-1].lines.stop if blocks else 0, len(header.attributes)
    check_cells(n_lines, width)
    values, weights = np.zeros((n_lines, width)), np.ones(n_lines)
    parser, bulk = RowParser(header.attributes), None
    if len(text) - header.end >= BULK_FROM:
        from ordframe.data.arff.bulk import BulkParser

        bulk = BulkParser(parser)

    def fill(block: _Block) -> int:
        part, place = text[block.characters], (values[block.lines], weights[block.lines])
        count = bulk.fill(part.encode(), *place) if bulk else None
        if count is None:
            return parser.fill(split_lines(part), header.last_line + block.lines.start, *place)
        return count

    n_rows = 0
    for block, count in zip(blocks, thread_map(fill, blocks), strict=True):
        if block.lines.start > n_rows:  # Close the gap that comments and blank lines left.
            values[n_rows : n_rows + count] = values[block.lines][:count]
            weights[n_rows : n_rows + count] = weights[block.lines][:count]
        n_rows += count
    return parser.dataset(header.relation, values[:n_rows], weights[:n_rows])


def _blocks(text: str, start: int) -> Iterator[_Block]:
    line = 0
    while start < len(text):
        line_end = _LINE_END.search(text, start + BLOCK_SIZE)
        stop = line_end.end() if line_end else len(text)
        count = text.count("\n", start, stop) + (text[stop - 1] not in "\r\n")
        if text.find("\r", start, stop) >= 0:
            count += text.count("\r", start, stop) - text.count("\r\n", start, stop)
        yield _Block(slice(start, stop), slice(line, line + count))
        start, line = stop, line + count
